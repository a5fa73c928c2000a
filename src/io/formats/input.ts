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

/** All the bytes, in a buffer of their own. */
export function bufferOf(input: Input): ArrayBuffer {
  const bytes = input.read(0, input.size);
  const whole = bytes.buffer instanceof ArrayBuffer && bytes.byteLength === bytes.buffer.byteLength;
  return whole ? (bytes.buffer as ArrayBuffer) : new Uint8Array(bytes).buffer;
}
