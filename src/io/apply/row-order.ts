import { InputError, option } from "../../common/errors.js";
import { counted, quote } from "../../common/text.js";
import { elapsed, startsWith } from "../../data/channels.js";
import type { Channel } from "../../data/dataset.js";
import type { TablePlan } from "../plan.js";
import { type Field, labelAt, numberAt } from "../table/field.js";
import { gatherRows } from "../table/partition.js";
import type { Table } from "../table/table.js";
import type { LongTable } from "./long-table.js";

/** If more than this fraction of rows contradict another at the same time, the id is wrong. */
const MOST_CONFLICTS = 0.05;

/** A long file's rows in order of case and time, from which each column can be read as a channel. */
export class RowOrder {
  readonly #table: Table;
  readonly #timeFields: Field[];
  readonly #rows: Int32Array;
  /** Per ordered row: 1 if it has the case and time of the row before. */
  readonly #repeats: Uint8Array;
  /** The file already has its rows so, and its columns can serve as they are. */
  readonly #inFileOrder: boolean;
  readonly #spans: Pick<Channel, "times" | "valueStart" | "timeStart" | "length" | "clock" | "positional">;

  /** `among` picks rows, where not all belong. */
  constructor(long: LongTable, timeOrigin: TablePlan["timeOrigin"], among?: Int32Array) {
    const { values: timeOf, clock, positional } = long.times;
    const { size } = long;
    const origins = timeOrigin === "case" ? long.starts : undefined;
    const { rows, starts } = gatherRows(long.cases, among);
    const [valueStart, timeStart, length] = [0, 1, 2].map(() => new Uint32Array(size));
    const times = new Float64Array(rows.length);
    this.#table = long.table;
    this.#timeFields = long.timeFields;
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
      clock,
      positional,
      times: end < times.length / 2 ? times.slice(0, end) : times.subarray(0, end),
      valueStart,
      timeStart,
      length,
    };
  }

  /** A column's readings. Rows at one time are combined as `combine` says, or else averaged if they are few. */
  channel(field: Field, name: string, combine?: "sum" | "mean"): Channel {
    const rows = this.#rows;
    if (this.#inFileOrder) return { name, values: this.#table.numbers(field), ...this.#spans };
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
        values[last] += combine === "sum" ? value : (value - values[last]) / ++readings;
      }
    }
    if (conflicts > 0 && !combine) this.#reportConflicts(name, conflicts, firstConflict);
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
    const table = this.#table;
    const places = `${table.placeOf(this.#rows[first - 1])} and ${table.placeOf(this.#rows[first])}`;
    if (conflicts > MOST_CONFLICTS * this.#rows.length) {
      const time = this.#timeFields.map((field) => labelAt(field, this.#rows[first])).join(" ");
      throw new InputError(
        `${table.name}, ${places}: ${quote(name)} has two readings for one case at the same time, ${quote(time)}, ` +
          `and ${counted(conflicts, "row")} in all repeat a time. Give ${option("sum")} to add such rows up. Or name the ` +
          `columns that tell cases apart with ${option("id")}, the channel's with ${option("channel")}, ` +
          `or give ${option("layout", "table")}.`,
      );
    }
    if (table.notes.length < 5) {
      table.notes.push(
        `Averaged ${quote(name)} over rows that repeat a time (${counted(conflicts, "row")}; see ${places}).`,
      );
    }
  }
}
