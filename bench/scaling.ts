// How the default model's time and memory grow with cases, length and threads. Each row is a fresh process.
// Usage: npx tsx bench/scaling.ts [CASES LENGTH THREADS]
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { train } from "../dist/index.js";
import { simulateCurves } from "./support/curves.js";
import { printTable } from "./support/table.js";
import { timed } from "./support/timing.js";

const SHAPES = [
  [10_000, 500, 1],
  [100_000, 500, 1],
  [10_000, 5000, 1],
  [100_000, 500, 2],
  [250_000, 20, 2],
];

async function measure([cases, length, threads]: number[]): Promise<object> {
  const data = simulateCurves(cases, length);
  const { result: model, ms } = await timed(() => train(data, { seed: 1, threads }));
  const { metrics } = model.evaluate(simulateCurves(1000, length, 2));
  return { seconds: ms / 1000, megabytes: process.resourceUsage().maxRSS / 1024, ...metrics };
}

const shape = process.argv.slice(2).map(Number);
if (shape.length > 0) {
  console.log(JSON.stringify(await measure(shape)));
} else {
  const results = SHAPES.map((own) => {
    const args = [...process.execArgv, fileURLToPath(import.meta.url), ...own.map(String)];
    return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
  });
  printTable(
    "Training the default model",
    ["cases × length", "threads", "seconds", "of the first", "peak MB", "of the first", "accuracy"],
    results.map(({ seconds, megabytes, accuracy }, k) => [
      `${SHAPES[k][0].toLocaleString("en")} × ${SHAPES[k][1]}`,
      SHAPES[k][2],
      seconds,
      seconds / results[0].seconds,
      megabytes,
      megabytes / results[0].megabytes,
      accuracy,
    ]),
  );
}
