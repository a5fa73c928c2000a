/** Threads and memories wait this long for more work, before they are given back. */
const MOST_IDLE_MS = 10_000;

/** Calls `end` unless the function that it returns is called soon. It does not keep the process alive. */
export function afterIdling(end: () => void): () => void {
  const timer = setTimeout(end, MOST_IDLE_MS);
  // In a browser a timer is a number, and holds nothing open.
  (timer as { unref?(): void }).unref?.();
  return () => clearTimeout(timer);
}
