import { yieldToEventLoop } from "../common/pauses.js";
import { type Matrix, pieces } from "../math/matrix.js";
import { canShareMemory, willShare } from "./workers.js";

/** Fewer numbers are quicker to copy to each thread. */
const WORTH_SHARING = 2 ** 17;
const COPIED_AT_ONCE = 2 ** 20;
const ROWS_AT_ONCE = 4096;

interface Curves {
  channels: { values: Float64Array; times: Float64Array }[];
}

const isPrivate = ({ buffer }: Float64Array): boolean => buffer instanceof ArrayBuffer;

/** The readings that sending the cases to a thread would copy, which include those of cases that a subset left out. */
export function readingsToCopy({ channels }: Curves): number {
  return channels.reduce((sum, { values }) => sum + (isPrivate(values) ? values.length : 0), 0);
}

/**
 * The same sets of cases with their readings in shared memory, where that is allowed, so that no thread needs its own
 * copy. Readings that they have in common are copied once.
 */
export async function withSharedReadings<Cases extends Curves>(
  sets: Cases[],
  threads: number,
): Promise<Cases[]> {
  if (threads === 1 || !canShareMemory() || sets.every((cases) => readingsToCopy(cases) < WORTH_SHARING))
    return sets;
  const arrays = new Set(
    sets
      .flatMap(({ channels }) => channels.flatMap(({ values, times }) => [values, times]))
      .filter(isPrivate),
  );
  willShare([...arrays].reduce((sum, { byteLength }) => sum + byteLength, 0));
  const copies = new Map<Float64Array, Float64Array>();
  for (const array of arrays) {
    const copy = new Float64Array(new SharedArrayBuffer(array.byteLength));
    for (let start = 0; start < array.length; start += COPIED_AT_ONCE) {
      await yieldToEventLoop();
      copy.set(array.subarray(start, start + COPIED_AT_ONCE), start);
    }
    copies.set(array, copy);
  }
  return sets.map((cases) => ({
    ...cases,
    channels: cases.channels.map((channel) => ({
      ...channel,
      values: copies.get(channel.values) ?? channel.values,
      times: copies.get(channel.times) ?? channel.times,
    })),
  }));
}

/** Zeroed room for data that threads will read. If it is large, they share it, where they are allowed that. */
export function bufferForThreads(length: number, bytesEach: number, threads: number): ArrayBufferLike {
  const bytes = length * bytesEach;
  if (threads === 1 || length < WORTH_SHARING || !canShareMemory()) return new ArrayBuffer(bytes);
  willShare(bytes);
  return new SharedArrayBuffer(bytes);
}

export function matrixForThreads(rows: number, columns: number, threads: number): Matrix {
  return { rows, columns, values: new Float32Array(bufferForThreads(rows * columns, 4, threads)) };
}

/** The matrix of `rowsOf` the cases, for threads to read, made a piece at a time between pauses. */
export async function matrixInPieces(
  cases: Int32Array,
  rowsOf: (some: Int32Array) => Matrix,
  threads: number,
): Promise<Matrix> {
  const matrix = matrixForThreads(cases.length, rowsOf(cases.subarray(0, 1)).columns, threads);
  let at = 0;
  for (const some of pieces(cases, ROWS_AT_ONCE)) {
    await yieldToEventLoop();
    matrix.values.set(rowsOf(some).values, at);
    at += some.length * matrix.columns;
  }
  return matrix;
}
