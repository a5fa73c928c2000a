// The two kinds of forecasting job. An index lists them, one row for each CSV file beside it.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Papa from "papaparse";
import type { Split } from "./scores.js";

export type Row = Record<string, string>;

export interface Job {
  name: string;
  horizon: number;
  /** For the peers and the scores. The library is not told it. */
  season: number;
  splits: Split[];
  /** The rows to train on. */
  training: Row[];
  /** What peers.py is sent. */
  forPeers: object;
}

/** Series as `unique_id,ds,y`, each tested on its last `horizon` rows. The index has `collection,horizon,season`. */
export interface Collection extends Job {
  ids: string[];
}

/**
 * One series with inputs known in advance, its time in the first column. The index has
 * `name,target,known,horizon,training_rows,stride,season`, with spaces between the names in `known`.
 */
export interface Rolling extends Job {
  rows: Row[];
  target: string;
  known: string[];
}

export function readRows(path: string): Row[] {
  return Papa.parse<Row>(readFileSync(path, "utf8"), { header: true, skipEmptyLines: true }).data;
}

export function collectionOf(name: string, rows: Row[], horizon: number, season: number): Collection {
  const byId = new Map<string, Row[]>(rows.map((row) => [row.unique_id, []]));
  for (const row of rows) byId.get(row.unique_id)?.push(row);
  const splits = [...byId.values()].map((own) => {
    const values = own.map(({ y }) => Number(y));
    return { past: values.slice(0, -horizon), future: values.slice(-horizon) };
  });
  return {
    name,
    horizon,
    season,
    splits,
    ids: [...byId.keys()],
    training: [...byId.values()].flatMap((own) => own.slice(0, -horizon)),
    forPeers: { series: splits.map(({ past }) => past), horizon, season },
  };
}

export function readCollection(index: string, { collection, horizon, season }: Row): Collection {
  const rows = readRows(join(dirname(index), `${collection}.csv`));
  return collectionOf(collection, rows, Number(horizon), Number(season));
}

export function readRolling(index: string, entry: Row): Rolling {
  const { name, target } = entry;
  const [horizon, season, trainingRows, stride] = ["horizon", "season", "training_rows", "stride"].map(
    (key) => Number(entry[key]),
  );
  const rows = readRows(join(dirname(index), `${name}.csv`));
  const column = (key: string): number[] => rows.map((row) => Number(row[key]));
  const [values, known] = [column(target), entry.known.split(" ")];
  const count = Math.floor((rows.length - horizon - trainingRows) / stride) + 1;
  const origins = Array.from({ length: count }, (_, k) => trainingRows + k * stride);
  return {
    name,
    horizon,
    season,
    rows,
    target,
    known,
    splits: origins.map((at) => ({ past: values.slice(0, at), future: values.slice(at, at + horizon) })),
    training: rows.slice(0, trainingRows),
    forPeers: {
      values,
      times: rows.map((row) => Object.values(row)[0]),
      known: Object.fromEntries(known.map((key) => [key, column(key)])),
      trainingRows,
      origins,
      horizon,
      season,
    },
  };
}
