// Simulated series: chaos that can be learned, drift that cannot, and the cost of many series.
import { Random } from "../../dist/common/random.js";
import { crossValidate, train } from "../../dist/index.js";
import { mean } from "../../dist/math/statistics.js";
import { mackeyGlass, randomWalk } from "../support/series.js";
import { printTable } from "../support/table.js";
import { collectionOf } from "./jobs.js";
import { forecastCollection } from "./library.js";
import { rms } from "./scores.js";

const TRAINING_FRACTION = 0.75;
const SEEDS = Array.from({ length: 20 }, (_, k) => k + 1);

/** Trains on the start of a series, and gives RMSE ÷ persistence's over the origins in the rest. */
async function relativeError(
  values: number[],
  options: { window?: number; horizon: number; seed: number },
): Promise<number> {
  const cut = Math.floor(TRAINING_FRACTION * values.length);
  const model = await train({ curves: [values.slice(0, cut)] }, { ...options, threads: 1 });
  const [own, persistence]: number[][] = [[], []];
  for (let origin = cut; origin + options.horizon <= values.length; origin += 5) {
    const [{ prediction }] = model.forecast({ curves: [values.slice(0, origin)] });
    own.push(...prediction.map((value, lead) => value - values[origin + lead]));
    persistence.push(...prediction.map((_, lead) => values[origin - 1] - values[origin + lead]));
  }
  return rms(own) / rms(persistence);
}

export async function chaos(): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const options of [
    { window: 24, horizon: 6 },
    { window: 50, horizon: 84 },
  ]) {
    const error = await relativeError(mackeyGlass(3000), { ...options, seed: 1 });
    rows.push([options.window, options.horizon, error]);
  }
  printTable("Mackey–Glass, scored on its last quarter", ["window", "horizon", "RMSE ÷ persistence's"], rows);
}

export async function chance(): Promise<void> {
  const [ratios, accuracies]: number[][] = [[], []];
  for (const seed of SEEDS) {
    ratios.push(await relativeError(randomWalk(2000, seed), { horizon: 6, seed }));
    const random = new Random(seed);
    const targets = Array.from({ length: 40 }, () => new Array(100).fill("ab"[random.below(2)])).flat();
    const sensors = [1, 2, 3].map(() => randomWalk(targets.length, random.seed()));
    const labelled = await crossValidate(
      { curves: [sensors], targets: [targets] },
      { window: 20, step: 10, seed, threads: 1 },
    );
    if (labelled.task === "classify") accuracies.push(labelled.metrics.balancedAccuracy);
  }
  const row = (name: string, values: number[]): string[] => [
    name,
    ...[mean(values), Math.min(...values), Math.max(...values)].map((value) => value.toFixed(3)),
  ];
  printTable(
    `Scores where there is nothing to learn, over ${SEEDS.length} seeds`,
    ["data", "mean", "least", "most"],
    [
      row("random walk: RMSE ÷ persistence's", ratios),
      row("drifting sensors, two labels drawn per block: balanced accuracy", accuracies),
    ],
  );
}

/** CPU seconds for monthly series of six years, each with its own size, trend and season. */
async function costOf(count: number): Promise<number> {
  const random = new Random(1);
  const rows = Array.from({ length: count }, (_, id) => {
    const [size, growth, phase] = [5 + 2 * random.normal(), 0.005 * random.normal(), random.below(12)];
    return Array.from({ length: 84 }, (_, month) => {
      const log = size + growth * month + 0.3 * Math.sin((Math.PI * (month + phase)) / 6);
      const ds = new Date(Date.UTC(2015, month)).toISOString().slice(0, 10);
      return { unique_id: `item${id}`, ds, y: Math.exp(log + 0.1 * random.normal()).toFixed(2) };
    });
  });
  return (await forecastCollection(collectionOf("simulated", rows.flat(), 12, 12), 1)).seconds;
}

export async function scaling(): Promise<void> {
  // The first run warms the compiler, which would otherwise flatter the ratio.
  await costOf(1000);
  const [few, many] = [await costOf(1000), await costOf(10_000)];
  printTable(
    "CPU seconds to fit and forecast monthly series of 72 values",
    ["1,000 series", "10,000 series", "ratio"],
    [[few, many, many / few]],
  );
}
