import { InputError } from "../../common/errors.js";
import type { Spelling } from "../../data/calendar/spelling.js";
import { parseNumber } from "../../data/numbers.js";
import type { Schema } from "../../data/schema.js";
import { readTimes, type Times } from "../apply/times.js";
import { Roles } from "../infer/roles.js";
import { takeTime } from "../infer/times.js";
import { show } from "../memory-curves.js";
import type { TimePlan } from "../plan.js";
import { ClockReader } from "../table/clock.js";
import { type Field, fieldsNamed } from "../table/field.js";
import { Table } from "../table/table.js";
import type { RowOptions } from "./options.js";

/** How times are written is learned from this many that differ in shape. */
const MOST_EXAMPLES = 256;
/** A `ClockReader` remembers each date, so it is replaced after this many times. */
const MOST_REMEMBERED = 10_000;
/** One such number could be a date from before 2000 with its hour, but far more likely is Unix time. */
const UNIX_TIME = /^1\d{9}$/;

export interface RowTime extends Pick<Times, "clock" | "dated" | "durations"> {
  value: number;
  /** From UTC, in seconds, if it has a zone. */
  offset?: number;
}

/** The times of a few rows. Its messages name no place, since a stream says where the row was. */
class TimeTable extends Table {
  constructor(names: string[], rows: string[][]) {
    super("", "", fieldsNamed(names));
    this.size = rows.length;
    for (const field of this.fields) {
      const texts = rows.map((cells) => cells[field.index]);
      const values = Float64Array.from(texts, (text) => parseNumber(text));
      Object.assign(field, {
        texts,
        block: { values, width: 1 },
        codes: Uint32Array.from(texts, (_, k) => k + 1),
      });
    }
  }

  override errorAt(_row: number, _field: Field, problem: string): InputError {
    return new InputError(problem);
  }
}

/** Reads one row's time after another. The first that fits the model settles how they are spelt. */
export class TimeReader {
  /** How the rows so far wrote their times. */
  spelling: Spelling | undefined;
  #plan: TimePlan | undefined;
  #clock: ClockReader | undefined;
  #readByClock = 0;
  #kind: string | undefined;
  readonly #examples = new Map<string, string[]>();
  /** Units and channels often share their times. */
  #last: { text: string; time: RowTime } | undefined;

  constructor(
    readonly schema: Schema,
    readonly options: RowOptions,
  ) {}

  read(names: string[], cells: unknown[]): RowTime {
    const [cell] = cells;
    if (cell instanceof Date && cells.length === 1 && !Number.isNaN(cell.getTime()))
      return this.#checked({ value: cell.getTime() / 1000, clock: true, dated: true }, cell);
    if (Number.isFinite(cell) && this.#plan?.spelling === "number") return { value: cell as number };
    const texts = cells.map(textOf);
    const text = texts.join(" ");
    if (text === this.#last?.text) return this.#last.time;

    const shape = text.replace(/(?<=\d)\d|[1-9]/g, "1");
    const time = this.#likeLast(text, shape) ?? this.#readAnew(names, texts, shape);
    this.#last = { text, time };
    return time;
  }

  /** A short cut for a time that is written as an earlier one was. */
  #likeLast(text: string, shape: string): RowTime | undefined {
    const [clock, last] = [this.#clock, this.#last?.time];
    const value = clock && this.#examples.has(shape) ? clock.read(text) : undefined;
    if (!clock || !last || value === undefined || Number.isNaN(value)) return undefined;
    if (++this.#readByClock % MOST_REMEMBERED === 0) this.#clock = undefined;
    return { value, offset: clock.offset, clock: true, dated: last.dated, durations: last.durations };
  }

  #readAnew(names: string[], texts: string[], shape: string): RowTime {
    const text = texts.join(" ");
    const table = new TimeTable(names, [texts]);
    const plan = this.#plan ?? this.#planOf(table, text);
    const { values, offsets, clock, dated, durations } = readTimes(table, plan);
    const time = this.#checked({ value: values[0], offset: offsets?.[0], clock, dated, durations }, text);
    if (!this.#examples.has(shape) && this.#examples.size < MOST_EXAMPLES) {
      this.spelling = readTimes(new TimeTable(names, [...this.#examples.values(), texts]), plan).spelling;
      this.#examples.set(shape, texts);
    }
    this.#plan = plan;
    if (plan.spelling === "text" && !plan.parts) this.#clock ??= new ClockReader(plan.dateOrder);
    return time;
  }

  #planOf(table: Table, text: string): TimePlan {
    const { schema, options } = this;
    const isNumber = table.fields.length === 1 && !Number.isNaN(parseNumber(text));
    if (isNumber && schema.windowing?.axis === "numbers") return { columns: [0], spelling: "number" };
    const dateOrder = options.dateOrder ?? schema.reading?.dateOrder;
    // As for a forecast, the order of day and month must be known from the first day on.
    const roles = new Roles(table, { schema, dateOrder, horizon: 1 });
    takeTime(roles, table.fields);
    const plan = roles.plan.time as TimePlan;
    const isUnix = plan.spelling !== "number" && UNIX_TIME.test(text);
    return {
      ...plan,
      dateOrder: dateOrder ?? plan.dateOrder,
      ...(isUnix && { spelling: { ticksPerSecond: 1 } }),
    };
  }

  #checked(time: RowTime, cell: unknown): RowTime {
    const axis = this.schema.windowing?.axis;
    if (axis !== "rows" && Boolean(time.clock) !== (axis === "clock")) {
      const trained = axis === "clock" ? "dates" : "plain numbers";
      throw new InputError(`its time is ${show(cell)}, but the model was trained on ${trained}.`);
    }
    const kind = time.dated ? "dates" : time.clock ? "times without dates" : "plain numbers";
    if (kind !== (this.#kind ?? kind))
      throw new InputError(`its time is ${show(cell)}, but the rows before had ${this.#kind}.`);
    this.#kind = kind;
    return time;
  }
}

function textOf(cell: unknown): string {
  const text = ["string", "number", "bigint"].includes(typeof cell) ? `${cell}`.trim() : undefined;
  if (text) return text;
  const isEmpty = text === "" || cell === null || cell === undefined;
  throw new InputError(isEmpty ? "the time is missing." : `${show(cell)} is not a valid date or time.`);
}
