/**
 * Rows a second and memory of streams of 50 channels, through `push` and through the command. Rates are per second of
 * CPU time. Usage: npx tsx bench/stream.ts [rows, default 100000] [model…]
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Random } from "../dist/common/random.js";
import { type Model, parseDataset, type ReadOptions, train } from "../dist/index.js";
import { printTable } from "./support/table.js";

const MAIN = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const SENSORS = Array.from({ length: 50 }, (_, c) => `sensor_${c + 1}_value`);
const UNITS = 4;
const LONGEST_WINDOW = 50;
const DETECT = { task: "novelty", ignore: "state" } as const;
const MODELS: Record<string, ReadOptions> = {
  "detector-1": { ...DETECT, window: 1 },
  "detector-10": { ...DETECT, window: 10 },
  "detector-20": { ...DETECT, window: 20 },
  "detector-50": { ...DETECT, window: 50 },
  "detector-table": { task: "novelty", layout: "table", ignore: "state,unit,time" },
  "classifier-10": { target: "state", window: 10 },
};

/** Distinct readings for this many rows, which then come again at later times. */
const random = new Random(1);
const POOL = Array.from({ length: 4000 }, (_, k) => {
  const wave = Math.sin(Math.floor(k / UNITS) / 9);
  const readings = SENSORS.map((name, c) => [
    name,
    Number((c + wave * (c % 5) + random.normal()).toFixed(3)),
  ]);
  return Object.fromEntries([
    ["unit", `u${k % UNITS}`],
    ["time", ""],
    ...readings,
    ["state", wave > 0 ? "a" : "b"],
  ]);
});
const CELLS = POOL.map((row) => Object.values(row).slice(2).join(","));
/** Each row has a time of its own, as text, which is the slowest kind to read. */
const timeOf = (k: number): string => new Date(Date.UTC(2024, 0, 1) + 1000 * k).toISOString();

function* csv(rows: number): Generator<string> {
  let text = `${Object.keys(POOL[0])}\n`;
  for (let k = 0; k < rows; k++) {
    text += `u${k % UNITS},${timeOf(k)},${CELLS[k % POOL.length]}\n`;
    if (text.length < 1 << 16 && k < rows - 1) continue;
    yield text;
    text = "";
  }
}

setFlagsFromString("--expose-gc");
const collect: () => void = runInNewContext("gc");
function liveMegabytes(): number {
  collect();
  collect();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1e6;
}

/** The rate, and the live memory after a tenth of the rows and after all. */
function pushed(model: Model, rows: number): number[] {
  const stream = model.stream({ onWarning: console.error });
  const run = (from: number, to: number): number => {
    const start = process.cpuUsage();
    for (let k = from; k < to; k++) {
      const row = POOL[k % POOL.length];
      row.time = timeOf(k);
      if (!stream.push(row) && k >= LONGEST_WINDOW * UNITS) throw new Error(`Row ${k} was not answered.`);
    }
    const { user, system } = process.cpuUsage(start);
    return (to - from) / ((user + system) / 1e6);
  };
  const tenth = Math.floor(rows / 10);
  run(0, tenth);
  const early = liveMegabytes();
  const figures = [run(tenth, rows), early, liveMegabytes()];
  stream.end();
  return figures;
}

/** The rate, start-up included, and the peak resident memory. */
async function piped(file: string, rows: number): Promise<number[]> {
  const report =
    "data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))";
  const child = spawn(process.execPath, ["--import", report, MAIN, "predict", file, "-", "--stream"]);
  Readable.from(csv(rows)).pipe(child.stdin);
  let [lines, stderr] = [0, ""];
  child.stdout.on("data", (bytes: Buffer) => (lines += bytes.toString().split("\n").length - 1));
  child.stderr.on("data", (bytes) => (stderr += bytes));
  await once(child, "close");
  if (lines < rows - LONGEST_WINDOW * UNITS) throw new Error(`Only ${lines} rows were answered: ${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.slice(stderr.indexOf("{")));
  return [rows / ((userCPUTime + systemCPUTime) / 1e6), maxRSS / 1000];
}

const [count = "100000", ...chosen] = process.argv.slice(2);
const rows = Number(count);
const folder = mkdtempSync(join(tmpdir(), "curveswarm-"));
const results = [];
try {
  for (const name of chosen.length > 0 ? chosen : Object.keys(MODELS)) {
    const reading = MODELS[name];
    const dataset = await parseDataset([...csv(2000)].join(""), reading);
    const model = await train(dataset, { task: reading.task, seed: 1, threads: 1 });
    const file = join(folder, "model.json");
    writeFileSync(file, JSON.stringify(model));
    const [, shortPeak] = await piped(file, Math.floor(rows / 4));
    const [rate, peak] = await piped(file, rows);
    results.push([name, ...pushed(model, rows), rate, shortPeak, peak]);
  }
} finally {
  rmSync(folder, { recursive: true });
}
printTable(
  `Streams of ${rows.toLocaleString("en")} rows of ${SENSORS.length} channels`,
  [
    "model",
    "push, rows/s",
    "live MB at a tenth",
    "at the end",
    "command, rows/s",
    "peak MB for a quarter",
    "for all",
  ],
  results,
);
