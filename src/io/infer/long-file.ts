import { followEachOther } from "../../data/channels.js";
import type { Channel } from "../../data/dataset.js";
import { checkLimit } from "../../data/limits.js";
import type { ReadPlan } from "../../data/source.js";
import { type Field, keyAt } from "../table/field.js";
import type { Stacked } from "./keys.js";
import type { Roles } from "./roles.js";
import { type Steadiness, steadinessOf } from "./steadiness.js";
import { type Partition, partition, RowOrder } from "./timeline.js";
import { passMidnights, readTimes, type Times } from "./times.js";

/** A file with many rows for each case, sorted into cases but not yet read. */
export class LongFile {
  readonly cases: Partition;
  /** The first time of each case. */
  readonly starts: Float64Array;
  readonly #steadiness = new Map<Field, Steadiness>();
  #timeline: RowOrder | undefined;

  static async of(roles: Roles, stacked?: Stacked): Promise<LongFile> {
    return new LongFile(roles, await readTimes(roles.table, roles.times, roles.options), stacked);
  }

  private constructor(
    readonly roles: Roles,
    readonly times: Times,
    readonly stacked: Stacked | undefined,
  ) {
    const { table, ids } = roles;
    this.cases = partition(table, ids);
    checkLimit("cases", this.size, table.name);
    for (const field of ids) {
      const row = this.cases.firstRows.find((first) => keyAt(field, first) === null);
      if (row !== undefined) throw table.errorAt(row, field, "the id is missing, and every row needs one.");
      roles.give(field, "id");
    }
    for (const field of roles.times) roles.give(field, "time");
    if (stacked) {
      roles.give(stacked.channel, "channel");
      roles.give(stacked.value, "curve");
    }
    if (times.clock && !times.dated) passMidnights(times.values, this.cases);
    this.starts = this.#extremes(1);
  }

  get size(): number {
    return this.cases.firstRows.length;
  }

  steadiness(field: Field): Steadiness {
    const found = this.#steadiness.get(field) ?? steadinessOf(field, this.cases);
    this.#steadiness.set(field, found);
    return found;
  }

  /** Clock times count from each case's start, and so do numbers if no two cases overlap. */
  timeOrigin(): "case" | "shared" {
    const { options, times } = this.roles;
    if (times.length === 0) return "case";
    const told = options.timeOrigin ?? options.schema?.reading?.timeOrigin;
    if (told || this.times.clock) return told ?? "case";
    return !options.schema && followEachOther(this.starts, this.#extremes(-1)) ? "case" : "shared";
  }

  reading(layout: ReadPlan["layout"], timeOrigin: ReadPlan["timeOrigin"]): ReadPlan {
    return {
      layout,
      time: this.roles.times.map(({ name }) => name).join(",") || undefined,
      channel: this.stacked?.channel.name,
      value: this.stacked?.value.name,
      timeOrigin,
      dateOrder: this.times.dateOrder,
    };
  }

  /** A column as a channel. The rows are put in order once, so every call must give the same `timeOrigin`. */
  channel(field: Field, timeOrigin: ReadPlan["timeOrigin"]): Channel {
    this.roles.table.checkNumbers(field);
    this.#timeline ??= this.timeline(timeOrigin);
    return this.#timeline.channel(field);
  }

  /** The rows, or those `among`, in order of case and time. */
  timeline(timeOrigin: ReadPlan["timeOrigin"], among?: Int32Array): RowOrder {
    const axis: Pick<Channel, "clock" | "positional"> = {
      clock: this.times.clock || undefined,
      positional: this.roles.times.length === 0 || undefined,
    };
    const origins = timeOrigin === "case" ? this.starts : undefined;
    return new RowOrder(this.roles.table, this.cases, { values: this.times.values, origins, axis }, among);
  }

  /** Each case's earliest time, or with a `sign` of -1 its latest. */
  #extremes(sign: 1 | -1): Float64Array {
    const { of, firstRows } = this.cases;
    const { values } = this.times;
    const found = Float64Array.from(firstRows, (row) => values[row]);
    for (let row = 0; row < of.length; row++) {
      if (sign * values[row] < sign * found[of[row]]) found[of[row]] = values[row];
    }
    return found;
  }
}
