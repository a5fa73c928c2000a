/** Writes a line to standard error, over the progress bar if there is one. */
export function notice(text: string): void {
  process.stderr.write(`${process.stderr.isTTY ? "\r\x1b[K" : ""}${text}\n`);
}
