import { Worker } from "node:worker_threads";
import { resourceLimits } from "../parallel/pool-node.js";

/** Starts a thread on the text of a bundled entry file, under the flags of this process, loaders included. */
export function startThread(code: string, workerData: unknown): Worker {
  const options = { eval: true, workerData, resourceLimits };
  return new Worker(code, options);
}
