import { vi } from "vitest";

/** Waits until the pools of this `withPool`, the source's or the build's, have workers ready for so many threads. */
export function startWorkers(withPool, threads) {
  return withPool({ name: "none", open() {} }, {}, { threads }, (pool) =>
    vi.waitUntil(() => pool.claim() === threads, { timeout: 60_000, interval: 5 }),
  );
}
