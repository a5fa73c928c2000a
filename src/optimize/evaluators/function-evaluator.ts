import { InputError } from "../../common/errors.js";
import { yieldToEventLoop } from "../../common/pauses.js";
import { type Evaluator, isEvaluator, type Outcome, type Point } from "./evaluator.js";
import { failureOf, outcomeOf, timedOut } from "./outcome.js";
import { whenStopped } from "./when-stopped.js";

/** The second argument of an objective that declares one. */
export interface TrialContext {
  /** The trial's number; for a batch, that of its first point. */
  trial: number;
  /** Aborts when the run stops or the call times out. */
  signal: AbortSignal;
}

type Callable<X> = (x: X, context?: TrialContext) => unknown;

/** Calls so quick that reading the clock would show are timed eight at a time. */
const QUICK_MS = 0.1;

/** An objective as an evaluator, which it may be already. */
export function evaluatorOf(objective: unknown, batch = false): Evaluator {
  if (isEvaluator(objective)) return objective;
  if (typeof objective !== "function")
    throw new InputError("The objective must be a function or an evaluator.");
  return (batch ? batchEvaluator : functionEvaluator)(objective as () => unknown);
}

/** Calls a synchronous or asynchronous function once per trial. */
export function functionEvaluator(objective: Callable<Point>): Evaluator {
  let lastLook = 0;
  let quick = false;
  return {
    async evaluate(trials, report, signal, { concurrency = 1, timeout }): Promise<void> {
      let next = 0;
      const work = async (): Promise<void> => {
        while (next < trials.length && !signal.aborted) {
          const index = next++;
          const { x, number } = trials[index];
          const called = call(objective, x, number, outcomeOf, timeout, signal);
          const outcome = called instanceof Promise ? await called : called;
          if (outcome) report(index, outcome);
          if (quick && index % 8 !== 7) continue;
          const now = performance.now();
          quick = now - lastLook < QUICK_MS;
          lastLook = now;
          if (!quick) await yieldToEventLoop();
        }
      };
      await (concurrency === 1 ? work() : Promise.all(trials.slice(0, concurrency).map(work)));
    },
  };
}

/** Calls a function once per batch, with all its points; it returns one cost for each. */
function batchEvaluator(objective: Callable<Point[]>): Evaluator {
  return {
    async evaluate(trials, report, signal, { timeout }): Promise<void> {
      const points = trials.map((trial) => trial.x);
      const read = (returned: unknown): Outcome | Outcome[] =>
        (returned as ArrayLike<unknown> | undefined)?.length === points.length
          ? Array.from(returned as ArrayLike<unknown>, outcomeOf)
          : { error: `A batch objective must return one cost for each of its ${points.length} points.` };
      const result = await call(objective, points, trials[0].number, read, timeout, signal);
      if (result) for (const k of trials.keys()) report(k, Array.isArray(result) ? result[k] : result);
    },
  };
}

/**
 * Gives what `read` makes of the returned value, a failure, or nothing if the call was cut short. It stays
 * synchronous unless the function is not. A synchronous call cannot be stopped, only found late afterwards.
 */
function call<X, Result>(
  objective: Callable<X>,
  x: X,
  trial: number,
  read: (returned: unknown) => Result,
  timeout: number | undefined,
  stop: AbortSignal,
): Result | Outcome | Promise<Result | Outcome | undefined> {
  // A parameter with a default, as in (x, scale = 10) => …, is not counted, and so keeps its default.
  const controller = objective.length > 1 ? new AbortController() : undefined;
  const started = timeout === undefined ? 0 : performance.now();
  let value: unknown;
  try {
    value = controller ? objective(x, { trial, signal: controller.signal }) : objective(x);
  } catch (error) {
    return failureOf(error);
  }
  if (isThenable(value))
    return unlessStopped(Promise.resolve(value).then(read, failureOf), timeout, stop, controller);
  return timeout !== undefined && performance.now() - started > 1000 * timeout
    ? timedOut(timeout)
    : read(value);
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof value === "object" && value !== null && "then" in value;
}

/** The calls under way for each run. One listener serves them all, as Node warns of more than ten. */
const underWay = new WeakMap<AbortSignal, Set<() => void>>();

function cancellersOf(stop: AbortSignal): Set<() => void> {
  const known = underWay.get(stop);
  if (known) return known;
  const cancellers = new Set<() => void>();
  underWay.set(stop, cancellers);
  stop.addEventListener("abort", () => {
    for (const cancel of cancellers) cancel();
  });
  return cancellers;
}

function unlessStopped<Result>(
  pending: Promise<Result>,
  timeout: number | undefined,
  stop: AbortSignal,
  controller?: AbortController,
): Promise<Result | Outcome | undefined> {
  return new Promise((resolve, reject) => {
    const cancellers = cancellersOf(stop);
    const forget = (): void => {
      unwatch?.();
      cancellers.delete(abandon);
    };
    const abandon = (outcome?: Outcome): void => {
      forget();
      resolve(outcome);
      controller?.abort();
    };
    const unwatch = timeout ? whenStopped(undefined, timeout, () => abandon(timedOut(timeout))) : undefined;
    cancellers.add(abandon);
    pending.then(forget, forget);
    pending.then(resolve, reject);
  });
}
