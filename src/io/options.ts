import type { Watch } from "../common/progress.js";
import type { Schema } from "../data/schema.js";
import type { Layout } from "../data/source.js";
import type { TaskOption } from "../data/targets.js";
import type { WindowOptions } from "../data/windows/windowing.js";

/** One column or several: an array, or names joined by commas. A curve's name stands for all its columns. */
export type Names = string | readonly string[];

/** Each option overrides one guess. docs/data.md describes the guesses. */
export interface ReadOptions extends WindowOptions, Watch {
  /** What to predict. `false` says that the file holds no target. */
  target?: Names | false;
  /** Whether the target holds classes or numbers. "novelty" needs no target. */
  task?: TaskOption;
  /** The columns that together name a case. */
  id?: Names;
  /** The column of times, or a column of dates and one of times of day. */
  time?: Names;
  /** A column whose equal values stay on one side of every split. */
  group?: string;
  /** Columns or curves to leave out. */
  ignore?: Names;
  /** Columns to take as plain inputs that hold numbers. */
  numeric?: Names;
  /** Columns to take as plain inputs that hold categories. */
  categorical?: Names;
  /** A case in each row ("table", or "wide" with curves), for each id ("long") or in each column, or a recording. */
  layout?: Layout;
  /** In a long file with one reading per row: the column that names each reading's channel. */
  channel?: string;
  /** In such a file: the column that holds the readings. */
  value?: string;
  /** Whether times count from each case's own start or lie on one shared axis. */
  timeOrigin?: "case" | "shared";
  /** Whether the day or the month is first in dates such as 01/02/2024. */
  dateOrder?: "dmy" | "mdy";
  /** A format that docs/data.md lists, such as "csv". By default the extension or the content tells. */
  format?: string;
  /** The line that holds the column names, or 0 if there is none. */
  header?: number;
  /** What separates cells: a character, or "tab", "space", "comma" or "semicolon". */
  delimiter?: string;
  /** The decimal mark. */
  decimal?: "." | ",";
  /**
   * More ways to write a missing value, such as -1 or "unavailable": an array, or several joined by commas.
   * `false` says that every number is a reading, even one that looks like a fill value.
   */
  missing?: string | number | readonly (string | number)[] | false;
  /** For text without a byte-order mark. The default is UTF-8. */
  encoding?: string;
  /** The sheet of a workbook: its name, or its position from 1. */
  sheet?: string;
  /** A model's `schema`. The file is then read as its training file was. */
  schema?: Schema;
}
