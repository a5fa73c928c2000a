import { type Field, keyAt, numberAt } from "./field.js";
import type { Table } from "./table.js";

/** Which of several sets each row belongs to. Sets are numbered as they first appear. */
export interface Partition {
  of: Int32Array;
  /** The first row of each set. */
  firstRows: Int32Array;
}

/** A value that is equal for two rows exactly when they agree in all `fields`. */
export function keyOfRow(fields: Field[], row: number): string | number | null {
  return fields.length === 1 ? keyAt(fields[0], row) : fields.map((field) => keyAt(field, row)).join("\0");
}

/** Puts the first `size` rows that agree in all `fields` together. */
export function partition(table: Table, fields: Field[], size = table.size): Partition {
  if (fields.length > 1) return fields.map((field) => partition(table, [field], size)).reduce(intersect);
  const of = new Int32Array(size);
  const sets = new Map<unknown, number>();
  const firstRows: number[] = [];
  const only = fields.length === 1 ? fields[0] : undefined;
  const codes = only?.codes;
  // Looking a key up is slow, so it is done once for each text's code or small whole number, and once
  // for a stretch of equal keys. Slot 0 stands for any other key.
  const setOfSlot = new Int32Array(1 + (codes ? only.texts.length : only ? size : 0)).fill(-1);
  let previous: unknown;
  for (let row = 0; row < size; row++) {
    const number = codes ? codes[row] : only ? numberAt(only, row) : 0;
    const slot = number >>> 0 === number && number < setOfSlot.length ? number : 0;
    if (slot > 0 && setOfSlot[slot] >= 0) {
      of[row] = setOfSlot[slot];
      previous = undefined;
      continue;
    }
    const key = keyOfRow(fields, row);
    let set = key === previous ? of[row - 1] : sets.get(key);
    if (set === undefined) {
      set = firstRows.push(row) - 1;
      sets.set(key, set);
    }
    of[row] = setOfSlot[slot] = set;
    previous = key;
  }
  return { of, firstRows: Int32Array.from(firstRows) };
}

/** The sets of rows that are together in both partitions. */
function intersect(a: Partition, b: Partition): Partition {
  const sets = new Map<number, number>();
  const firstRows: number[] = [];
  const of = a.of.map((set, row) => {
    const key = set * b.firstRows.length + b.of[row];
    if (!sets.has(key)) sets.set(key, firstRows.push(row) - 1);
    return sets.get(key) as number;
  });
  return { of, firstRows: Int32Array.from(firstRows) };
}

/** The rows of each set, side by side: set i has `rows` from `starts[i]` up to `starts[i + 1]`. */
export function gatherRows(
  { of: setOf, firstRows: { length: count } }: Partition,
  among?: Int32Array,
): { rows: Int32Array; starts: Int32Array } {
  const rows = new Int32Array(among?.length ?? setOf.length);
  const starts = new Int32Array(count + 1);
  for (let k = 0; k < rows.length; k++) starts[setOf[among ? among[k] : k] + 1]++;
  for (let i = 0; i < count; i++) starts[i + 1] += starts[i];
  const next = starts.slice();
  for (let k = 0; k < rows.length; k++) {
    const row = among ? among[k] : k;
    rows[next[setOf[row]]++] = row;
  }
  return { rows, starts };
}

/** Whether a column is constant within each set of rows. */
export interface Variation {
  /** Per set: its first row that has a value, or -1. */
  rows: Int32Array;
  /** How many sets have more than one value, and the first row that shows it. */
  changing: number;
  firstChange: number;
}

export function variationOf(field: Field, { of, firstRows }: Partition): Variation {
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
