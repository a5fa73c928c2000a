// Scores a process network's settings for search.js. Start one per core, on any machines that have the
// same data file, and stop them with Ctrl-C.
//
//   node examples/cluster/worker.js REDIS_URL FILE TARGET_COLUMN
import { crossValidate } from "curveswarm";
import { runWorker } from "curveswarm/cluster";
import { readDataset } from "curveswarm/node";
import { space } from "./space.js";

const [redis, file, target] = process.argv.slice(2);
const data = await readDataset(file, { target });

async function heldOutError(settings) {
  // One seed gives every trial the same folds, and the same score on every worker.
  const { metrics } = await crossValidate(data, { model: "process", ...settings, seed: 1, threads: 1 });
  return metrics.rmse ?? 1 - metrics.accuracy;
}

const leave = new AbortController();
process.once("SIGINT", () => leave.abort());
await runWorker(heldOutError, { redis, queue: "process-network", space, signal: leave.signal });
