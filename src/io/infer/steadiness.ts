import { InputError } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import { type Field, keyAt, labelAt } from "../table/field.js";
import type { Table } from "../table/table.js";
import type { Partition } from "./timeline.js";

/** How a column behaves within the rows of each id. */
export interface Steadiness {
  /** Per id: its first row that has a value, or -1. */
  rows: Int32Array;
  /** How many ids have more than one value, and the first row that shows it. */
  changing: number;
  firstChange: number;
}

export function steadinessOf(field: Field, { of, firstRows }: Partition): Steadiness {
  const found = { rows: new Int32Array(firstRows.length).fill(-1), changing: 0, firstChange: -1 };
  const changed = new Uint8Array(firstRows.length);
  for (let row = 0; row < of.length; row++) {
    const i = of[row];
    const key = changed[i] ? null : keyAt(field, row);
    if (key === null) continue;
    if (found.rows[i] < 0) found.rows[i] = row;
    else if (key !== keyAt(field, found.rows[i])) {
      changed[i] = 1;
      if (found.changing++ === 0) found.firstChange = row;
    }
  }
  return found;
}

/** Names the first id whose rows disagree on the target `field`. */
export function twoTargetsError(
  table: Table,
  ids: Field[],
  field: Field,
  cases: Partition,
  remedy: string,
): InputError {
  const { firstChange, rows } = steadinessOf(field, cases);
  const first = rows[cases.of[firstChange]];
  const id = ids.map((one) => labelAt(one, first)).join("/");
  const told = (row: number): string => `${quote(`${labelAt(field, row)}`)} (${table.placeOf(row)})`;
  return new InputError(
    `${table.name}: the id ${quote(id)} has two values of ${quote(field.name)}, ${told(first)} and ` +
      `${told(firstChange)}. ${remedy}`,
  );
}
