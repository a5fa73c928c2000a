// How a search scales over Redis workers, and how many evaluations a second the queue can carry.
//
//   npx tsx bench/cluster.ts [scaling|ceiling]
//
// It starts its own redis-server on loopback, and each worker is a process.
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { redisObjective, runWorker } from "../dist/cluster/index.js";
import { type MinimizeOptions, minimize } from "../dist/index.js";
import { startRedis } from "../test/support/redis.js";
import { printTable, speedUp } from "./support/table.js";
import { timed } from "./support/timing.js";

const SLEEP_MS = 200;
const bounds = Array.from({ length: 10 }, () => [-5, 5]);
const rastrigin = (x: number[]): number =>
  x.reduce((sum, v) => sum + v * v + 10 - 10 * Math.cos(2 * Math.PI * v), 0);

async function work(redis: string, queue: string, concurrency: number): Promise<void> {
  const objective = queue === "sleep" ? (x: number[]) => sleep(SLEEP_MS, rastrigin(x)) : rastrigin;
  process.on("disconnect", () => process.exit());
  await runWorker(objective, { redis, queue, concurrency, onNotice: () => process.send?.("serving") });
}

/** The milliseconds per evaluation of each search, connecting and tidying up included. */
async function timeSearches(
  redis: string,
  { queue, workers, concurrency = 1 }: { queue: string; workers: number; concurrency?: number },
  searches: Omit<MinimizeOptions, "space">[],
): Promise<number[]> {
  const children: ChildProcess[] = [];
  try {
    for (let k = 0; k < workers; k++) {
      children.push(fork(new URL(import.meta.url), ["worker", redis, queue, String(concurrency)]));
      await once(children[k], "message");
    }
    const times: number[] = [];
    for (const options of searches) {
      const { result, ms } = await timed(() =>
        minimize(redisObjective({ redis, queue }), { bounds, seed: 1, ...options }),
      );
      times.push(ms / result.evaluations);
    }
    return times;
  } finally {
    for (const child of children) child.kill();
  }
}

async function scaling(redis: string): Promise<void> {
  const pso = { method: "pso", swarmSize: 32 } as const;
  // One worker's pace does not depend on the method or the budget, so a short run measures it.
  const [alone] = await timeSearches(redis, { queue: "sleep", workers: 1 }, [{ ...pso, maxEvaluations: 64 }]);
  const searches = {
    "`pso`, 32 particles": { ...pso, maxEvaluations: 640 },
    "`auto`": { maxEvaluations: 640 },
    "`auto`, `swarmSize` 32": { swarmSize: 32, maxEvaluations: 640 },
  };
  const times = await timeSearches(redis, { queue: "sleep", workers: 16 }, Object.values(searches));
  printTable(
    `Evaluations per second of a ${SLEEP_MS} ms objective in 10 dimensions`,
    ["method", "1 worker", "16 workers", "speed-up"],
    Object.keys(searches).map((name, k) => [name, 1000 / alone, 1000 / times[k], speedUp(times[k], alone)]),
  );
}

async function ceiling(redis: string): Promise<void> {
  const sizes = [1, 32, 1024];
  const searches = sizes.map((swarmSize) => ({ method: "pso", swarmSize, timeLimit: 3 }) as const);
  const rows = [];
  for (const concurrency of [1, 32]) {
    const [, ...times] = await timeSearches(redis, { queue: "instant", workers: 1, concurrency }, [
      searches[1],
      ...searches,
    ]);
    rows.push([`1 worker, ${concurrency} at once`, ...times.map((ms) => 1000 / ms)]);
  }
  printTable(
    "Evaluations per second of an instant objective",
    ["", ...sizes.map((size) => `batches of ${size}`)],
    rows,
  );
}

const [part, ...args] = process.argv.slice(2);
if (part === "worker") {
  await work(args[0], args[1], Number(args[2]));
} else {
  const server = await startRedis();
  try {
    await import("bullmq");
    if (part !== "ceiling") await scaling(server.url);
    if (part !== "scaling") await ceiling(server.url);
  } finally {
    await server.remove();
  }
}
