// Predicts many cases in pieces, on any threads that would help, while the event loop runs.
import { yieldToEventLoop } from "../common/pauses.js";
import type { Dataset } from "../data/dataset.js";
import { pieces } from "../math/matrix.js";
import { withPool } from "../parallel/pool.js";
import { withSharedReadings } from "../parallel/shared-data.js";
import { defaultThreads } from "../parallel/workers.js";
import type { Guess, Prediction, PredictOptions, Predictor } from "../tasks/task.js";
import type { Task } from "../tasks/tasks.js";
import { answer, type Question } from "./answer.js";
import { answerTask } from "./answer-task.js";
import type { ModelData } from "./model-data.js";
import type { ThreadOptions } from "./options.js";

const FIRST_CASES = 16;
/** A piece takes about this long. */
const PIECE_MS = 10;
/** Threads repay their start from this much work, if each case also takes longer than sending its answer does. */
const WORTH_THREADS_MS = { all: 200, each: 0.01 };

/** The answers in the order of the cases. No case's answer depends on the others in its piece. */
export async function answerOnThreads(
  question: Question,
  cases: Int32Array,
  { threads = defaultThreads(), signal }: ThreadOptions,
): Promise<unknown[]> {
  const first: unknown[][] = [];
  let [done, size, ms] = [0, FIRST_CASES / 2, 0];
  // Models differ a thousandfold in speed, so the first pieces are timed. The very first also loads the model.
  while (done < cases.length && (first.length < 2 || ms < PIECE_MS / 2)) {
    // A lone row lives in a buffer that the next prediction reuses, so it is answered before any pause.
    if (done > 0) await yieldToEventLoop();
    signal?.throwIfAborted();
    const start = performance.now();
    size *= 2;
    first.push(answer(question, cases.subarray(done, done + size)));
    [done, ms] = [done + size, performance.now() - start];
  }
  if (done >= cases.length) return first.flat();

  const each = ms / size;
  const isWorthThreads =
    each >= WORTH_THREADS_MS.each && each * (cases.length - done) >= WORTH_THREADS_MS.all;
  const used = isWorthThreads ? threads : 1;
  const { times, level, quantiles } = question.options;
  const [dataset] = await withSharedReadings([question.dataset], used);
  const rest: unknown[][] = [];
  await withPool(
    answerTask,
    { ...question, dataset, options: { times, level, quantiles } },
    { threads: used, signal },
    (pool) =>
      pool.each(pieces(cases.subarray(done), Math.ceil(PIECE_MS / each)), (answers, k) => {
        rest[k] = answers;
      }),
  );
  return first.concat(rest).flat();
}

export function detailsOnThreads(
  predictor: ModelData,
  dataset: Dataset,
  cases: Int32Array,
  options: PredictOptions,
  threads: ThreadOptions,
): Promise<Prediction[]> {
  return answerOnThreads({ kind: "details", predictor, dataset, options }, cases, threads) as Promise<
    Prediction[]
  >;
}

export function guessesOnThreads(
  predictor: Predictor<Task>,
  dataset: Dataset,
  cases: Int32Array,
  options: PredictOptions,
  threads: ThreadOptions,
): Promise<Guess[]> {
  return answerOnThreads({ kind: "guesses", predictor, dataset, options }, cases, threads) as Promise<
    Guess[]
  >;
}
