import type { Watch } from "../common/progress.js";
import type { Dataset } from "../data/dataset.js";
import { type Matrix, zeros } from "../math/matrix.js";
import { withPool } from "../parallel/pool.js";
import { readingsToCopy } from "../parallel/shared-data.js";
import { type Encoding, encodeTask } from "./encode-task.js";
import { encodedWidth } from "./encoder.js";
import { outputCount } from "./sliding/layer.js";

/** Cases are worked a few at a time, so that their outputs stay in the cache. */
const PIECE = { numbers: 2 ** 17, readings: 30_000 };
/** Threads repay their start from about this many readings or outputs. */
const WORTH_THREADS = { readings: 150_000, outputs: 2_000_000 };
/** Without shared memory a thread is sent every reading, also of the cases that a sample leaves out. */
const MOST_COPIED_PER_READING = 20;

/** Encodes the cases in pieces, on any threads that would help, while the event loop runs. */
export async function encodeOnThreads(
  encoding: Encoding,
  dataset: Dataset,
  { threads, signal, onDone }: Pick<Watch, "signal"> & { threads: number; onDone?(fraction: number): void },
  into: Matrix = zeros(dataset.size, "banks" in encoding ? outputCount(encoding) : encodedWidth(encoding)),
): Promise<Matrix> {
  const { size, channels } = dataset;
  const readings = channels.reduce((sum, { length }) => length.reduce((a, b) => a + b, sum), 0);
  const step = Math.ceil(
    Math.min(PIECE.numbers / (into.columns + 1), (PIECE.readings * size) / (readings + 1)),
  );
  const ranges: number[][] = [];
  for (let start = 0; start < size; start += step) ranges.push([start, Math.min(start + step, size)]);
  const isWorthThreads =
    (readings >= WORTH_THREADS.readings || into.values.length >= WORTH_THREADS.outputs) &&
    readingsToCopy(dataset) <= MOST_COPIED_PER_READING * readings;
  let done = 0;
  await withPool(
    encodeTask,
    { encoding, dataset },
    { threads: isWorthThreads ? threads : 1, signal },
    (pool) =>
      pool.each(ranges, ({ values }, k) => {
        into.values.set(values, ranges[k][0] * into.columns);
        onDone?.(++done / ranges.length);
      }),
  );
  return into;
}
