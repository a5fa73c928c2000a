// The order in which a detector meets a dataset's cases.
import type { Dataset } from "../../data/dataset.js";
import { type Time, timeInWords, timeOf } from "../../data/windows/times.js";

/** Each case's unit, where there are named ones. Ids that never repeat name cases, and not units. */
export function unitsOf({ windows, ids, groups, size }: Dataset): string[] | undefined {
  return ids && (windows || new Set(ids.values).size < size) ? ids.values : windows ? undefined : groups;
}

/** A window's time, or else the case's number from 1. */
export function whenOf({ windows }: Dataset, index: number): Time {
  return windows ? timeOf(windows, index) : index + 1;
}

/** The same as the data spells it. */
export function whenInWords({ windows }: Dataset, index: number): string {
  return windows ? `${timeInWords(timeOf(windows, index), windows, index)}` : `case ${index + 1}`;
}
