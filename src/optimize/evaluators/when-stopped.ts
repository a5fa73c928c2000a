/** The longest delay that timers honour, in milliseconds. */
const MAX_DELAY = 2 ** 31 - 1;

/** Calls back when `signal` aborts or `timeout` seconds pass, until the returned function is called. */
export function whenStopped(
  signal: AbortSignal | undefined,
  timeout: number | undefined,
  onStop: () => void,
): () => void {
  const timer = timeout && setTimeout(onStop, Math.min(1000 * timeout, MAX_DELAY));
  signal?.addEventListener("abort", onStop);
  if (signal?.aborted) onStop();
  return () => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", onStop);
  };
}
