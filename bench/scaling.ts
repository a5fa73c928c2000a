// What threads gain for the default model, and what they cost. Each run is a fresh process, on simulated curves.
// Usage: npx tsx bench/scaling.ts [CASES…]
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import type { Profiler } from "node:inspector";
import { Session } from "node:inspector/promises";
import { fileURLToPath } from "node:url";
import { onThreads, train } from "../dist/index.js";
import { simulateCurves } from "./support/curves.js";
import { printTable } from "./support/table.js";
import { timed } from "./support/timing.js";

const LENGTH = 500;
const WARM_UP_CASES = 700;
const PREDICTED = 10_000;
/** A sample of the profile is shared work if these files are on its stack. The algebra also runs without a pool. */
const SHARED = [["algebra-task.js", "pool.js"], ["encode-task.js"], ["answer-task.js"]];

const JOBS = {
  async fit(cases: number, threads: number) {
    await train(simulateCurves(WARM_UP_CASES, LENGTH), { seed: 1, threads });
    const data = simulateCurves(cases, LENGTH);
    return () => train(data, { seed: 1, threads });
  },
  async predict(cases: number, threads: number) {
    const model = await train(simulateCurves(WARM_UP_CASES, LENGTH), { seed: 1, threads });
    const { curves } = simulateCurves(cases, LENGTH, 2);
    return () => onThreads(model, { threads }).predict({ curves });
  },
  async forecast(horizon: number, threads: number) {
    const curves = [simulateCurves(1, 5 * horizon).curves[0].map((value, t) => value + Math.sin(t / 4))];
    return () => train({ curves }, { seed: 1, threads, horizon });
  },
  async detect(cases: number, threads: number) {
    const { curves } = simulateCurves(cases, LENGTH);
    return () => train({ curves }, { seed: 1, threads, task: "novelty" });
  },
};

type JobName = keyof typeof JOBS;

interface Run {
  ms: number;
  /** The caller's time outside of shared work, and not spent waiting. */
  serialMs: number;
  stallMs: number;
  megabytes: number;
  digest: string;
}

function serialShare({ nodes, samples = [] }: Profiler.Profile): number {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const serial = new Set<number>();
  const visit = ({ id, callFrame, children = [] }: Profiler.ProfileNode, above: string[]): void => {
    const files = [...above, callFrame.url.split("/").at(-1) ?? ""];
    const isShared = SHARED.some((needed) => needed.every((file) => files.includes(file)));
    if (!isShared && callFrame.functionName !== "(idle)") serial.add(id);
    for (const child of children) visit(byId.get(child) as Profiler.ProfileNode, files);
  };
  visit(nodes[0], []);
  return samples.filter((id) => serial.has(id)).length / samples.length;
}

async function measure(job: JobName, size: number, threads: number): Promise<Run> {
  const work: () => Promise<unknown> = await JOBS[job](size, threads);
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.setSamplingInterval", { interval: 5000 });
  await session.post("Profiler.start");
  let [last, stallMs] = [performance.now(), 0];
  const tick = (): void => {
    const now = performance.now();
    [last, stallMs] = [now, Math.max(stallMs, now - last)];
  };
  const timer = setInterval(tick, 5);
  const { result, ms } = await timed(work);
  tick();
  clearInterval(timer);
  const megabytes = process.resourceUsage().maxRSS / 1024;
  const { profile } = await session.post("Profiler.stop");
  const digest = createHash("sha256").update(JSON.stringify(result)).digest("hex");
  return { ms, serialMs: ms * serialShare(profile), stallMs, megabytes, digest };
}

function inProcess(job: JobName, size: number, threads: number): Run {
  const args = [...process.execArgv, fileURLToPath(import.meta.url), job, `${size}`, `${threads}`];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
}

const args = process.argv.slice(2);
if (args[0] in JOBS) {
  console.log(JSON.stringify(await measure(args[0] as JobName, Number(args[1]), Number(args[2]))));
} else {
  const sizes = args.length > 0 ? args.map(Number) : [2000, 5000, 20_000];
  const jobs = [...sizes.map((size) => ["fit", size] as const), ["predict", PREDICTED] as const];
  printTable(
    `The default model on curves of ${LENGTH} readings`,
    [
      "job",
      "1 thread, s",
      "2, s",
      "gain",
      "serial share",
      "1 thread, MB",
      "8, MB",
      "ratio",
      "longest stall, ms",
      "same",
    ],
    jobs.map(([job, size]) => {
      const [one, two, eight] = [1, 2, 8].map((threads) => inProcess(job, size, threads));
      return [
        `${job} ${size.toLocaleString("en")}`,
        one.ms / 1000,
        two.ms / 1000,
        one.ms / two.ms,
        two.serialMs / one.ms,
        one.megabytes,
        eight.megabytes,
        eight.megabytes / one.megabytes,
        two.stallMs,
        one.digest === two.digest && one.digest === eight.digest ? "yes" : "NO",
      ];
    }),
  );
  printTable(
    "Other tasks, on two threads",
    ["job", "seconds", "longest stall, ms"],
    (
      [
        ["forecast", 2000],
        ["detect", 5000],
      ] as const
    ).map(([job, size]) => {
      const { ms, stallMs } = inProcess(job, size, 2);
      return [`${job} ${size.toLocaleString("en")}`, ms / 1000, stallMs];
    }),
  );
}
