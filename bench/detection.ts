// Fault detectors on recordings, against the Mahalanobis distance of ten-row means.
// Usage: npx tsx bench/detection.ts FOLDER [--windows 1,10,20] [--jobs A,B]
// docs/how-it-works/novelty.md lists the files of FOLDER. A window of 0 takes the rows as a table.
import { parseArgs } from "node:util";
import { type DataInput, train } from "../dist/index.js";
import { addOuterProduct, factorize, solveLower } from "../dist/math/cholesky.js";
import { areaUnderCurve, dot, mean, moments, quantiles } from "../dist/math/statistics.js";
import { type DetectionJob, detectionJobs, lengthOf, type Unit } from "./support/faults.js";
import { printTable } from "./support/table.js";

/** Every detector is scored on the rows that end a window of this many. */
const LONGEST_WINDOW = 20;
const PEER_ROWS = 10;

type Detector = (units: Unit[]) => number[];

function inputOf(units: Unit[], window: number): DataInput {
  if (window > 0) return { curves: units.map((values) => ({ values })) };
  const rowsOf = (unit: Unit): object[] =>
    Array.from({ length: lengthOf(unit) }, (_, k) =>
      Object.fromEntries(Object.entries(unit).map(([name, values]) => [name, values[k]])),
    );
  return { rows: units.flatMap(rowsOf) };
}

async function ours(job: DetectionJob, window: number): Promise<Detector> {
  const cutting = window > 0 && { window, step: job.window ? window / 2 : 1 };
  const model = await train(inputOf(job.training, window), {
    task: "novelty",
    ...cutting,
    seed: 1,
    threads: 1,
  });
  return (units) =>
    units.flatMap((unit) => {
      const details = model.predictInDetail(inputOf([unit], window), { onWarning() {} });
      return details
        .slice(job.window ? 0 : LONGEST_WINDOW - 1 - lengthOf(unit))
        .map(({ novelty }) => novelty);
    });
}

/** A channel without a reading in the ten rows is taken to be at its mean. */
function peer({ training }: DetectionJob): Detector {
  const meansOf = (units: Unit[], first: number): Float64Array[] =>
    units.flatMap((unit) =>
      Array.from({ length: lengthOf(unit) + 1 - first }, (_, k) =>
        Float64Array.from(Object.values(unit), (values) => {
          const { mean, count } = moments(values.slice(first + k - PEER_ROWS, first + k));
          return count > 0 ? mean : Number.NaN;
        }),
      ),
    );
  const known = meansOf(training, PEER_ROWS);
  const width = known[0].length;
  const each = Array.from(known[0], (_, c) => moments(known.map((row) => row[c])));
  const standardised = (row: Float64Array): Float64Array =>
    row.map((value, c) => (value - each[c].mean) / each[c].deviation || 0);
  const covariance = new Float64Array(width * width).map((_, at) => (at % (width + 1) === 0 ? 1e-9 : 0));
  for (const row of known) addOuterProduct(covariance, standardised(row), 1 / known.length);
  const factor = factorize(covariance, width);
  return (units) =>
    meansOf(units, LONGEST_WINDOW)
      .map(standardised)
      .map((row) => {
        solveLower(factor, row);
        return dot(row, row);
      });
}

/** The AUC, the faulty rows found at the limit that 5% of the healthy ones exceed, and the healthy ones above 0.95. */
function figuresOf({ healthy, faults }: DetectionJob, detect: Detector): number[] {
  const usual = detect(healthy);
  const [limit] = quantiles(usual, [0.95]);
  const faulty = faults.map(({ units }) => detect(units));
  const above = (scores: number[], level: number): number =>
    mean(scores.map((score) => Number(score > level)));
  return [
    mean(faulty.map((scores) => areaUnderCurve(usual, scores))),
    mean(faulty.map((scores) => above(scores, limit))),
    above(usual, 0.95),
  ];
}

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { jobs: { type: "string" }, windows: { type: "string", default: "1,10,20" } },
});
if (positionals.length !== 1) throw new Error("Give the data folder: see docs/how-it-works/novelty.md.");

const results = new Map<string, number[][]>();
for (const job of detectionJobs(positionals[0])) {
  if (values.jobs?.split(",").some((start) => job.name.startsWith(start)) === false) continue;
  const add = (detector: string, figures: number[]): void => {
    const key = `${job.name} | ${detector}`;
    results.set(key, [...(results.get(key) ?? []), figures]);
  };
  for (const window of job.window ? [job.window] : values.windows.split(",").map(Number))
    add(window > 0 ? `window ${window}` : "table", figuresOf(job, await ours(job, window)));
  add("ten-row means", figuresOf(job, peer(job)).slice(0, 2));
}
printTable(
  "Faults in later data",
  ["job", "detector", "AUC", "found at a true 5%", "false alarms (5% stated)"],
  [...results].map(([key, runs]) => [
    ...key.split(" | "),
    ...[0, 1, 2].map((k) => (k < runs[0].length ? mean(runs.map((run) => run[k])).toFixed(3) : undefined)),
  ]),
);
