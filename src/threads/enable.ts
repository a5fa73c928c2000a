import { startWorker } from "#start-worker";
import { startWorkersWith } from "../parallel/workers.js";

/** Lets pools start workers. Each entry point that can train calls it, and nothing that a worker imports may. */
export function enableThreads(): void {
  startWorkersWith(startWorker);
}
