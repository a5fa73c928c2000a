import { InputError, option } from "../common/errors.js";
import type { Dataset } from "./dataset.js";

/** Each limit, and what it counts. docs/limits.md gives the reasons. */
const LIMITS = {
  delimitedBytes: [2_000_000_000, "bytes in a delimited text or .npy file"],
  textBytes: [500_000_000, "bytes in a .ts, .arff or .json file"],
  workbookBytes: [100_000_000, "bytes in an .xlsx file"],
  rowCharacters: [50_000_000, "characters in one row"],
  cells: [400_000_000, "cells"],
  rows: [30_000_000, "rows"],
  cases: [5_000_000, "cases"],
  windows: [5_000_000, "windows"],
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
