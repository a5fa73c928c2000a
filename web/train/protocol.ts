import type { Progress, ReadOptions, Summary, TrainOptions } from "curveswarm";

/** The user's files and choices. */
export interface Order {
  file: File;
  targets?: File;
  test?: File;
  reading: ReadOptions;
  training: TrainOptions;
}

/** What each kind of job ends with. */
export interface Results {
  read: Summary;
  train: { model: string; report: string };
}

export type Request = { kind: keyof Results; order: Order } | { kind: "stop" };

export type Reply =
  | { kind: "progress"; progress: Progress }
  | { kind: "done"; result: Results[keyof Results] }
  /** `option` names the field that would mend it. */
  | { kind: "failed"; message: string; option?: string };
