import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import { printableLines } from "../common/printable.js";

const RETRY_MS = 1;

/** Whether a write failed because its reader, such as `head`, has gone. */
export function isClosedPipe(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === "EPIPE" || code === "ECONNRESET";
}

/** Writes every byte to an open file, or throws. A terminal gets its control characters spelt out. */
export function writeAll(descriptor: number, content: string | Uint8Array): void {
  const data = isatty(descriptor) ? printableLines(Buffer.from(content).toString()) : content;
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      // Node makes its standard streams non-blocking, so a slow reader has to be waited for here.
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}
