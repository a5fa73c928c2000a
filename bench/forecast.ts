// Forecasts beside seasonal naive, LightGBM and statsforecast. Times are CPU time on one thread, without reading.
// Usage: npx tsx bench/forecast.ts [chaos] [chance] [scaling] [FOLDER or INDEX…] [options]
//   A folder's index is its index.csv or peers.csv; forecast/jobs.ts describes both kinds of index.
//   --methods LIST   some of curveswarm,lightgbm,theta,ets; `--methods curveswarm` needs no Python
//   --only LIST      some of the index's rows
//   --limit SECONDS  leaves statsforecast out of a collection that would take it longer
//   --seed N
//   --out FILE       writes every score as CSV
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import Papa from "papaparse";
import { mean } from "../dist/math/statistics.js";
import { type Job, readCollection, readRolling, readRows } from "./forecast/jobs.js";
import { forecastCollection, forecastRolling } from "./forecast/library.js";
import {
  collectionScores,
  geometricMean,
  type Run,
  rollingScores,
  type Scores,
  seasonalNaive,
} from "./forecast/scores.js";
import { chance, chaos, scaling } from "./forecast/simulated.js";
import { runPython } from "./support/peers.js";
import { printTable } from "./support/table.js";

const SIMULATED: Record<string, () => Promise<void>> = { chaos, chance, scaling };
const PEERS: Record<string, string> = { lightgbm: "LightGBM", theta: "AutoTheta", ets: "AutoETS" };
const NAMES: Record<string, string> = { snaive: "seasonal naive", curveswarm: "curveswarm", ...PEERS };
const PYTHON = {
  variable: "FORECAST_PYTHON",
  modules: ["lightgbm", "statsforecast"],
  script: "forecast/peers.py",
};

/** A printed table: a score, the method that it is divided by, and how its last row sums it up. */
interface Measure {
  key: string;
  title: string;
  over?: string;
  summary: keyof typeof SUMMARIES;
}

const SUMMARIES = {
  "geometric mean": geometricMean,
  mean,
  total: (values: number[]): number => values.reduce((sum, value) => sum + value),
};
const COVERAGE: Measure = { key: "coverage", title: "Coverage of 90% intervals", summary: "mean" };
const SECONDS: Measure = { key: "seconds", title: "CPU seconds to fit and forecast", summary: "total" };

interface Kind<Own extends Job> {
  read(index: string, entry: Record<string, string>): Own;
  forecast(job: Own, seed: number): Promise<Run>;
  score(job: Own, run: Run): Scores;
  peers: string[];
  measures: Measure[];
}

const COLLECTIONS = {
  read: readCollection,
  forecast: forecastCollection,
  score: ({ splits, season }: Job, run: Run): Scores => collectionScores(splits, season, run),
  peers: Object.keys(PEERS),
  measures: [
    { key: "mase", title: "MASE of the median", over: "snaive", summary: "geometric mean" },
    { key: "rmsse", title: "RMSSE of the prediction", summary: "geometric mean" },
    { key: "msis90", title: "MSIS of 90% intervals", summary: "geometric mean" },
    COVERAGE,
    { key: "smallest", title: "Coverage in the smallest quarter of series", summary: "mean" },
    { key: "largest", title: "Coverage in the largest quarter of series", summary: "mean" },
    SECONDS,
  ] satisfies Measure[],
};

const ROLLING = {
  read: readRolling,
  forecast: forecastRolling,
  score: ({ splits }: Job, run: Run): Scores => rollingScores(splits, run),
  peers: ["lightgbm"],
  measures: [
    { key: "mae", title: "MAE of the median, from rolling origins", summary: "geometric mean" },
    { key: "mape", title: "MAPE of the median, in percent", summary: "geometric mean" },
    COVERAGE,
    SECONDS,
  ] satisfies Measure[],
};

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    methods: { type: "string", default: Object.keys(NAMES).join() },
    only: { type: "string" },
    limit: { type: "string", default: "600" },
    seed: { type: "string", default: "1" },
    out: { type: "string" },
  },
});

/** Each method's scores on each job. */
type Results = Map<string, (Scores | undefined)[]>;

async function resultsOf<Own extends Job>(kind: Kind<Own>, jobs: Own[]): Promise<Results> {
  const wanted = flags.methods.split(",");
  const results: Results = new Map();
  const add = (method: string, runs: (Run | null)[]): unknown =>
    results.set(
      method,
      runs.map((run, k) => (run ? kind.score(jobs[k], run) : undefined)),
    );
  add(
    "snaive",
    jobs.map(({ splits, season }) => seasonalNaive(splits, season)),
  );
  if (wanted.includes("curveswarm")) {
    const runs: Run[] = [];
    for (const job of jobs) runs.push(await kind.forecast(job, Number(flags.seed)));
    add("curveswarm", runs);
  }
  for (const method of kind.peers.filter((peer) => wanted.includes(peer))) {
    const request = {
      peer: PEERS[method],
      limit: Number(flags.limit),
      jobs: jobs.map((job) => job.forPeers),
    };
    const runs = runPython<(Run | null)[]>(PYTHON, request);
    if (runs) add(method, runs);
  }
  return results;
}

function print({ key, title, over, summary }: Measure, jobs: Job[], results: Results): void {
  const divisor = (k: number): number => (over && results.get(over)?.[k]?.[key]) || 1;
  const columns = [...results]
    .filter(([method, scores]) => method !== over && scores.some((own) => own?.[key]))
    .map(([method, scores]) => {
      const cells = scores.map((own, k) => own?.[key] && own[key] / divisor(k));
      const whole = cells.every((cell) => cell !== undefined);
      return { method, cells: [...cells, whole ? SUMMARIES[summary](cells) : undefined] };
    });
  if (columns.length === 0) return;
  printTable(
    over ? `${title} ÷ ${NAMES[over]}'s` : title,
    ["", ...columns.map(({ method }) => NAMES[method])],
    [...jobs.map(({ name }) => name), summary].map((name, k) => [
      name,
      ...columns.map(({ cells }) => cells[k]),
    ]),
  );
}

async function compare<Own extends Job>(kind: Kind<Own>, index: string): Promise<void> {
  const entries = readRows(index).filter(
    (row) => flags.only?.split(",").includes(Object.values(row)[0]) ?? true,
  );
  const jobs = entries.map((entry) => kind.read(index, entry));
  const results = await resultsOf(kind, jobs);
  for (const measure of kind.measures) print(measure, jobs, results);
  if (!flags.out) return;
  const columns = kind.measures.flatMap(({ key }) =>
    [...results]
      .filter(([, scores]) => scores.some((own) => own?.[key]))
      .map(([method, scores]) => ({ name: `${key}_${method}`, cells: scores.map((own) => own?.[key]) })),
  );
  const rows = entries.map((entry, k) => ({
    ...entry,
    ...Object.fromEntries(columns.map(({ name, cells }) => [name, cells[k]?.toPrecision(5)])),
  }));
  writeFileSync(flags.out, `${Papa.unparse(rows, { newline: "\n" })}\n`);
}

for (const asked of positionals.length > 0 ? positionals : Object.keys(SIMULATED)) {
  if (asked in SIMULATED) await SIMULATED[asked]();
  else {
    const index = ["index.csv", "peers.csv"].map((name) => join(asked, name)).find(existsSync) ?? asked;
    await ("known" in readRows(index)[0] ? compare(ROLLING, index) : compare(COLLECTIONS, index));
  }
}
