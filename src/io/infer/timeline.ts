import { InputError } from "../../common/errors.js";
import { counted, quote } from "../../common/text.js";
import { elapsed, startsWith, unpaddedLength } from "../../data/channels.js";
import type { Channel } from "../../data/dataset.js";
import { type Field, keyAt, numberAt } from "../table/field.js";
import type { Table } from "../table/table.js";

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

/** The rows of each set, side by side: set i has `rows` from `starts[i]` up to `starts[i + 1]`. */
export function gatherRows(
  setOf: Int32Array,
  count: number,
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

interface RowTimes {
  values: Float64Array;
  /** What each case's times count from, if not from zero. */
  origins?: Float64Array;
  axis: Pick<Channel, "clock" | "positional">;
}

/** More rows than this fraction that contradict another at the same time mean that the id is wrong. */
const MOST_CONFLICTS = 0.05;

/** A long file's rows in order of case and time, from which each column can be read as a channel. */
export class RowOrder {
  readonly #rows: Int32Array;
  /** Per ordered row: 1 if it has the case and time of the row before. */
  readonly #repeats: Uint8Array;
  /** The file already has its rows so, and its columns can serve as they are. */
  readonly #inFileOrder: boolean;
  readonly #spans: Pick<Channel, "times" | "valueStart" | "timeStart" | "length" | "clock" | "positional">;

  /** `among` picks rows, where not all belong. */
  constructor(
    readonly table: Table,
    cases: Partition,
    { values: timeOf, origins, axis }: RowTimes,
    among?: Int32Array,
  ) {
    const size = cases.firstRows.length;
    const { rows, starts } = gatherRows(cases.of, size, among);
    const [valueStart, timeStart, length] = [0, 1, 2].map(() => new Uint32Array(size));
    const times = new Float64Array(rows.length);
    this.#rows = rows;
    this.#repeats = new Uint8Array(rows.length);
    let end = 0;
    for (let i = 0; i < size; i++) {
      const own = rows.subarray(starts[i], starts[i + 1]);
      if (own.some((row, k) => k > 0 && timeOf[row] < timeOf[own[k - 1]]))
        own.sort((a, b) => timeOf[a] - timeOf[b]);
      let count = 0;
      for (let k = 0; k < own.length; k++) {
        const time = origins ? elapsed(timeOf[own[k]], origins[i]) : timeOf[own[k]];
        if (count > 0 && time <= times[end + count - 1]) this.#repeats[starts[i] + k] = 1;
        else times[end + count++] = time;
      }
      length[i] = count;
      valueStart[i] = i > 0 ? valueStart[i - 1] + length[i - 1] : 0;
      const shares =
        i > 0 && startsWith(times.subarray(timeStart[i - 1], end), times.subarray(end, end + count));
      timeStart[i] = shares ? timeStart[i - 1] : end;
      if (!shares) end += count;
    }
    this.#inFileOrder = !among && !this.#repeats.includes(1) && rows.every((row, k) => row === k);
    this.#spans = {
      ...axis,
      times: end < times.length / 2 ? times.slice(0, end) : times.subarray(0, end),
      valueStart,
      timeStart,
      length,
    };
  }

  /** A column's readings. Rows at one time are averaged, if there are only a few. */
  channel(field: Field, name = field.name): Channel {
    const { table } = this;
    const rows = this.#rows;
    if (this.#inFileOrder) return { name, values: table.numbers(field), ...this.#spans };
    const values = new Float64Array(rows.length);
    let [last, readings, conflicts, firstConflict] = [-1, 0, 0, 0];
    for (let k = 0; k < rows.length; k++) {
      const value = numberAt(field, rows[k]);
      if (!this.#repeats[k]) last++;
      if (!this.#repeats[k] || Number.isNaN(values[last])) {
        values[last] = value;
        readings = 1;
      } else if (!Number.isNaN(value)) {
        if (value !== values[last] && conflicts++ === 0) firstConflict = k;
        values[last] += (value - values[last]) / ++readings;
      }
    }
    if (conflicts > 0) this.#reportConflicts(name, conflicts, firstConflict);
    return { name, values, ...this.#spans };
  }

  /** A column's labels as numbers, from `codeOf` each row. Of rows at one time, the last counts. */
  coded(name: string, codeOf: (row: number) => number): Channel {
    const values = new Float64Array(this.#rows.length);
    let last = -1;
    this.#rows.forEach((row, k) => {
      if (!this.#repeats[k]) last++;
      values[last] = codeOf(row);
    });
    return { name, values, ...this.#spans };
  }

  #reportConflicts(name: string, conflicts: number, first: number): void {
    const { table } = this;
    const places = `${table.placeOf(this.#rows[first - 1])} and ${table.placeOf(this.#rows[first])}`;
    if (conflicts > MOST_CONFLICTS * this.#rows.length) {
      throw new InputError(
        `${table.name}, ${places}: ${quote(name)} has two readings for one case at the same time. Name the ` +
          "columns that tell cases apart with --id, the channel's with --channel, or give --layout table.",
      );
    }
    if (table.notes.length < 5) {
      table.notes.push(
        `Averaged ${quote(name)} over rows that repeat a time (${counted(conflicts, "row")}; see ${places}).`,
      );
    }
  }
}

/** The channel without the gaps that end its cases, so that a case with no readings is empty. */
export function unpadded(channel: Channel): Channel {
  return {
    ...channel,
    length: channel.length.map((count, i) => unpaddedLength(channel.values, channel.valueStart[i], count)),
  };
}
