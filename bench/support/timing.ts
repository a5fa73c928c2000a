export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Runs `work` once, and gives its result and the milliseconds that it took. */
export async function timed<T>(work: () => T | Promise<T>): Promise<{ result: T; ms: number }> {
  const start = performance.now();
  const result = await work();
  return { result, ms: performance.now() - start };
}

/**
 * Milliseconds per call of `work` once it is warm: the fastest of `rounds` rounds of about `roundMs`
 * each, after one that is not counted. Whatever else the machine does can only make a round slower.
 */
export async function timeWarm(work: () => unknown, { rounds = 5, roundMs = 100 } = {}): Promise<number> {
  let best = Number.POSITIVE_INFINITY;
  let calls = 1;
  for (let round = 0; round <= rounds; round++) {
    const start = performance.now();
    let done = 0;
    do {
      for (let i = 0; i < calls; i++) {
        const result = work();
        if (result instanceof Promise) await result;
      }
      done += calls;
    } while (performance.now() - start < roundMs);
    if (round > 0) best = Math.min(best, (performance.now() - start) / done);
    // Reading the clock after every call would swamp the shortest ones.
    calls = Math.ceil(done / 20);
  }
  return best;
}

/** The milliseconds of CPU time that `work` takes on all this process's threads, which a busy machine changes little. */
export async function cpuTime(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

const wallTime = async (work: () => unknown): Promise<number> => (await timed(work)).ms;

/** The milliseconds of the fastest of some runs. Work that takes more than `slow` is run once. */
export async function leastOf(
  runs: number,
  work: () => unknown,
  { clock = wallTime, slow = Infinity } = {},
): Promise<number> {
  let least = await clock(work);
  for (let run = 1; run < runs && least <= slow; run++) least = Math.min(least, await clock(work));
  return least;
}
