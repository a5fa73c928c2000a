import { type PoolTask, withPool } from "../../../parallel/pool.js";
import { defaultThreads } from "../../../parallel/workers.js";
import type { TrainingSet } from "../layout.js";
import { weightCount } from "../shape.js";

// Work is counted in products of a weight and an input, of which a thread does about 30 million per ms.
/** Less than this per thread and round does not repay the messages. */
const LEAST_WORK_PER_THREAD = 4e6;
/** Less than this in all is over before a worker has started. */
const LEAST_JOB = 2e9;

/** The threads worth using for `rounds` rounds of `passes` passes over the cases. */
export function threadsFor(
  set: TrainingSet,
  passes: number,
  rounds: number,
  most = defaultThreads(),
): number {
  const work = set.inputs.rows * weightCount(set.shape) * passes;
  return work * rounds < LEAST_JOB
    ? 1
    : Math.max(1, Math.min(most, Math.floor(work / LEAST_WORK_PER_THREAD)));
}

/** Gives each running thread an equal range of `count` items, and returns their outputs in order. */
export type MapRanges<Input, Output> = (
  count: number,
  inputFor: (start: number, end: number, thread: number) => Input,
) => Promise<Output[]>;

/** Runs `work` with a function that divides each round of the task among `threads` threads. */
export function withThreads<Setup, Input, Output, Result>(
  task: PoolTask<Setup, Input, Output>,
  setup: Setup,
  threads: number,
  work: (mapRanges: MapRanges<Input, Output>) => Promise<Result>,
): Promise<Result> {
  if (threads === 1) {
    // A small network's round takes microseconds, so even a pool of one would show.
    const handle = task.open(setup);
    return work(async (count, inputFor) => [await handle(inputFor(0, count, 0))]);
  }
  return withPool(task, setup, { threads }, (pool) =>
    work((count, inputFor) => {
      const parts = Math.min(pool.claim(), count);
      const edge = (thread: number): number => Math.ceil((count * thread) / parts);
      const run = (_: unknown, thread: number): Promise<Output> =>
        pool.run(thread, inputFor(edge(thread), edge(thread + 1), thread));
      return Promise.all(Array.from({ length: parts }, run));
    }),
  );
}
