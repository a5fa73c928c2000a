// biome-ignore lint/correctness/noNodejsModules: only Node resolves "#start-worker" to this file.
import { Worker } from "node:worker_threads";
import { resourceLimits, threadOf } from "../parallel/pool-node.js";
import type { Thread } from "../parallel/pool-port.js";

export function startWorker(): Thread {
  // The caller's flags are left out: loaders slow the start, and --input-type forbids an entry file.
  // Written inside the call, these options are garbled by webpack.
  const options = { execArgv: [], resourceLimits };
  // The address names its folder so that it also holds in the command's bundle.
  return threadOf(new Worker(new URL("../threads/worker.js", import.meta.url), options));
}
