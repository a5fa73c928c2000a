// A search and its worker in one program, through the Redis whose URL is its argument.
import { minimize } from "curveswarm";
import { redisObjective, runWorker } from "curveswarm/cluster";

async function main() {
  const queue = { redis: process.argv[2], queue: "bundled", onNotice: () => {} };
  const leave = new AbortController();
  const worker = runWorker(({ x }) => x, { ...queue, signal: leave.signal });
  const search = { space: { x: { choices: [5, 3, 4] } }, seed: 1, maxEvaluations: 3 };
  const [{ value }] = await Promise.all([
    minimize(redisObjective(queue), search).finally(() => leave.abort()),
    worker,
  ]);
  console.log(value);
}
main();
