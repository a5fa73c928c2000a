// How busy 16 workers are under log-normal durations, and where they end in equal time, with and without batches.
// `npx tsx bench/asynchronous.ts [METHOD]` uses a simulated clock, on which proposing is free, and then the real one.
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { Random } from "../src/common/random.js";
import { median } from "../src/math/statistics.js";
import { type MethodName, minimize } from "../src/optimize/index.js";

const sum = (x: number[], term: (v: number, d: number) => number): number =>
  x.reduce((total, v, d) => total + term(v, d), 0);
const sphere = (x: number[]): number => sum(x, (v) => (v - 1) ** 2);
const ellipsoid = (x: number[]): number => sum(x, (v, d) => 4 ** d * (v - 1 + 0.5 * (x[d - 1] ?? 0)) ** 2);
const rosenbrock = (x: number[]): number =>
  sum(x.slice(1), (v, d) => 100 * (v - x[d] ** 2) ** 2 + (1 - x[d]) ** 2);
const rastrigin = (x: number[]): number =>
  sum(x, (v) => (v - 1.3) ** 2 + 10 - 10 * Math.cos(2 * Math.PI * (v - 1.3)));

const WORKERS = 16;
const SEEDS = [1, 2, 3, 4, 5, 6, 7];
const method = (process.argv[2] ?? "auto") as MethodName;
const bounds = Array.from({ length: 10 }, () => [-5, 5]);
const options = { bounds, method, concurrency: WORKERS, onNotice(): void {} };

/** Durations have a median of 1, and their logarithms a standard deviation of 1. */
async function simulate(
  cost: (x: number[]) => number,
  asynchronous: boolean,
  seed: number,
  time: number,
): Promise<{ value: number; busy: number }> {
  const random = new Random(seed);
  const stop = new AbortController();
  const ends: { at: number; finish(): void }[] = [];
  let [now, busy] = [0, 0];
  const objective = (x: number[]): Promise<number> =>
    new Promise((resolve) => {
      const duration = Math.exp(random.normal());
      busy += Math.min(duration, time - now);
      ends.push({ at: now + duration, finish: () => resolve(cost(x)) });
    });
  // Both searches are told the budget that busy workers would nearly spend.
  const maxEvaluations = Math.ceil((1.3 * WORKERS * time) / Math.exp(0.5));
  const running = minimize(objective, {
    ...options,
    asynchronous,
    seed,
    maxEvaluations,
    signal: stop.signal,
  });
  void running.finally(() => stop.abort());
  while (!stop.signal.aborted) {
    // The search may itself pause for a turn of the event loop.
    for (let turn = 0; turn < 3; turn++) await setImmediate();
    const next = ends.sort((a, b) => b.at - a.at).pop();
    now = next?.at ?? now;
    if (now > time) stop.abort();
    else next?.finish();
  }
  return { value: (await running).value, busy: busy / (WORKERS * time) };
}

console.log("function\ttime\tbatches: busy, best\tasynchronous: busy, best");
for (const [name, cost] of Object.entries({ sphere, ellipsoid, rosenbrock, rastrigin })) {
  for (const time of [10, 30, 300]) {
    const cells = [];
    for (const asynchronous of [false, true]) {
      const runs = [];
      for (const seed of SEEDS) runs.push(await simulate(cost, asynchronous, seed, time));
      const [busy, value] = [median(runs.map((run) => run.busy)) ?? 0, median(runs.map((run) => run.value))];
      cells.push(`${Math.round(100 * busy)}%, ${value?.toPrecision(3)}`);
    }
    console.log([name, time, ...cells].join("\t"));
  }
}

for (const asynchronous of [false, true]) {
  const random = new Random(1);
  const [seconds, started] = [6, performance.now()];
  let busy = 0;
  const objective = async (x: number[]): Promise<number> => {
    const duration = 200 * Math.exp(random.normal());
    busy += Math.min(duration, started + 1000 * seconds - performance.now());
    await sleep(duration, undefined, { ref: false });
    return rosenbrock(x);
  };
  const { value } = await minimize(objective, { ...options, asynchronous, seed: 1, timeLimit: seconds });
  const percent = Math.round(busy / (10 * seconds * WORKERS));
  console.log(
    `real clock, median 200 ms, ${asynchronous ? "asynchronous" : "batches"}: ${percent}%, ${value.toPrecision(3)}`,
  );
}
