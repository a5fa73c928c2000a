import { InputError, messageOf } from "../../common/errors.js";
import type { Watch } from "../../common/progress.js";

/** A file's bytes, read a piece at a time so that a large one is never held whole. */
export interface Input {
  name: string;
  size: number;
  /** The bytes from `start` up to `end` or the end of the file. */
  read(start: number, end: number): Uint8Array;
}

export function inputOf(name: string, bytes: Uint8Array): Input {
  return { name, size: bytes.length, read: (start, end) => bytes.subarray(start, end) };
}

/** A stream's bytes, kept in the pieces that they came in, since joining them would double the memory. */
export async function inputOfStream(
  name: string,
  stream: AsyncIterable<Uint8Array>,
  checkSize: (size: number) => void,
): Promise<Input> {
  const pieces: Uint8Array[] = [];
  const starts: number[] = [];
  let size = 0;
  for await (const piece of stream) {
    checkSize(size + piece.length);
    pieces.push(piece);
    starts.push(size);
    size += piece.length;
  }
  // Reading mostly goes forward, so the search for a piece starts at the last one used.
  let k = 0;
  const read = (start: number, end: number): Uint8Array => {
    const bytes = new Uint8Array(Math.max(0, Math.min(end, size) - start));
    if (starts[k] > start) k = 0;
    for (let at = start; at < start + bytes.length; ) {
      while (starts[k] + pieces[k].length <= at) k++;
      const part = pieces[k].subarray(at - starts[k], end - starts[k]);
      bytes.set(part, at - start);
      at += part.length;
    }
    return bytes;
  };
  return { name, size, read };
}

/** Runs a library on a file's bytes. Its failure becomes an error that says what the file should have been. */
export async function decoding<T>(
  { name }: Input,
  kind: string,
  { signal }: Watch,
  decode: () => T | Promise<T>,
): Promise<T> {
  try {
    return await decode();
  } catch (cause) {
    signal?.throwIfAborted();
    if (cause instanceof InputError) throw cause;
    const reason = messageOf(cause).replace(/\.$/, "");
    throw new InputError(
      `${name} is not a readable ${kind}${reason && ` (${reason})`}. It may be damaged or cut short.`,
      { cause },
    );
  }
}

/** All the bytes, in a buffer of their own. */
export function bufferOf(input: Input): ArrayBuffer {
  const bytes = input.read(0, input.size);
  const whole = bytes.buffer instanceof ArrayBuffer && bytes.byteLength === bytes.buffer.byteLength;
  return whole ? (bytes.buffer as ArrayBuffer) : new Uint8Array(bytes).buffer;
}
