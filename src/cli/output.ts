import { fstatSync } from "node:fs";
import { printableLines } from "../common/printable.js";
import { isClosedPipe, writeAll } from "../node/descriptors.js";
import { reasonOf } from "../node/files.js";

type StandardStream = typeof process.stdout | typeof process.stderr;

const failures = new Set<unknown>();

/** Standard error without escaping, for the command's own cursor movements. */
export const rawStderr: NodeJS.WriteStream = Object.create(process.stderr, {
  write: { value: process.stderr.write.bind(process.stderr) },
});

/**
 * Makes standard output and error safe for every command, however it writes to them:
 * - Control characters other than line breaks are spelt out. Only standard output that is not a terminal
 *   stays exact, since it may be data; prose written there goes through `printable` first.
 * - A write is whole, or the exit status is 1. A reader that leaves early is no failure.
 * - Neither ends the process, which may have files still to save.
 */
export function guardOutput(): void {
  for (const stream of [process.stdout, process.stderr]) {
    if (stream === process.stderr || stream.isTTY) escapeControls(stream);
    if (fstatSync(stream.fd).isFile()) finishShortWrites(stream);
    stream.on("error", (error) => {
      failures.add(error);
      if (!isClosedPipe(error)) process.exitCode ||= 1;
    });
  }
  process.stdout.once("error", (error) => {
    if (!isClosedPipe(error))
      process.stderr.write(`error: Cannot write standard output: ${reasonOf(error)}.\n`);
  });
}

/** Whether a command that waited on a standard stream was stopped by an error already dealt with here. */
export function isOutputFailure(error: unknown): boolean {
  return failures.has(error);
}

function escapeControls(stream: StandardStream): void {
  const write = stream.write;
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean =>
    Reflect.apply(write, stream, [printableLines(Buffer.from(chunk).toString()), ...rest]);
}

/** Node's stream for a redirected file drops whatever a short write leaves over, as on a full disk. */
function finishShortWrites(stream: StandardStream): void {
  stream._write = (chunk: Buffer, _encoding, done): void => {
    try {
      writeAll(stream.fd, chunk);
    } catch (error) {
      done(error as Error);
      return;
    }
    done();
  };
}
