import type { Evaluator, Outcome, Trial } from "../optimize/evaluators/evaluator.js";
import { whenStopped } from "../optimize/evaluators/when-stopped.js";

/**
 * Evaluates one trial within `timeout` seconds. Once `signal` aborts it stops its work and gives
 * nothing. It throws only what should end the whole search.
 */
export type Attempt = (trial: Trial, signal: AbortSignal, timeout?: number) => Promise<Outcome | undefined>;

/** Runs attempts side by side: `concurrency` of them, or else `defaultLanes`. */
export function inLanes(attempt: Attempt, defaultLanes: number): Evaluator["evaluate"] {
  return async (trials, report, signal, { concurrency = defaultLanes, timeout }): Promise<void> => {
    const lanes = trials.slice(0, concurrency).map(() => new AbortController());
    const stop = (): void => {
      for (const lane of lanes) lane.abort();
    };
    let next = 0;
    const drive = async (lane: AbortController): Promise<void> => {
      try {
        while (next < trials.length && !lane.signal.aborted) {
          const index = next++;
          const outcome = await attempt(trials[index], lane.signal, timeout);
          if (outcome) report(index, outcome);
        }
      } catch (error) {
        stop();
        throw error;
      }
    };
    const unwatch = whenStopped(signal, undefined, stop);
    const endings = await Promise.allSettled(lanes.map(drive));
    unwatch();
    for (const ending of endings) if (ending.status === "rejected") throw ending.reason;
  };
}
