// Finds the process network's settings with the least held-out error. The training is done by worker.js.
//
//   node examples/cluster/search.js REDIS_URL [TRIALS]
import { minimize } from "curveswarm";
import { redisObjective } from "curveswarm/cluster";
import { space } from "./space.js";

const [redis, trials = 60] = process.argv.slice(2);
const result = await minimize(redisObjective({ redis, queue: "process-network" }), {
  space,
  seed: 1,
  maxEvaluations: Number(trials),
});
if (result.stopReason === "allFailed") throw new Error(result.firstError);
console.log(JSON.stringify({ settings: result.x, heldOutError: result.value }, null, 2));
