import type { Label } from "../../src/data/dataset.js";
import type { Progress, ReadOptions, Summary, TrainOptions } from "../../src/index.js";
import type { BatchOptions } from "../../src/model/options.js";
import type { SummaryTable } from "../../src/tasks/task.js";
import type { TaskName } from "../../src/tasks/tasks.js";

/** A file, and how to read it. */
export interface Source {
  file: File;
  reading: ReadOptions & { targets?: File };
}

export interface TrainOrder extends Source {
  training: TrainOptions & { test?: File; testTargets?: File };
}

export interface PredictOrder extends Source {
  model: Blob;
  predicting: BatchOptions;
}

/** A model's file and report, and what the page says of them. */
export interface ModelResult {
  content: Blob;
  report: string;
  task: TaskName;
  /** Whether it takes windows of a recording. */
  windowed: boolean;
  title: string;
  about: string;
  cautions: string[];
}

export interface Predictions {
  header: string[];
  /** The first rows. The CSV has all `count` of them. */
  rows: Label[][];
  count: number;
  csv: Blob;
  /** What the predictions come to, such as a detector's episodes. */
  findings?: SummaryTable;
  notes: string[];
  warnings: string[];
}

/** What each kind of job takes and gives. */
export interface Jobs {
  read: { order: Source; result: Summary };
  train: { order: TrainOrder; result: ModelResult };
  open: { order: File; result: ModelResult };
  predict: { order: PredictOrder; result: Predictions };
}

export type JobKind = keyof Jobs;

export interface Failure {
  message: string;
  /** The field that would mend it. */
  option?: string;
}

export type Request = { kind: JobKind; order: unknown } | { kind: "stop" };

export type Reply<Kind extends JobKind = JobKind> =
  | { kind: "progress"; progress: Progress }
  | { kind: "understood"; summary: Summary }
  | { kind: "done"; result: Jobs[Kind]["result"] }
  | { kind: "failed"; failure: Failure };

/** What a job is given besides its order. */
export interface Context {
  signal: AbortSignal;
  onProgress(progress: Progress): void;
  understood(summary: Summary): void;
}
