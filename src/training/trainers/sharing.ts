import type { TrainingSet } from "../../network/layout.js";
import { weightCount } from "../../network/shape.js";
import { defaultThreads, type Pool } from "../../parallel/pool.js";

// Work is counted in products of a weight and an input, of which a thread does about 30 million per ms.
/** Less than this per thread and round does not repay the messages. */
const LEAST_SHARE = 4e6;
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
  return work * rounds < LEAST_JOB ? 1 : Math.max(1, Math.min(most, Math.floor(work / LEAST_SHARE)));
}

/** Gives each running thread an even share of `count` items, and returns their outputs in order. */
export function shareOut<Input, Output>(
  pool: Pool<Input, Output>,
  count: number,
  inputFor: (start: number, end: number, thread: number) => Input,
): Promise<Output[]> {
  const threads = Math.min(pool.size, count);
  const edge = (thread: number): number => Math.ceil((count * thread) / threads);
  const outputs: Promise<Output>[] = [];
  for (let thread = 0; thread < threads; thread++) {
    outputs.push(pool.run(thread, inputFor(edge(thread), edge(thread + 1), thread)));
  }
  return Promise.all(outputs);
}
