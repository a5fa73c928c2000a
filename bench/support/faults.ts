// Healthy and faulty recordings for bench/detection.ts. docs/how-it-works/novelty.md describes the files.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { Random } from "../../dist/common/random.js";
import { spreadCases } from "../../dist/math/matrix.js";
import { moments } from "../../dist/math/statistics.js";

/** One machine's readings, a channel at a time. */
export type Unit = Record<string, number[]>;

export interface DetectionJob {
  name: string;
  training: Unit[];
  /** Later data, or other machines. */
  healthy: Unit[];
  /** Each fault lasts throughout its units. */
  faults: { kind: string; units: Unit[] }[];
  /** Present where the job has a window of its own, and its windows lie side by side. */
  window?: number;
}

const SERIES = ["openair", "nyc_weather", "lap", "climhyd", "vic_elec"];
const MOST_LATER_ROWS = 1200;
const FAULTY_CHANNELS = 4;

/** Each makes one channel faulty, given its standard deviation in training. */
const INJECTED: Record<string, (values: number[], deviation: number, random: Random) => number[]> = {
  bias: (values, deviation) => values.map((value) => value + deviation),
  drift: (values, deviation) => values.map((value, k) => value - (3 * deviation * (k % 100)) / 100),
  stuck: (values) => values.map((_, k) => values[k - (k % 50)]),
  noise: (values, deviation, random) => values.map((value) => value + 0.7 * deviation * random.normal()),
  unrelated: (values) => values.map((_, k) => values[(k + Math.floor(0.37 * values.length)) % values.length]),
};

function readUnit(path: string): Unit {
  const [names, ...rows] = Papa.parse<string[]>(readFileSync(path, "utf8"), { skipEmptyLines: true }).data;
  const columns = names.map((name, c) => [name, rows.map((row) => (row[c] ? Number(row[c]) : Number.NaN))]);
  return Object.fromEntries(columns.filter(([name]) => name !== "time" && name !== "fault"));
}

function rowsOf(unit: Unit, start: number, end?: number): Unit {
  return Object.fromEntries(Object.entries(unit).map(([name, values]) => [name, values.slice(start, end)]));
}

export function lengthOf(unit: Unit): number {
  return Object.values(unit)[0].length;
}

function injected(name: string, training: Unit[], healthy: Unit[]): DetectionJob {
  const random = new Random(1);
  const names = Object.keys(training[0]);
  const faults = Array.from(spreadCases(names.length, FAULTY_CHANNELS), (c) => names[c]).flatMap(
    (channel) => {
      const { deviation } = moments(training.flatMap((unit) => unit[channel]));
      return Object.entries(INJECTED).map(([kind, inject]) => ({
        kind,
        units: healthy.map((unit) => ({ ...unit, [channel]: inject(unit[channel], deviation, random) })),
      }));
    },
  );
  return { name: `${name}, injected`, training, healthy, faults };
}

/** The first 70 cycles of an engine are healthy. From 90 to 40 cycles before it fails, its wear begins to show. */
function engineJobs(path: string): DetectionJob[] {
  const { unit, cycle, rul, ...sensors } = readUnit(path);
  const engines = [...new Set(unit)].map((id) => rowsOf(sensors, unit.indexOf(id), unit.lastIndexOf(id) + 1));
  const [training, healthy] = [engines.slice(0, 30), engines.slice(30, 55)].map((some) =>
    some.map((engine) => rowsOf(engine, 0, 70)),
  );
  const worn = engines.slice(30, 55).map((engine) => rowsOf(engine, -90 - 19, -40));
  return [
    { name: "fd001, wear", training, healthy, faults: [{ kind: "real", units: worn }] },
    injected("fd001", training, healthy),
  ];
}

/** Each state of the bearing in turn is learned at one load, and told from the other states at another. */
function bearingJobs(folder: string): DetectionJob[] {
  const [known, later] = ["cwru_load0", "cwru_load3"].map((load) =>
    readdirSync(join(folder, load)).map((state) =>
      readUnit(join(folder, load, state, readdirSync(join(folder, load, state))[0])),
    ),
  );
  return known.map((unit, k) => ({
    name: "cwru, other load",
    training: [unit],
    healthy: [later[k]],
    faults: [{ kind: "real", units: later.filter((_, other) => other !== k) }],
    window: 512,
  }));
}

export function detectionJobs(folder: string): DetectionJob[] {
  const read = (name: string): Unit => readUnit(join(folder, `${name}.csv`));
  const [training, healthy] = [[read("tep_train")], [read("tep_test_00")]];
  // The faults begin after row 160. The 19 rows before are there to fill the first windows.
  const faults = ["04", "05", "10", "16", "19"].map((run) => ({
    kind: "real",
    units: [rowsOf(read(`tep_test_${run}`), 160 - 19)],
  }));
  return [
    { name: "tep, five faults", training, healthy, faults },
    injected("tep", training, healthy),
    ...engineJobs(join(folder, "fd001_train.csv")),
    ...SERIES.filter((name) => existsSync(join(folder, `${name}.csv`))).map((name) => {
      const unit = read(name);
      const split = Math.max(Math.floor(0.6 * lengthOf(unit)), lengthOf(unit) - MOST_LATER_ROWS);
      return injected(name, [rowsOf(unit, 0, split)], [rowsOf(unit, split)]);
    }),
    ...bearingJobs(folder),
  ];
}
