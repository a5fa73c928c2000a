export const LAYOUTS = ["table", "wide", "long", "columns", "recording"] as const;
export type Layout = (typeof LAYOUTS)[number];

/** The part of a file's read plan that a model stores, and that later files follow. Columns go by name. */
export interface ReadPlan {
  layout: Layout | "folder";
  /** The columns that together name a case. */
  id?: string[];
  /** The column whose equal values stay on one side of every split. */
  group?: string;
  /** The columns and curves that the user left out. */
  ignore?: string[];
  /** The column that holds the axis, or those of a date and a time of day, joined by a comma. */
  time?: string;
  /** In a long file with one reading per row: the columns that hold the channel's name and its reading. */
  channel?: string;
  value?: string;
  /** Whether times count from each case's own start or lie on one shared axis. */
  timeOrigin?: "case" | "shared";
  /** Present if the dates had the day or the month first. */
  dateOrder?: "dmy" | "mdy";
  /** What the user said of how the file was saved. A later file follows each only where it fits. */
  encoding?: string;
  header?: number;
  delimiter?: string;
  decimal?: "." | ",";
  sheet?: string;
  /** The spellings of a missing value that the user named, or false if every number is a reading. */
  missing?: string[] | false;
  /** The fill values that were found in an input or target. */
  fills?: { name: string; values: number[] }[];
}

/** What was made of one column, or of one run of numbered columns. */
export interface Role {
  name: string;
  role: "curve" | "number" | "category" | "target" | "id" | "group" | "time" | "channel" | "unused";
  detail?: string;
}

/** The file or folder that a dataset came from, and how it was understood. */
export interface DataSource {
  name: string;
  format: string;
  reading: ReadPlan;
  roles: Role[];
  /** What the user should know about how the file was understood, a sentence each. */
  notes: string[];
  /** The file has no header, and its first column was taken for the label. */
  labelFirst?: boolean;
}
