import { printable } from "../common/printable.js";
import { rawStderr } from "./output.js";

/** Writes a line to standard error, over the progress bar if there is one. */
export function notice(text: string): void {
  rawStderr.write(`${rawStderr.isTTY ? "\r\x1b[K" : ""}${printable(text)}\n`);
}
