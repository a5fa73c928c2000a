// Simulated files for each task, in two sizes. This file also runs in browsers.
import { Random } from "../../dist/common/random.js";
import type { ReadOptions, TrainOptions } from "../../dist/index.js";
import { asWideCsv, simulateCurves } from "./curves.js";

export interface Job {
  name: string;
  csv: string;
  /** They are also the command's flags. */
  options: ReadOptions;
  /** Other models than the default to train, by name. */
  others?: Record<string, TrainOptions>;
}

const OTHER_MODELS: Record<string, TrainOptions> = {
  "256 neurons": { neurons: 256 },
  ...Object.fromEntries(
    (["lbfgs", "backprop", "pso", "qpso"] as const).map((trainer) => [
      `a process network by ${trainer}`,
      { model: "process", trainer },
    ]),
  ),
};

function table(rows: number, columns: number): string {
  const random = new Random(1);
  const lines = Array.from({ length: rows }, () => {
    const x = Array.from({ length: columns }, () => random.normal());
    const kind = random.below(6);
    const price = x[0] * x[1] + Math.sin(2 * x[2]) + kind / 3 + random.normal() / 2;
    return [...x.map((value) => value.toFixed(3)), "abcdef"[kind], price.toFixed(3)];
  });
  const names = Array.from({ length: columns }, (_, c) => `${String.fromCharCode(97 + c)}_size`);
  return [[...names, "kind", "price"], ...lines].join("\n");
}

/** Hourly readings that share a daily cycle and a slow drift. */
function log(rows: number, sensors: number): string {
  const random = new Random(1);
  let drift = 0;
  const lines = Array.from({ length: rows }, (_, k) => {
    drift = 0.98 * drift + random.normal() / 5;
    const reading = (c: number): number =>
      20 + Math.sin((Math.PI * k) / 12 + c) + drift + random.normal() / 3;
    const time = new Date(Date.UTC(2020, 0, 1, k)).toISOString();
    return [time, ...Array.from({ length: sensors }, (_, c) => reading(c).toFixed(3))];
  });
  const names = Array.from({ length: sensors }, (_, c) => `${String.fromCharCode(97 + c)}_level`);
  return [["time", ...names], ...lines].join("\n");
}

export function jobsOf(size: "small" | "large"): Job[] {
  const [cases, length, rows, columns] = size === "small" ? [100, 100, 500, 4] : [5000, 400, 20_000, 16];
  const [shape, recording] = [`${rows} × ${columns}`, log(rows, columns)];
  return [
    {
      name: `curves, ${cases} × ${length}`,
      csv: asWideCsv(simulateCurves(cases, length)),
      options: { target: "label" },
      others: OTHER_MODELS,
    },
    { name: `table, ${shape}`, csv: table(rows, columns), options: { target: "price" } },
    { name: `forecast, ${shape}`, csv: recording, options: { target: "a_level", horizon: 24 } },
    { name: `detector, ${shape}`, csv: recording, options: { task: "novelty", window: 12 } },
  ];
}
