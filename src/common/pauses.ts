// Keeps the event loop running during long computations.

const PAUSE_EVERY_MS = 20;
let lastPause = 0;
let pauses: Promise<void> = Promise.resolve();

/** Browsers delay a timer by 4 ms, and in a hidden tab by a second, but not a message. */
function afterMessage(then: () => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.addEventListener("message", () => {
    port1.close();
    then();
  });
  port1.start();
  port2.postMessage(undefined);
}

/** It takes two steps, since in Node one that follows input or output comes before any timer. */
function nextTurn(): Promise<void> {
  const step = globalThis.setImmediate ?? afterMessage;
  return new Promise((resolve) => step(() => step(resolve)));
}

/**
 * Lets signals, timers and messages through during a long computation. It costs next to nothing when called more
 * often than every 20 ms.
 */
export async function yieldToEventLoop(): Promise<void> {
  if (performance.now() - lastPause >= PAUSE_EVERY_MS) await pause();
}

/** Computations that pause together resume one by one, each in a turn of the event loop of its own. */
export async function pause(): Promise<void> {
  pauses = pauses.then(nextTurn);
  await pauses;
  lastPause = performance.now();
}

/** `map`, with the event loop let run between the items. */
export async function mapWithPauses<Item, Result>(
  items: ArrayLike<Item>,
  work: (item: Item, index: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let k = 0; k < items.length; k++) {
    await yieldToEventLoop();
    results.push(work(items[k], k));
  }
  return results;
}
