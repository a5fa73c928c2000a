// What threads gain for the default model, and what they cost. Each run is a fresh process, on simulated data.
// Usage: npx tsx bench/scaling.ts [curves|others]
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import type { Profiler } from "node:inspector";
import { Session } from "node:inspector/promises";
import { fileURLToPath } from "node:url";
import { type Cases, crossValidate, onThreads, parseDataset, train } from "../dist/index.js";
import { simulateCurves } from "./support/curves.js";
import { jobsOf } from "./support/jobs.js";
import { printTable } from "./support/table.js";
import { median, timed } from "./support/timing.js";

const LENGTH = 500;
const WARM_UP_CASES = 700;
const RUNS = 3;
/** A sample of the profile is shared work if these files are on its stack. The algebra also runs without a pool. */
const SHARED = [["algebra-task.js", "pool.js"], ["encode-task.js"], ["answer-task.js"]];

type Work = () => Promise<unknown>;

/** Fits a small job of the same kind first, so that the code is compiled and the workers have started. */
async function warmFit(make: (cases: number) => Cases, cases: number, threads: number): Promise<Work> {
  await train(make(WARM_UP_CASES), { seed: 1, threads });
  const data = make(cases);
  return () => train(data, { seed: 1, threads });
}

const classes = (cases: number): Cases => simulateCurves(cases, LENGTH);

function quantities(cases: number): Cases {
  const { curves } = simulateCurves(cases, LENGTH);
  return { curves, targets: curves.map((curve, i) => (i % 4) + curve[100] * curve[200]) };
}

/** The large file of bench/features.ts whose name begins so. */
async function fitFile(start: string, threads: number): Promise<Work> {
  const [{ csv, options }] = jobsOf("large").filter(({ name }) => name.startsWith(start));
  const data = await parseDataset(csv, options);
  return () => train(data, { task: options.task, seed: 1, threads });
}

const CURVES = {
  "fit 2,000": (threads) => warmFit(classes, 2000, threads),
  "fit 5,000": (threads) => warmFit(classes, 5000, threads),
  "fit 20,000": (threads) => warmFit(classes, 20_000, threads),
  async "predict 10,000"(threads) {
    const model = await train(classes(WARM_UP_CASES), { seed: 1, threads });
    const { curves } = simulateCurves(10_000, LENGTH, 2);
    return () => onThreads(model, { threads }).predict({ curves });
  },
} satisfies Record<string, (threads: number) => Promise<Work>>;

const OTHERS = {
  "regression, 2,000 curves": (threads) => warmFit(quantities, 2000, threads),
  "regression, 20,000 curves": (threads) => warmFit(quantities, 20_000, threads),
  async "cross-validation, 1,000 curves"(threads) {
    await train(classes(WARM_UP_CASES), { seed: 1, threads });
    const data = classes(1000);
    return () => crossValidate(data, { seed: 1, threads });
  },
  async "process network by qpso, 20,000 curves"(threads) {
    const data = classes(20_000);
    return () => train(data, { seed: 1, threads, model: "process", trainer: "qpso" });
  },
  async "detector, 5,000 curves"(threads) {
    const { curves } = classes(5000);
    return () => train({ curves }, { seed: 1, threads, task: "novelty" });
  },
  "table, 20,000 × 16": (threads) => fitFile("table", threads),
  "forecast, 20,000 × 16": (threads) => fitFile("forecast", threads),
  async "forecast with a horizon of 2,000"(threads) {
    const curves = [simulateCurves(1, 10_000).curves[0].map((value, t) => value + Math.sin(t / 4))];
    return () => train({ curves }, { seed: 1, threads, horizon: 2000 });
  },
} satisfies Record<string, (threads: number) => Promise<Work>>;

const JOBS = { ...CURVES, ...OTHERS };

type JobName = keyof typeof JOBS;

interface Run {
  ms: number;
  /** If it was profiled: the caller's time outside of shared work, and not spent waiting. */
  serialMs?: number;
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

async function measure(work: Work): Promise<Run> {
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
  const digest = createHash("sha256").update(JSON.stringify(result)).digest("hex");
  return { ms, stallMs, megabytes, digest };
}

async function profiled(work: Work): Promise<Run> {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.start");
  const run = await measure(work);
  const { profile } = await session.post("Profiler.stop");
  return { ...run, serialMs: run.ms * serialShare(profile) };
}

function inProcess(job: JobName, threads: number, mode = "time"): Run {
  const args = [...process.execArgv, fileURLToPath(import.meta.url), job, `${threads}`, mode];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
}

/** One thread and two take turns. Each figure is the median of their runs, and the stall the longer of the two. */
function onOneAndTwo(job: JobName): Omit<Run, "digest"> & { gain: number; digests: string[] } {
  const pairs = Array.from({ length: RUNS }, () => [1, 2].map((threads) => inProcess(job, threads)));
  const middle = (figure: "ms" | "stallMs" | "megabytes", k: number): number =>
    median(pairs.map((pair) => pair[k][figure]));
  return {
    ms: middle("ms", 0),
    gain: middle("ms", 0) / middle("ms", 1),
    stallMs: Math.max(middle("stallMs", 0), middle("stallMs", 1)),
    megabytes: middle("megabytes", 0),
    digests: pairs.flat().map(({ digest }) => digest),
  };
}

const namesOf = (jobs: object): JobName[] => Object.keys(jobs) as JobName[];
const COLUMNS = [
  "job",
  "one thread, s",
  "gain from two",
  "longest stall, ms",
  "same results",
  "one thread, MB",
  "eight ÷ one",
];

/** A job's `COLUMNS`, and its time on one thread. */
function compareThreads(job: JobName): { row: (string | number)[]; ms: number } {
  const { ms, gain, stallMs, megabytes, digests } = onOneAndTwo(job);
  const eight = inProcess(job, 8);
  const same = new Set([...digests, eight.digest]).size === 1 ? "yes" : "NO";
  return { row: [job, ms / 1000, gain, stallMs, same, megabytes, eight.megabytes / megabytes], ms };
}

const [first, threads, mode] = process.argv.slice(2);
if (first in JOBS) {
  const work = await JOBS[first as JobName](Number(threads));
  console.log(JSON.stringify(await (mode === "profile" ? profiled(work) : measure(work))));
}
if ((first ?? "curves") === "curves") {
  printTable(
    `The default model on curves of ${LENGTH} readings in four classes`,
    [...COLUMNS, "serial share"],
    namesOf(CURVES).map((job) => {
      const { row, ms } = compareThreads(job);
      const { serialMs = 0 } = inProcess(job, 2, "profile");
      return [...row, serialMs / ms];
    }),
  );
}
if ((first ?? "others") === "others") {
  printTable(
    "Other jobs",
    COLUMNS,
    namesOf(OTHERS).map((job) => compareThreads(job).row),
  );
}
