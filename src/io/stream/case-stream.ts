import { InputError, messageOf, option } from "../../common/errors.js";
import { listNames, quote } from "../../common/text.js";
import { periodsOf } from "../../data/calendar/calendar.js";
import type { Dataset } from "../../data/dataset.js";
import type { Warning } from "../../data/misfit.js";
import type { Schema } from "../../data/schema.js";
import { checkRate } from "../../data/windows/plan.js";
import { median } from "../../math/statistics.js";
import { columnsOf, forecastWindowOf, windowsOf } from "./datasets.js";
import type { RowOptions } from "./options.js";
import { type Row, RowReader } from "./row-reader.js";
import { type Rules, rulesOf } from "./rules.js";
import type { Excerpt } from "./track.js";
import { Unit } from "./unit.js";

/** Beyond this many units, the one that has been silent longest is forgotten. */
const MOST_UNITS = 100_000;
/** Cases are worth predicting once they hold this many readings together. */
const BLOCK_SIZE = 2 ** 16;
/** The rate of the rows is judged on this many intervals. */
const RATE_SAMPLE = 50;

/** Turns rows into cases as they arrive: a table's rows each into one, and a recording's into windows. */
export class CaseStream {
  readonly reader: RowReader;
  readonly #rules: Rules | undefined;
  /** In the order in which they last had a row. */
  readonly #units = new Map<string | undefined, Unit>();
  #rows = 0;
  /** Whether the rows so far had ids, and times. */
  #keys = "";
  #cases: { id?: string; number: number; of: Excerpt | Row }[] = [];
  #readings = 0;
  readonly #intervals: number[] = [];

  /** `history` is the number of rows on which an answer depends, if that is more than a window. */
  constructor(
    readonly schema: Schema,
    history: number | undefined,
    options: RowOptions,
    readonly report: (warning: Warning) => void,
  ) {
    const { windowing, channels } = schema;
    if (!windowing && channels.length > 0) {
      throw new InputError(
        `Only a model of a recording or of a table can stream, and this one takes whole curves: ${listNames(channels)}. ` +
          `Train it with ${option("window")}, or predict each case.`,
      );
    }
    this.reader = new RowReader(schema, options);
    this.#rules = windowing && rulesOf(schema, windowing, history);
  }

  get isFull(): boolean {
    return this.#readings >= BLOCK_SIZE;
  }

  /** Takes a row, or reports why not. `header` names an array's cells, and `line` is where a text had it. */
  add(given: unknown, header?: readonly string[], line?: number): void {
    const number = ++this.#rows;
    const place = (): string => (line === undefined ? `row ${number}` : `line ${line}`);
    try {
      if (given instanceof InputError) throw given;
      const row = this.reader.read(given, header);
      if (row && !this.#rules) this.#take(row.id, row, row.columns.length);
      else if (row && this.#addToUnit(row)) {
        const message = `The time went back or ahead at ${place()}${ofUnit(row.id)}, and the stream goes on from there.`;
        this.report({ key: "clock", message });
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // Without the user's own text, so that the kinds of warning stay few.
      const key = `row: ${error.message.replace(/".*"|\d|not .*/gs, "")}`;
      this.report({ key, message: `Left out ${place()}: ${error.message}` });
    }
  }

  /** Ends one unit: its last period is taken to be over, and its rows are forgotten. */
  finish(id: string | undefined): void {
    const { track } = this.#units.get(id) ?? {};
    this.#units.delete(id);
    track?.end(this.#emitter(id));
    if (!track?.isWaiting) return;
    const known = listNames(track.rules.known.map((c) => this.schema.channels[c]));
    const message = `No forecast follows the last value${ofUnit(id)}, for want of ${known} in the rows after it.`;
    this.report({ key: "known", message });
  }

  /** The ids of the units that are remembered. */
  units(): (string | undefined)[] {
    return [...this.#units.keys()];
  }

  /** The cases that the rows have completed since the last call, in their order. */
  *take(): Generator<Dataset> {
    const [cases, rules, { idName, times }] = [this.#cases, this.#rules, this.reader];
    [this.#cases, this.#readings] = [[], 0];
    const blocks = rules?.horizon ? cases.map((one) => [one]) : [cases];
    for (const block of cases.length > 0 ? blocks : []) {
      const values = block.map(({ id, number }) => id ?? `${number}`);
      const ids = idName ? { name: idName, values } : rules ? undefined : { name: "case", values };
      const parts = block.map(({ of }) => of) as Excerpt[];
      if (!rules) yield { size: parts.length, channels: [], columns: columnsOf(this.schema, parts), ids };
      else if (rules.horizon) yield { ...forecastWindowOf(parts[0], rules, times.spelling), ids };
      else yield { ...windowsOf(parts, rules, times.spelling), ids };
    }
  }

  #emitter(id: string | undefined): (excerpt: Excerpt) => void {
    return (excerpt) => this.#take(id, excerpt, excerpt.entries.length * this.schema.channels.length);
  }

  #take(id: string | undefined, of: Excerpt | Row, readings: number): void {
    this.#cases.push({ id, number: this.#rows, of });
    this.#readings += readings;
  }

  /** Gives true if the row has set its unit's clock. */
  #addToUnit(row: Row): boolean {
    const unit = this.#unitOf(row);
    const before = unit.track.latest;
    const isReset = unit.add(row, this.#emitter(row.id));
    const interval = unit.track.latest - before;
    if (row.time && interval > 0 && interval < Infinity && this.#intervals.length < RATE_SAMPLE)
      if (this.#intervals.push(interval) === RATE_SAMPLE) this.#checkRate(unit.rules);
    return isReset;
  }

  #checkRate({ windowing, calendar }: Rules): void {
    if (windowing.axis === "rows" || windowing.absent === "zero" || windowing.sum) return;
    const spacing = calendar ? periodsOf(calendar).step : windowing.spacing;
    try {
      checkRate(median(this.#intervals) as number, { ...windowing, spacing }, "The stream");
    } catch (error) {
      this.report({ key: "rate", message: messageOf(error) });
    }
  }

  #unitOf({ id, time }: Row): Unit {
    const units = this.#units;
    const keys = `${id !== undefined}, ${time !== undefined}`;
    if (keys !== this.#keys && units.size > 0) {
      this.report({ key: "keys", message: "Left out the first rows, which lacked the id or the time." });
      units.clear();
      this.#cases = [];
    }
    this.#keys = keys;
    const unit = units.get(id) ?? new Unit(this.#rules as Rules);
    if (units.size > 1) units.delete(id);
    units.set(id, unit);
    if (units.size > MOST_UNITS) {
      const [oldest] = units.keys();
      const message = `Forgot the rows${ofUnit(oldest)}, since a stream keeps ${MOST_UNITS.toLocaleString("en")} units.`;
      this.report({ key: "units", message });
      this.finish(oldest);
    }
    return unit;
  }
}

function ofUnit(id: string | undefined): string {
  return id === undefined ? "" : ` of ${quote(id)}`;
}
