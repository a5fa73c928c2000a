export interface Progress {
  /** What is being done, in a few words. */
  stage: string;
  /** The fraction of that stage done, from 0 to 1. */
  fraction: number;
  /** The best loss so far, where the stage has one. */
  loss?: number;
}

/** How a caller watches and stops long work. */
export interface Watch {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

const PAUSE_EVERY_MS = 50;
let lastPause = 0;

/**
 * Lets signals, timers and messages through during a long computation. It costs next to nothing
 * when called more often than every 50 ms.
 */
export async function yieldToEventLoop(): Promise<void> {
  if (performance.now() - lastPause < PAUSE_EVERY_MS) return;
  await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
  lastPause = performance.now();
}
