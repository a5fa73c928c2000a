import type { Notation } from "../../data/calendar/rows.js";
import { zoneOf } from "../../data/calendar/zone.js";
import { checkLimit } from "../../data/limits.js";
import type { TablePlan } from "../plan.js";
import { type Field, keyAt, labelAt } from "../table/field.js";
import { gatherRows, type Partition, partition, type Variation, variationOf } from "../table/partition.js";
import type { Table } from "../table/table.js";
import { passMidnights, readTimes, type Times } from "./times.js";

/** A table with many rows for each case, indexed by the id, time and channel columns of a plan. */
export class LongTable {
  readonly cases: Partition;
  readonly size: number;
  readonly times: Times;
  readonly timeFields: Field[];
  /** The first time of each case. */
  readonly starts: Float64Array;
  /** The rows of each stacked channel, by its name. */
  readonly channelRows = new Map<string, Int32Array>();
  readonly #variations = new Map<Field, Variation>();

  constructor(
    readonly table: Table,
    { id, time, stacked }: Pick<TablePlan, "id" | "time" | "stacked">,
  ) {
    this.timeFields = table.fieldsAt(time?.columns ?? []);
    this.times = readTimes(table, time);
    this.cases = partition(table, table.fieldsAt(id));
    this.size = this.cases.firstRows.length;
    checkLimit("cases", this.size, table.name);
    for (const field of table.fieldsAt(id)) {
      const row = this.cases.firstRows.find((first) => keyAt(field, first) === null);
      if (row !== undefined) throw table.errorAt(row, field, "the id is missing, and every row needs one.");
    }
    if (this.times.clock && !this.times.dated && !this.times.durations)
      passMidnights(this.times.values, this.cases);
    this.starts = this.extremeTimes(1);
    if (stacked) this.#indexChannels(table.fields[stacked.channel]);
  }

  /** How the file writes its times. */
  notation(): Notation {
    const { values, offsets, spelling } = this.times;
    if (!offsets) return { spelling };
    const { rows, starts } = gatherRows(this.cases);
    const zones = Array.from(this.starts, (_, i) =>
      zoneOf(rows.subarray(starts[i], starts[i + 1]), values, offsets),
    );
    return { spelling, zones };
  }

  variation(field: Field): Variation {
    const found = this.#variations.get(field) ?? variationOf(field, this.cases);
    this.#variations.set(field, found);
    return found;
  }

  /** Each case's earliest time, or with a `sign` of -1 its latest. */
  extremeTimes(sign: 1 | -1): Float64Array {
    const { of, firstRows } = this.cases;
    const { values } = this.times;
    const found = Float64Array.from(firstRows, (row) => values[row]);
    for (let row = 0; row < of.length; row++) {
      if (sign * values[row] < sign * found[of[row]]) found[of[row]] = values[row];
    }
    return found;
  }

  #indexChannels(field: Field): void {
    const { table } = this;
    const channels = partition(table, [field]);
    checkLimit("channels", channels.firstRows.length, table.name);
    checkLimit("cells", channels.firstRows.length * this.size, table.name);
    const { rows, starts } = gatherRows(channels);
    channels.firstRows.forEach((row, c) => {
      const name = labelAt(field, row);
      if (name === null) throw table.errorAt(row, field, "the channel's name is missing.");
      this.channelRows.set(name, rows.subarray(starts[c], starts[c + 1]));
    });
  }
}
