import type { Column } from "../data/dataset.js";
import type { ReadPlan } from "../data/source.js";
import type { DIGIT_FORMS } from "./table/time-forms.js";

/** How to read one table, as plain data. `infer/` makes it and `apply/` follows it. Columns count from 0. */
export interface TablePlan extends Pick<ReadPlan, "layout" | "timeOrigin"> {
  id: number[];
  group?: number;
  /** Without it, the times are the rows' positions. */
  time?: TimePlan;
  /** Where the rows of a table are those of a recording: its id and time. */
  sequence?: Pick<TablePlan, "id" | "time">;
  /** In a long table with one reading in each row: the columns of the channel's name and of its reading. */
  stacked?: { channel: number; value: number };
  /** The target is summed over rows that share a time. */
  sum?: boolean;
  /** The curves that are forecast beside the target, and so are summed too. */
  otherTargets?: string[];
  curves: CurvePlan[];
  inputs: { column: number; kind: Column["kind"] }[];
  target?: { kind: "classes" | "numbers"; columns: number[] } | { kind: "curve"; curve: CurvePlan };
}

export interface TimePlan extends Pick<ReadPlan, "dateOrder"> {
  /** One column, or several that each hold a part of the time. */
  columns: number[];
  /** Plain numbers, times as people write them, a spreadsheet's day numbers, Unix time, or digits such as 202401. */
  spelling:
    | "number"
    | "text"
    | "spreadsheet"
    | { ticksPerSecond: number }
    | { digits: keyof typeof DIGIT_FORMS };
  /** What each of several columns holds. */
  parts?: TimePart[];
}

export type TimePart =
  | "date"
  | "clock"
  | "year"
  | "quarter"
  | "month"
  | "week"
  | "dayOfYear"
  | "day"
  | "hour"
  | "minute"
  | "second";

export interface CurvePlan {
  name: string;
  unnamed?: boolean;
  /** Empty for a curve that is found by its name: one that the format marks as such, or a stacked channel. */
  columns: number[];
  /** For a curve along each row: the time of each column, ascending. */
  axis?: number[];
  /** It holds text, and is an input of a forecast if it is known in advance. */
  text?: boolean;
  /** The axis is seconds, from dates or times of day. */
  clock?: boolean;
}
