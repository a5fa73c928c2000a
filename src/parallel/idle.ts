/** Threads and memories wait this long for more work, before they are given back. */
const MOST_IDLE_MS = 10_000;

/** Calls `end` a while after the `lastUse`, unless the function that it returns is called first. It does not keep the process alive. */
export function afterIdling(end: () => void, lastUse: number = performance.now()): () => void {
  const timer = setTimeout(end, Math.max(0, lastUse + MOST_IDLE_MS - performance.now()));
  // In a browser a timer is a number, and holds nothing open.
  (timer as { unref?(): void }).unref?.();
  return () => clearTimeout(timer);
}
