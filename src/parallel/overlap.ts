import { pause } from "../common/pauses.js";
import { canShareMemory } from "./workers.js";

/** A job that can wait for the results of those before it. */
export type Overlappable<T> = (earlier: Promise<T[]>) => Promise<T>;

/**
 * Runs jobs at once, so that workers have one's pooled work while the caller is in another's serial steps. With one
 * thread, or memory to save, they run in turn. It ends only when all have, with their results or the first one's error.
 */
export function overlap<A, B>(jobs: [() => Promise<A>, () => Promise<B>], threads: number): Promise<[A, B]>;
export function overlap<T>(jobs: readonly Overlappable<T>[], threads: number): Promise<T[]>;
export async function overlap<T>(jobs: readonly Overlappable<T>[], threads: number): Promise<T[]> {
  const isAtOnce = threads > 1 && canShareMemory();
  const started: Promise<T>[] = [];
  for (const job of jobs) {
    const earlier = Promise.all(started);
    if (isAtOnce) earlier.catch(() => {});
    else await earlier;
    const start = (): Promise<T> => job(earlier);
    started.push(isAtOnce && started.length > 0 ? pause().then(start) : start());
  }
  await Promise.allSettled(started);
  return Promise.all(started);
}
