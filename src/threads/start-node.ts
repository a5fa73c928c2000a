// biome-ignore lint/correctness/noNodejsModules: only Node resolves "#start-worker" to this file.
import { Worker } from "node:worker_threads";
import { resourceLimits, threadOf } from "../parallel/pool-node.js";
import type { Thread } from "../parallel/pool-port.js";
import { code } from "./generated/worker-node.js";

export function startWorker(): Thread {
  // The caller's flags are left out, because loaders slow the start.
  // Written inside the call, these options are garbled by webpack.
  const options = { eval: true, execArgv: [], resourceLimits };
  return threadOf(new Worker(code, options));
}
