import { yieldToEventLoop } from "../../common/progress.js";
import type { Evaluator, Outcome, Point } from "./evaluator.js";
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
          const called = call(objective, x, number, timeout, signal);
          const ending = called instanceof Promise ? await called : called;
          if (ending) report(index, "value" in ending ? outcomeOf(ending.value) : ending);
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
export function batchEvaluator(objective: Callable<Point[]>): Evaluator {
  return {
    async evaluate(trials, report, signal, { timeout }): Promise<void> {
      const points = trials.map((trial) => trial.x);
      const ending = await call(objective, points, trials[0].number, timeout, signal);
      if (!ending) return;
      const outcomes = "value" in ending ? splitBatch(ending.value, trials.length) : trials.map(() => ending);
      for (const [index, outcome] of outcomes.entries()) report(index, outcome);
    },
  };
}

function splitBatch(returned: unknown, count: number): Outcome[] {
  const costs = returned as ArrayLike<unknown> | undefined;
  if (costs?.length === count) return Array.from(costs, outcomeOf);
  return new Array(count).fill({
    error: `A batch objective must return one cost for each of its ${count} points.`,
  });
}

/** How a call ended: with a value, with a failure, or cut short. */
type Ending = { value: unknown } | Outcome | undefined;

/** Stays synchronous unless the function is not. A synchronous call cannot be stopped, only judged late. */
function call<X>(
  objective: Callable<X>,
  x: X,
  trial: number,
  timeout: number | undefined,
  stop: AbortSignal,
): Ending | Promise<Ending> {
  // A parameter with a default, as in (x, scale = 10) => …, is not counted, and so keeps its default.
  const controller = objective.length > 1 ? new AbortController() : undefined;
  const started = timeout === undefined ? 0 : performance.now();
  let value: unknown;
  try {
    value = controller ? objective(x, { trial, signal: controller.signal }) : objective(x);
  } catch (error) {
    return failureOf(error);
  }
  if (isThenable(value)) return settle(value, timeout, stop, controller);
  return timeout !== undefined && performance.now() - started > 1000 * timeout
    ? timedOut(timeout)
    : { value };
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

function settle(
  pending: PromiseLike<unknown>,
  timeout: number | undefined,
  stop: AbortSignal,
  controller?: AbortController,
): Promise<Ending> {
  return new Promise((resolve) => {
    const cancellers = cancellersOf(stop);
    const end = (ending: Ending): void => {
      unwatch?.();
      cancellers.delete(abandon);
      resolve(ending);
    };
    const abandon = (ending?: Outcome): void => {
      end(ending);
      controller?.abort();
    };
    const unwatch = timeout ? whenStopped(undefined, timeout, () => abandon(timedOut(timeout))) : undefined;
    cancellers.add(abandon);
    pending.then(
      (value) => end({ value }),
      (error) => end(failureOf(error)),
    );
  });
}
