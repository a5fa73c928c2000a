// The order in which a detector meets a dataset's cases.
import type { Dataset } from "../../data/dataset.js";
import { type Time, timeInWords, timeOf } from "../../data/windows/times.js";

/** Each case's unit, where there are named ones. Ids that never repeat name cases, and not units. */
export function unitsOf({ windows, ids, groups, size }: Dataset): string[] | undefined {
  if (windows) return ids?.values;
  return ids && new Set(ids.values).size < size ? ids.values : groups;
}

/** A window's time, or else the case's number from 1. */
export function whenOf({ windows }: Dataset, index: number): Time {
  return windows ? timeOf(windows, index) : index + 1;
}

/** The same as the data spells it, with the case's id if that is not its unit. */
export function whenInWords({ windows, ids }: Dataset, index: number, unit?: string): string {
  if (windows) return `${timeInWords(timeOf(windows, index), windows, index)}`;
  const id = ids?.values[index];
  return `case ${index + 1}${id && id !== unit ? ` (${id})` : ""}`;
}
