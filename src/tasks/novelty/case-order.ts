import { toDate } from "../../data/calendar/dates.js";
import type { Dataset } from "../../data/dataset.js";
import { realTime, type Time, timeInWords, timeOf, writtenTime } from "../../data/windows/times.js";

/** The units and times of a dataset's cases: windows, the rows of a recording, or else cases in the order given. */
export class CaseOrder {
  /** Each case's unit, where there are named ones. Ids that never repeat name cases, and not units. */
  readonly units?: string[];
  /** Whether the cases have times. */
  readonly timed: boolean;
  /** Whether each unit's cases come in order of time. */
  readonly sorted: boolean = true;
  readonly #rows?: Dataset["sequence"];

  constructor(private readonly dataset: Dataset) {
    const { windows, sequence, ids, groups, size } = dataset;
    if (windows) this.units = ids?.values;
    else this.units = ids && new Set(ids.values).size < size ? ids.values : groups;
    this.#rows = sequence?.times.every(Number.isFinite) ? sequence : undefined;
    this.timed = Boolean(windows ?? this.#rows);
    const latest = new Map<string | undefined, number>();
    for (const [i, time] of this.#rows?.times.entries() ?? []) {
      if (time < (latest.get(this.units?.[i]) ?? time)) this.sorted = false;
      latest.set(this.units?.[i], time);
    }
  }

  /** The items with each unit's in order of time. */
  sort<T extends { index: number }>(items: readonly T[]): readonly T[] {
    return this.sorted ? items : items.toSorted((a, b) => this.position(a.index) - this.position(b.index));
  }

  /** A case's time as a number, or else its own number from 1. */
  position(index: number): number {
    const { windows } = this.dataset;
    return windows ? realTime(windows, index) : (this.#rows?.times[index] ?? index + 1);
  }

  time(index: number): Time {
    const { windows } = this.dataset;
    if (windows) return timeOf(windows, index);
    return this.#rows?.dated ? toDate(this.position(index)) : this.position(index);
  }

  /** The same for a person, with the case's id if that is not its unit. */
  inWords(index: number): string {
    const { windows, ids } = this.dataset;
    if (windows) return `${timeInWords(this.time(index), windows, index)}`;
    if (this.#rows) return `${writtenTime(this.position(index), this.#rows.dated, undefined, 0)}`;
    const id = ids?.values[index];
    return `case ${index + 1}${id && id !== this.units?.[index] ? ` (${id})` : ""}`;
  }
}
