import { type Dataset, readingCount } from "../data/dataset.js";
import { type Matrix, zeros } from "../math/matrix.js";
import { type PoolOptions, withPool } from "../parallel/pool.js";
import { matrixForThreads, readingsToCopy } from "../parallel/shared-data.js";
import { type Encoding, encodeTask, type Piece, type RowsTask, rbfTask } from "./encode-task.js";
import { type Encoder, encodedWidth } from "./encoder.js";
import type { RbfEncoder } from "./rbf.js";
import { outputCount } from "./sliding/layer.js";

/** Cases are worked a few at a time, so that their outputs stay in the cache. */
const PIECE = { outputs: 2 ** 17, readings: 30_000, distances: 2 ** 14 };
/** Threads repay their start from about this many readings, outputs or distances to RBF centres. */
const WORTH_THREADS = { readings: 150_000, outputs: 1_000_000, distances: 200_000 };
/** Without shared memory a thread is sent every reading, also of the cases that a sample leaves out. */
const MOST_COPIED_PER_READING = 20;
/** Plain columns are copied for the threads, which costs as much as scaling them. */
const LEAST_OUTPUTS_PER_COLUMN = 4;

interface Sharing extends PoolOptions {
  onDone?(fraction: number): void;
}

/** Encodes the cases in pieces, on any threads that would help, while the event loop runs. */
export function encodeOnThreads(
  encoding: Encoding,
  dataset: Dataset,
  { threads, signal, onDone }: Sharing,
  into: Matrix = zeros(dataset.size, "banks" in encoding ? outputCount(encoding) : encodedWidth(encoding)),
): Promise<Matrix> {
  const readings = readingCount(dataset);
  const step = Math.min(PIECE.outputs / (into.columns + 1), (PIECE.readings * dataset.size) / (readings + 1));
  const hasManyOutputs =
    into.values.length >= WORTH_THREADS.outputs &&
    into.columns >= LEAST_OUTPUTS_PER_COLUMN * dataset.columns.length;
  const isWorthThreads =
    (readings >= WORTH_THREADS.readings || hasManyOutputs) &&
    readingsToCopy(dataset) <= MOST_COPIED_PER_READING * readings;
  const sharing = { threads: isWorthThreads ? threads : 1, signal, onDone };
  return fillRows(into, step, encodeTask, { encoding, dataset }, sharing);
}

/** The same, into a matrix that a pool's threads can then read without a copy. */
export function encodeForThreads(
  encoders: readonly Encoder[],
  dataset: Dataset,
  threads: number,
): Promise<Matrix> {
  return encodeOnThreads(
    encoders,
    dataset,
    { threads },
    matrixForThreads(dataset.size, encodedWidth(encoders), threads),
  );
}

/** The same for the RBF features of inputs that are encoded already. */
export function rbfOnThreads(encoder: RbfEncoder, rows: Matrix, threads: number): Promise<Matrix> {
  const into = zeros(rows.rows, encoder.centres.rows);
  const sharing = { threads: into.values.length >= WORTH_THREADS.distances ? threads : 1 };
  return fillRows(into, PIECE.distances / into.columns, rbfTask, { encoder, rows }, sharing);
}

async function fillRows<Setup>(
  into: Matrix,
  step: number,
  task: RowsTask<Setup>,
  setup: Setup,
  { onDone, ...options }: Sharing,
): Promise<Matrix> {
  const ranges: Piece[] = [];
  for (let start = 0; start < into.rows; start += Math.ceil(step))
    ranges.push([start, Math.min(start + Math.ceil(step), into.rows)]);
  let done = 0;
  const { rows, columns, values } = into;
  const sent = {
    ...setup,
    into: values.buffer instanceof ArrayBuffer ? undefined : { rows, columns, values },
  };
  await withPool({ ...task, open: () => task.open({ ...setup, into }) }, sent, options, (pool) =>
    pool.each(ranges, (own, k) => {
      if (own) values.set(own.values, ranges[k][0] * columns);
      onDone?.(++done / ranges.length);
    }),
  );
  return into;
}
