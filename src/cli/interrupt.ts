/**
 * Runs `work` with a signal that the first Ctrl-C (or SIGTERM) aborts, so that it can save what it
 * has. A further Ctrl-C ends the process at once. SIGTERM may come twice, from a scheduler and from `relaunch`.
 */
export async function withInterrupt<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const stop = (name: string): void =>
    name === "SIGINT" && controller.signal.aborted ? process.exit(1) : controller.abort();
  process.on("SIGINT", stop).on("SIGTERM", stop);
  try {
    return await work(controller.signal);
  } finally {
    process.off("SIGINT", stop).off("SIGTERM", stop);
  }
}
