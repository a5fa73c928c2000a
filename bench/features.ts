// Every task through the library and the command line, on small and large simulated files, in CPU time.
// bench/browser.ts does the same in Chromium, and bench/stream.ts for streams.
// Usage: npx tsx bench/features.ts [small|large] [curves|table|forecast|detector|minimize…]
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Job, jobsOf } from "./support/jobs.js";
import { search, stepsOf } from "./support/steps.js";
import { printTable } from "./support/table.js";
import { cpuTime, leastOf } from "./support/timing.js";

const MAIN = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const RECORD_USAGE = `data:text/javascript,import{writeFileSync as w}from'node:fs';process.on('exit',()=>w('usage.json',JSON.stringify(process.cpuUsage())))`;
const SEARCHES = { small: [2, 100], large: [20, 2000] };

const cwd = mkdtempSync(join(tmpdir(), "curveswarm-bench-"));

/** The milliseconds of a whole process. */
function command(words: string): number {
  execFileSync(process.execPath, ["--import", RECORD_USAGE, MAIN, ...words.split(" ")], {
    cwd,
    stdio: "ignore",
  });
  const { user, system } = JSON.parse(readFileSync(join(cwd, "usage.json"), "utf8"));
  return (user + system) / 1000;
}

const library = (work: () => unknown): Promise<number> => leastOf(3, work, { clock: cpuTime, slow: 1000 });

async function timeJob(job: Job): Promise<void> {
  writeFileSync(join(cwd, "data.csv"), job.csv);
  const flags = Object.entries(job.options).map(([name, value]) => `--${name} ${value}`);
  const commands: Record<string, string | undefined> = {
    read: `inspect data.csv ${flags.join(" ")}`,
    "cross-validate": `train data.csv ${flags.join(" ")} --seed 1 --threads 1 --out model.json`,
    predict: "predict model.json data.csv --threads 1",
    "export a module": "export model.json --out model.mjs",
    "export ONNX": "export model.json --out model.onnx",
    report: "evaluate model.json data.csv --threads 1 --report page.html",
  };
  const rows = [];
  for (const [step, work] of Object.entries(await stepsOf(job))) {
    const [ms, words] = [await library(work), commands[step]];
    rows.push([step, ms, words && command(words)]);
  }
  printTable(
    `${job.name}: ms, one thread`,
    ["step", "library", "command, which trains as it cross-validates"],
    rows,
  );
}

async function timeSearch([dimensions, trials]: number[]): Promise<void> {
  const space = Array.from({ length: dimensions }, (_, k) => [`x${k}`, { min: -3, max: 5 }]);
  writeFileSync(join(cwd, "space.json"), JSON.stringify(Object.fromEntries(space)));
  const words = `minimize --space space.json --seed 1 --max-evaluations ${trials} -- echo {x0}`;
  const row = [await library(() => search(dimensions, trials)), command(words)];
  printTable(`minimize, ${dimensions} parameters, ${trials} trials: ms`, ["library", "command"], [row]);
}

const [size, ...names] = process.argv.slice(2);
const isChosen = (name: string): boolean => names.length === 0 || names.some((own) => name.startsWith(own));
try {
  for (const own of (["small", "large"] as const).filter((one) => one === (size ?? one))) {
    for (const job of jobsOf(own)) if (isChosen(job.name)) await timeJob(job);
    if (isChosen("minimize")) await timeSearch(SEARCHES[own]);
  }
} finally {
  rmSync(cwd, { recursive: true });
}
