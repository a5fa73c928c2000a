export const LAYOUTS = ["table", "wide", "long", "columns", "recording"] as const;
export type Layout = (typeof LAYOUTS)[number];

/** The choices made in reading a file that a later file for the same model should follow. */
export interface Reading {
  layout: Layout | "folder";
  id?: string[];
  group?: string;
  ignore?: string[];
  /** The column that holds the axis. */
  time?: string;
  /** In a long file with one reading per row: the columns that hold the channel's name and its reading. */
  channel?: string;
  value?: string;
  timeOrigin?: "case" | "shared";
  dateOrder?: "dmy" | "mdy";
}

/** What was made of one column, or of one run of numbered columns. */
export interface Role {
  name: string;
  role: "curve" | "number" | "category" | "target" | "id" | "group" | "time" | "channel" | "unused";
  detail?: string;
}

export interface Source {
  name: string;
  format: string;
  reading: Reading;
  roles: Role[];
  /** What the user should know about how the file was understood, a sentence each. */
  notes: string[];
  /** The file has no header, and its first column was taken for the label. */
  labelFirst?: boolean;
}
