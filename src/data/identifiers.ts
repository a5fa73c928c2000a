import type { Column } from "./dataset.js";
import { namesCase, namesId } from "./vocabulary.js";

/** With fewer cases than this, a column's values may all differ by chance. */
const FEWEST_TO_JUDGE = 6;

/**
 * Whether a column names or numbers the cases. Such a column tells a model the class whenever the
 * file is sorted by class, and nothing about new cases. `first` says that it leads its table.
 */
export function identifiesCases(column: Column, first: boolean): boolean {
  if (column.kind === "number" && column.values.some((value) => value % 1 > 0)) return false;
  if (namesId(column.name)) return true;
  const size = column.values.length;
  if (size < FEWEST_TO_JUDGE) return false;
  if (column.kind === "number") return countsRows(column.values, first || namesCase(column.name));
  const present = column.values.filter((value) => value !== null);
  return present.length > size / 2 && new Set(present).size > 0.9 * present.length;
}

/** Consecutive numbers in any order. Where an id is expected, also a count from which rows were removed. */
function countsRows(values: Float64Array, expected: boolean): boolean {
  let [least, most, ascending] = [values[0], values[0], true];
  for (let i = 1; i < values.length; i++) {
    least = Math.min(least, values[i]);
    most = Math.max(most, values[i]);
    ascending &&= values[i] > values[i - 1];
  }
  const span = most - least + 1;
  if (span === values.length) return ascending || new Set(values).size === span;
  return expected && ascending && values.some((value, i) => value - values[i - 1] === 1);
}
