// Forecasts against persistence and a ridge autoregression, skill where there is none, and memory.
// Usage: npx tsx bench/forecast.ts [accuracy] [chance] [memory]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Random } from "../dist/common/random.js";
import { crossValidate, type RegressionMetrics, train } from "../dist/index.js";
import { runPython } from "./support/peers.js";
import { mackeyGlass, randomWalk, realSeries, type Series } from "./support/series.js";
import { figure, printTable } from "./support/table.js";
import { timed } from "./support/timing.js";

const TRAINING_SHARE = 0.75;
const RUNS = 20;

const rmseOf = (metrics: object): number => (metrics as RegressionMetrics).rmse;
const mean = (values: number[]): number => values.reduce((a, b) => a + b) / values.length;

async function accuracy(): Promise<void> {
  const chaos = { name: "Mackey–Glass", values: mackeyGlass(3000) };
  const all: Series[] = [
    ...realSeries(),
    { ...chaos, window: 24, horizon: 6 },
    { ...chaos, window: 50, horizon: 84 },
  ];
  const cutOf = (values: number[]): number => Math.floor(TRAINING_SHARE * values.length);
  const ridge = runPython(
    { variable: "AEON_PYTHON", modules: ["sklearn"], script: "ridge-autoregression.py" },
    all.map(({ values, window, horizon }) => ({ values, cut: cutOf(values), window, horizon })),
  ) as number[] | undefined;
  const rows: string[][] = [];
  for (const [k, { name, values, dates, window, horizon }] of all.entries()) {
    const [past, future] = [[0, cutOf(values)], [cutOf(values)]].map((ends) => ({
      curves: [{ t: dates?.slice(...ends), values: values.slice(...ends) }],
    }));
    const { result: model, ms } = await timed(() => train(past, { window, horizon, seed: 1 }));
    const { metrics, baseline } = model.evaluate(future);
    const rmse = rmseOf(metrics);
    rows.push([
      name,
      `${window}, ${horizon}`,
      figure(rmse),
      (rmse / rmseOf(baseline)).toFixed(3),
      ridge ? (rmse / ridge[k]).toFixed(3) : "scikit-learn is missing",
      (metrics as RegressionMetrics).coverage?.toFixed(2) ?? "",
      figure(ms),
    ]);
  }
  printTable(
    "Trained on the first three quarters, scored on the last",
    ["series", "window, horizon", "RMSE", "÷ persistence", "÷ ridge", "90% intervals held", "ms to train"],
    rows,
  );
}

async function chance(): Promise<void> {
  const [ratios, accuracies]: number[][] = [[], []];
  for (let seed = 1; seed <= RUNS; seed++) {
    const walk = await crossValidate({ curves: [randomWalk(2000, seed)] }, { window: 24, horizon: 6, seed });
    ratios.push(rmseOf(walk.metrics) / rmseOf(walk.baseline));
    const random = new Random(seed);
    const targets = Array.from({ length: 40 }, () => new Array(100).fill("ab"[random.below(2)])).flat();
    const sensors = [1, 2, 3].map(() => randomWalk(targets.length, random.seed()));
    const labelled = await crossValidate(
      { curves: [sensors], targets: [targets] },
      { window: 20, step: 10, seed },
    );
    if (labelled.task === "classify") accuracies.push(labelled.metrics.balancedAccuracy);
  }
  const row = (name: string, values: number[]): string[] => [
    name,
    ...[mean(values), Math.min(...values), Math.max(...values)].map((value) => value.toFixed(3)),
  ];
  printTable(
    `Default scores where there is nothing to learn, over ${RUNS} seeds`,
    ["data", "mean", "least", "most"],
    [
      row("random walk: RMSE ÷ persistence", ratios),
      row("drifting sensors, two labels drawn per block: balanced accuracy", accuracies),
    ],
  );
}

function memory(): void {
  const folder = mkdtempSync(join(tmpdir(), "curveswarm-"));
  const file = join(folder, "recording.csv");
  const random = new Random(1);
  const lines = Array.from({ length: 1_000_000 }, (_, k) => {
    const sensors = [1, 2, 3, 4, 5, 6, 7, 8].map((c) =>
      (Math.sin(k / (5 * c)) + 0.1 * random.normal()).toFixed(3),
    );
    return `${k},${sensors},${Math.sin(k / 40) > 0 ? "high" : "low"}\n`;
  });
  writeFileSync(file, `time,a,b,c,d,e,f,g,h,state\n${lines.join("")}`);
  const main = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
  const peak = "data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";
  const run = (flags: string): string[] => {
    const start = performance.now();
    const command = [
      "--import",
      peak,
      main,
      "train",
      file,
      "--window",
      "100",
      "--seed",
      "1",
      ...flags.split(" "),
    ];
    const output = execFileSync(process.execPath, command, { encoding: "utf8", stdio: "pipe" });
    const kilobytes = Number(output.trim().split("\n").at(-1));
    return [`\`${flags}\``, figure(kilobytes / 1024), figure((performance.now() - start) / 1000)];
  };
  try {
    printTable(
      "`train --window 100` on a million rows of eight channels, with reading and scoring",
      ["flags", "peak MB", "seconds"],
      ["--target a --horizon 10", "--target state"].flatMap((task) =>
        [50, 10, 1].map((step) => run(`${task} --step ${step}`)),
      ),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const asked = process.argv.slice(2);
for (const [name, part] of Object.entries({ accuracy, chance, memory })) {
  if (asked.length === 0 || asked.includes(name)) await part();
}
