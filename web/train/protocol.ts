import type { Progress, ReadOptions, Summary, TrainOptions } from "../../src/index.js";

/** The user's files and choices. */
export interface Order {
  file: File;
  targets?: File;
  test?: File;
  testTargets?: File;
  reading: ReadOptions;
  training: TrainOptions;
}

/** The text of the two files that training makes. */
export interface Result {
  model: string;
  report: string;
}

/** Reading only tells how the file is understood. Training reads it too. */
export type JobKind = "read" | "train";

export type Request = { kind: JobKind; order: Order } | { kind: "stop" };

export type Reply =
  | { kind: "progress"; progress: Progress }
  | { kind: "understood"; summary: Summary }
  | { kind: "done"; result?: Result }
  /** `option` names the field that would mend it. */
  | { kind: "failed"; message: string; option?: string };
