import { Worker } from "node:worker_threads";
import { resourceLimits } from "../parallel/pool-node.js";

/**
 * Starts a thread on `entry` under the flags of this process, loaders included. It goes through
 * `import()` because Node refuses an entry file when one of those flags is --input-type.
 */
export function startThread(entry: URL, workerData: unknown): Worker {
  return new Worker(`import(${JSON.stringify(entry.href)})`, { eval: true, workerData, resourceLimits });
}
