import type { Column } from "../data/dataset.js";
import { namesCase, namesId, namesKindOfThing, namesMeasure, namesRowNumber } from "./vocabulary.js";

/** With fewer cases than this, a column's values may all differ by chance. */
const FEWEST_TO_JUDGE = 6;

/**
 * Whether a column names or numbers the cases. Such a column tells a model the class whenever the
 * file is sorted by class, and nothing about new cases. `first` says that it leads its table.
 */
export function identifiesCases(column: Column, first: boolean): boolean {
  const { name, values } = column;
  const size = values.length;
  if (column.kind === "number" && column.values.some((value) => Math.floor(value) < value)) return false;
  const distinct = (): number => new Set<unknown>(values).size;
  if (namesKindOfThing(name)) return distinct() >= Math.min(FEWEST_TO_JUDGE, size / 4);
  if (namesId(name)) return true;
  if (namesRowNumber(name)) return distinct() === size;
  if (size < FEWEST_TO_JUDGE) return false;
  if (column.kind === "number")
    return !namesMeasure(name) && countsRows(column.values, first || namesCase(name));
  const present = column.values.filter((value) => value !== null);
  return present.length > size / 2 && new Set(present).size > 0.9 * present.length;
}

/** A count from 0 or 1, in any order. Where an id is expected, also one from anywhere, or with rows removed. */
function countsRows(values: Float64Array, expected: boolean): boolean {
  let [least, most, ascending] = [values[0], values[0], true];
  for (let i = 1; i < values.length; i++) {
    least = Math.min(least, values[i]);
    most = Math.max(most, values[i]);
    ascending &&= values[i] > values[i - 1];
  }
  if (!expected && least !== 0 && least !== 1) return false;
  if (most - least + 1 === values.length) return ascending || new Set(values).size === values.length;
  return expected && ascending && values.some((value, i) => value - values[i - 1] === 1);
}
