// Without a header or a target, a file's rows may be curves, or the successive readings of several sensors.
import { SHORTEST_CURVE } from "../../data/channels.js";
import { range, spreadCases } from "../../math/matrix.js";
import { median } from "../../math/statistics.js";
import { type Field, numberAt } from "../table/field.js";
import type { Table } from "../table/table.js";

/** Up to this many numbered columns may well be sensors. */
export const MOST_SENSORS = 64;
const SAMPLED_ROWS = 500;
const SAMPLED_COLUMNS = 100;
/** More columns than this, in unrelated rows, are snippets of a signal however rough. */
const MOST_ROUGH_SENSORS = 256;

/** A curve is smooth along its row once each column is standardised, and a recording down its columns. */
export function holdsCurves(table: Table, fields: Field[]): boolean {
  if (fields.length < SHORTEST_CURVE) return false;
  const size = Math.min(table.size, SAMPLED_ROWS);
  const columns = fields.map((field) =>
    standardised(Array.from(range(0, size), (row) => numberAt(field, row))),
  );
  const usual = (lists: number[][]): number =>
    median(lists.map(roughness).filter((ratio) => !Number.isNaN(ratio))) ?? 2;
  const across = usual(Array.from(range(0, size), (row) => columns.map((values) => values[row])));
  const down = usual(Array.from(spreadCases(columns.length, SAMPLED_COLUMNS), (c) => columns[c]));
  if (fields.length <= MOST_SENSORS) return across < 1 && down > 1;
  return across < 1 || (fields.length > MOST_ROUGH_SENSORS && down > 1);
}

function standardised(values: number[]): number[] {
  const present = values.filter((value) => !Number.isNaN(value));
  const mean = present.reduce((a, b) => a + b, 0) / present.length;
  const deviation = Math.sqrt(present.reduce((sum, value) => sum + (value - mean) ** 2, 0) / present.length);
  return values.map((value) => (value - mean) / deviation);
}

/** Von Neumann's ratio: the mean squared step over the variance. It is 2 for independent values, and near 0 for smooth ones. */
function roughness(values: number[]): number {
  const present = standardised(values).filter(Number.isFinite);
  const steps = present.slice(1).map((value, k) => (value - present[k]) ** 2);
  return steps.reduce((a, b) => a + b, 0) / steps.length;
}
