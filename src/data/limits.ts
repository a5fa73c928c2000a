import { InputError, option } from "../common/errors.js";
import type { Dataset } from "./dataset.js";

/** Each limit, and what it counts. docs/limits.md gives the reasons. */
const LIMITS = {
  delimitedBytes: [2_000_000_000, "bytes in a delimited text, .npy, Parquet or WAV file"],
  textBytes: [500_000_000, "bytes in a .ts, .arff or .json file"],
  workbookBytes: [100_000_000, "bytes in an .xlsx file"],
  rowCharacters: [50_000_000, "characters in one row"],
  cells: [400_000_000, "cells"],
  rows: [30_000_000, "rows"],
  cases: [5_000_000, "cases"],
  windows: [5_000_000, "windows"],
  padding: [50_000_000, "rows by which its units fall short of a window"],
  channels: [2_000, "channels"],
  columns: [100_000, "plain columns"],
  length: [1_000_000, "readings in one curve"],
  classes: [1_000, "classes"],
} as const;

export type Limit = keyof typeof LIMITS;

export function limitOf(limit: Limit): number {
  return LIMITS[limit][0];
}

/** Refuses a `count` past the limit. `owner` is what holds that many, as the subject of a sentence. */
export function checkLimit(limit: Limit, count: number, owner: string): void {
  const [most, counted] = LIMITS[limit];
  if (count > most) {
    const remedy = limit === "windows" ? `; give a longer ${option("step")}` : "";
    throw new InputError(`${owner} is past the limit of ${most.toLocaleString("en")} ${counted}${remedy}.`);
  }
}

/** A packed file may unpack to this many bytes, and this many more for each of its own. */
const UNPACKED = { bytes: 32_000_000, ratio: 50 };
/** A table may have this many cells, and this many more for each that its file spells out. */
const SPARSE = { cells: 10_000_000, ratio: 50 };

/** Refuses a file that unpacks to far more than real data does. */
export function checkUnpacked(unpacked: number, packed: number, owner: string, remedy: string): void {
  if (unpacked <= UNPACKED.bytes + UNPACKED.ratio * packed) return;
  throw new InputError(
    `${owner} is past the limit of unpacking to ${UNPACKED.ratio} times its size. ${remedy}`,
  );
}

/** Refuses a table that is both large and nearly empty, since an absent cell takes as much memory as any. */
export function checkSparse(rows: number, columns: number, given: number, owner: string): void {
  checkLimit("rows", rows, owner);
  checkLimit("cells", rows * columns, owner);
  if (rows * columns <= SPARSE.cells + SPARSE.ratio * given) return;
  const [height, width, values] = [rows, columns, given].map((count) => count.toLocaleString("en"));
  throw new InputError(
    `${owner} is past the limit of ${SPARSE.ratio} cells for each value: ` +
      `it has ${height} rows and ${width} columns, but only ${values} values.`,
  );
}

export function checkLimits(dataset: Dataset): Dataset {
  const { size, channels, columns, target, source } = dataset;
  const owner = source?.name ?? "The data";
  checkLimit("cases", size, owner);
  checkLimit("channels", channels.length, owner);
  checkLimit("columns", columns.length, owner);
  for (const channel of target?.kind === "curve" ? [...channels, target.channel] : channels) {
    for (const length of channel.length) checkLimit("length", length, owner);
  }
  return dataset;
}
