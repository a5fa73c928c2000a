import { periodsOf } from "../../data/calendar/calendar.js";
import { inferCalendar, mostPeriods } from "../../data/calendar/infer.js";
import { place } from "../../data/calendar/place.js";
import type { Grid } from "../../data/calendar/rows.js";
import { elapsed } from "../../data/channels.js";
import { Stepper } from "../../data/windows/stepper.js";
import { periodStarts } from "../../data/windows/sum.js";
import type { Row } from "./row-reader.js";
import type { Rules } from "./rules.js";
import type { RowTime } from "./time-reader.js";

/** A unit keeps this many rows of known inputs, and as many of other channels between those that count as rows. */
const MOST_EXTRA_ROWS = 10_000;
/** Whether the rows of a sum are regular is judged on this many of the latest, and on no fewer than the second. */
const CALENDAR_ROWS = 64;
const FEWEST_CALENDAR_ROWS = 3;

/** A row of a unit's recording. It never changes, so that copies of a track can share it. */
export interface Entry {
  /** On the axis on which windows are cut. */
  time: number;
  /** As the rows gave it, or the row's position if they gave none. NaN for an absent period. */
  real: number;
  offset?: number;
  values: number[];
  /** Where it combines several rows: how many readings each value holds. */
  counts?: number[];
}

/** All that one answer depends on. */
export interface Excerpt {
  /** The rows up to the window's end, which is at `end`, and then any of known inputs. */
  entries: Entry[];
  end: number;
  columns: Row["columns"];
  /** Of the kind of all its times. Absent if the rows had none. */
  sample?: RowTime;
  /** Present where the entries are successive periods. */
  periods?: Omit<Grid["units"][number], "times">;
}

/** One unit's latest rows, on a clock that only runs forward. */
export class Track {
  /** The rows that it was given, and the time of the latest that no other may precede. */
  size = 0;
  latest = -Infinity;
  #first: RowTime | undefined;
  #settled: Entry[] = [];
  /** Rows that others may still add to, in time order. */
  #open: Entry[] = [];
  /** The time of `latest` on the axis of the entries. */
  #front = -Infinity;
  /** The settled rows that count as rows: all so far, and those that are kept. */
  #counted = 0;
  #kept = 0;
  #stepper: Stepper | undefined;
  #columns: Row["columns"] = [];
  /** In a sum by periods: the times of the latest rows on the wall clock. */
  #walls: number[] = [];
  #isDue = false;
  #isDueIfLast = false;

  constructor(readonly rules: Rules) {}

  copy(): Track {
    const copy = Object.assign(new Track(this.rules), { size: this.size, latest: this.latest });
    [copy.#first, copy.#front, copy.#counted] = [this.#first, this.#front, this.#counted];
    [copy.#kept, copy.#columns, copy.#walls] = [this.#kept, this.#columns, this.#walls];
    [copy.#isDue, copy.#isDueIfLast] = [this.#isDue, this.#isDueIfLast];
    [copy.#settled, copy.#open, copy.#stepper] = [[...this.#settled], [...this.#open], this.#stepper?.copy()];
    return copy;
  }

  /** The usual time between rows. A model that only counts them does not know it. */
  get spacing(): number {
    const { axis, spacing } = this.rules.windowing;
    return axis === "rows" && this.#first && this.size > 1
      ? (this.latest - this.#first.value) / (this.size - 1)
      : spacing;
  }

  /** Whether a forecast is due, and waits for its known inputs. */
  get isWaiting(): boolean {
    return this.#isDue;
  }

  /** Takes the next row, and gives `emit` each window that it completes. Or else it says why the row has no place. */
  add(row: Row, emit: (excerpt: Excerpt) => void): "late" | "off the calendar" | undefined {
    const { rules } = this;
    const entry = this.#entryOf(row);
    if (!entry) return "off the calendar";
    const isAhead = rules.known.length > 0 && !this.#hasTarget(entry);
    if (entry.time < this.#front || entry.time === this.#settled.at(-1)?.time) return "late";
    if (rules.windowing.axis === "rows" && entry.real <= this.latest) return "late";
    if (typeof rules.windowing.sum === "string" && row.time && !isAhead) {
      const { value, offset = 0 } = row.time;
      if (value + offset > (this.#walls.at(-1) ?? -Infinity))
        this.#walls = [...this.#walls.slice(1 - CALENDAR_ROWS), value + offset];
      if (this.#counted === 0 && entry.time > 0 && this.#coversPart(this.#first, -1)) {
        [this.#first, this.#open, this.#front] = [undefined, [], -Infinity];
        return this.add(row, emit);
      }
    }
    this.size++;
    this.#first ??= row.time;
    if (row.columns.length > 0) this.#columns = row.columns.map((cell, c) => this.#columns[c] ?? cell);

    const at = this.#open.findLastIndex(({ time }) => time < entry.time) + 1;
    if (this.#open[at]?.time === entry.time) this.#open[at] = this.#merged(this.#open[at], entry);
    else this.#open.splice(at, 0, entry);
    if (isAhead) this.#settle(this.#open.length - MOST_EXTRA_ROWS, emit);
    else {
      [this.#front, this.latest] = [entry.time, row.time?.value ?? entry.real];
      const isWhole = !rules.windowing.sum && !(this.#open[at].values as unknown[]).includes(undefined);
      this.#settle(at + Number(isWhole), emit);
    }
    this.#answer(emit);
    return undefined;
  }

  /** Takes the last period to be over. A forecast or a remaining life is also due at a unit's last row. */
  end(emit: (excerpt: Excerpt) => void): void {
    const isPart = this.#coversPart({ value: this.#walls[this.#walls.length - 1] }, 1);
    if (!isPart) this.#settle(this.#open.findLastIndex(({ time }) => time <= this.#front) + 1, emit);
    this.#isDue ||= this.#isDueIfLast;
    this.#answer(emit);
  }

  /** Whether the rows of a sum keep to a calendar, on which the one before or after this would be in the same period. */
  #coversPart(time: RowTime | undefined, side: 1 | -1): boolean {
    const { sum } = this.rules.windowing;
    if (!time || typeof sum !== "string" || this.#walls.length < FEWEST_CALENDAR_ROWS) return false;
    const fit = inferCalendar([{ start: 0, times: Float64Array.from(this.#walls) }], true);
    if (!fit || fit.sparse) return false;
    const [{ timeOf, nearest }, startOf] = [periodsOf(fit.calendar), periodStarts(sum)];
    const wall = time.value + (time.offset ?? 0);
    return startOf(wall + timeOf(nearest(wall) + side) - timeOf(nearest(wall))) === startOf(wall);
  }

  #entryOf({ time, values }: Row): Entry | undefined {
    const { calendar, windowing } = this.rules;
    const { axis, spacing, sum } = windowing;
    if (!time || axis === "rows")
      return { time: this.size * spacing, real: time?.value ?? this.size, offset: time?.offset, values };
    const { value, offset, dated } = time;
    const first = this.#first ?? time;
    if (!calendar) return { time: dated ? elapsed(value, first.value) : value, real: value, offset, values };
    const [start, real] = [first, time].map(({ value: own, offset: shift = 0 }) =>
      typeof sum === "string" ? periodStarts(sum)(own + shift) - shift : own,
    );
    const [from, to] = [start + this.#shift(first), real + this.#shift(time)];
    const periods = this.#place(from === to ? [from] : [from, to])?.periods;
    return periods && { time: (periods[periods.length - 1] - periods[0]) * spacing, real, offset, values };
  }

  #shift({ offset = 0 }: Pick<RowTime, "offset">): number {
    const { calendar } = this.rules;
    return calendar && periodsOf(calendar).local ? offset : 0;
  }

  #place(times: number[]): { periods: Float64Array; phase: number } | undefined {
    const { calendar } = this.rules;
    const found = calendar && place(calendar, [{ start: 0, times: Float64Array.from(times) }]);
    return Array.isArray(found) ? found[0] : undefined;
  }

  #hasTarget({ values }: Entry): boolean {
    return this.rules.targets.some((c) => isReading(values[c]));
  }

  /** Rows of one time are averaged, and their targets summed. A forecast's row instead replaces what was foreseen. */
  #merged(earlier: Entry, { values: added }: Entry): Entry {
    const { targets, texts, windowing } = this.rules;
    const values = earlier.values.slice();
    const counts = earlier.counts?.slice() ?? Array.from(values, (value) => Number(isReading(value)));
    added.forEach((value, c) => {
      if (!isReading(values[c]) || (isReading(value) && targets.length > 0 && !windowing.sum)) {
        values[c] = value;
        counts[c] = Number(isReading(value));
      } else if (isReading(value)) {
        if (texts.includes(c)) values[c] = Math.max(values[c], value);
        else values[c] += targets.includes(c) ? value : (value - values[c]) / ++counts[c];
      }
    });
    return { ...earlier, values, counts };
  }

  #settle(count: number, emit: (excerpt: Excerpt) => void): void {
    const { reference, targets, windowing } = this.rules;
    for (let k = 0; k < count; k++) {
      const entry = this.#open.shift() as Entry;
      if (entry.values[reference] !== undefined) {
        this.#stepper ??= new Stepper(windowing, windowing.spacing, entry.time);
        if (this.#onCalendar) this.#passAbsent(Math.round(entry.time / windowing.spacing), this.#stepper);
        const row = this.#counted++;
        const mayEnd = targets.length === 0 || this.#hasTarget(entry);
        this.#isDue = mayEnd && this.#stepper.takes(row, entry.time);
        this.#isDueIfLast =
          mayEnd &&
          !this.#isDue &&
          Boolean(windowing.horizon ?? windowing.remainingLife) &&
          (windowing.calendar !== undefined || this.#stepper.isFull(row, entry.time));
        this.#kept++;
      }
      this.#settled.push(entry);
      this.#trim();
      this.#answer(emit);
    }
  }

  get #onCalendar(): boolean {
    return this.rules.calendar !== undefined && this.#first !== undefined;
  }

  /** Absent periods get no answer, but their windows count among the steps. */
  #passAbsent(period: number, stepper: Stepper): void {
    const { targets, windowing } = this.rules;
    if (targets.length === 0 || windowing.absent === "zero") {
      const from = Math.max(this.#counted, period - mostPeriods(0));
      for (let row = from; row < period; row++) stepper.takes(row, row * windowing.spacing);
    }
    this.#counted = period;
  }

  /** One row more than an answer needs is kept, which shows that a window is not the unit's first. */
  #trim(): void {
    const { reference, keep } = this.rules;
    const settled = this.#settled;
    const isSpare = (): boolean =>
      this.#kept > keep.rows + 1 && settled[1].time < settled[settled.length - 1].time - keep.seconds;
    while (isSpare() || settled.length - this.#kept > MOST_EXTRA_ROWS + keep.rows * settled[0].values.length)
      if (settled.shift()?.values[reference] !== undefined) this.#kept--;
  }

  #answer(emit: (excerpt: Excerpt) => void): void {
    if (!this.#isDue) return;
    const { known, horizon, windowing } = this.rules;
    const ahead = known.length > 0 ? this.#open.slice(0, horizon) : [];
    const { time } = this.#settled[this.#settled.length - 1];
    const isKnown = (entry: Entry, k: number): boolean =>
      known.every((c) => isReading(entry.values[c])) &&
      (!this.#onCalendar || Math.round((entry.time - time) / windowing.spacing) === k + 1);
    if (known.length > 0 && !(ahead.length === horizon && ahead.every(isKnown))) return;
    this.#isDue = false;
    const { entries, periods } = this.#onCalendar
      ? this.#byPeriod()
      : { entries: this.#settled, periods: undefined };
    const end = entries.length - 1;
    emit({ entries: entries.concat(ahead), end, columns: this.#columns, sample: this.#first, periods });
  }

  /** The settled rows with one for each absent period, as far back as an answer depends on. */
  #byPeriod(): Pick<Excerpt, "entries" | "periods"> {
    const { calendar, keep, targets, windowing, schema } = this.rules;
    const { spacing, absent } = windowing;
    const last = this.#settled[this.#settled.length - 1];
    const to = Math.round(last.time / spacing);
    const from = Math.max(0, to - Math.max(keep.rows, Math.ceil(keep.seconds / spacing)));
    const values = schema.channels.map((_, c) => (absent === "zero" && targets.includes(c) ? 0 : Number.NaN));
    const entries = Array.from(
      { length: to - from + 1 },
      (_, k): Entry => ({ time: (from + k) * spacing, real: Number.NaN, values }),
    );
    for (const entry of this.#settled) {
      const k = Math.round(entry.time / spacing) - from;
      if (k >= 0) entries[k] = entry;
    }
    const { periods = [0], phase = 0 } = this.#place([last.real + this.#shift(last)]) ?? {};
    const first = periods[0] - (to - from);
    const start = (calendar ? periodsOf(calendar).timeOf(0) : 0) + first * spacing + phase;
    return { entries, periods: { first, phase, start } };
  }
}

function isReading(value: number | undefined): boolean {
  return value !== undefined && !Number.isNaN(value);
}
