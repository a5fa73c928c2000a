import { LAYOUTS } from "../../src/data/source.js";
import type { TaskOption } from "../../src/data/targets.js";
import { ABSENT, SUM_PERIODS } from "../../src/data/windows/windowing.js";
import type { ReadOptions, TrainOptions } from "../../src/index.js";

/** The folded group that a field is in, unless the task needs it. */
export type Group = "columns" | "recording" | "saving" | "model" | "scoring";

export interface Field {
  label: string;
  hint?: string;
  /** Text by default. "columns" suggests the file's columns. A choice lists its values with their names. */
  type?: "columns" | "number" | "numbers" | "file" | "checkbox" | Record<string, string>;
  group: Group;
  /** The tasks to which it applies: all by default. For any other it is neither shown nor used. */
  tasks?: TaskOption[];
  /** The option that it sets, if not the one of its own name, and what a ticked checkbox sets it to. */
  sets?: [option: string, value?: boolean];
}

const SUPERVISED: TaskOption[] = ["classify", "regress"];
const NOT_DETECTING: TaskOption[] = [...SUPERVISED, "forecast"];
const LENGTH = "rows, or a duration such as 6h or 7d";

const named = (values: readonly string[]): Record<string, string> =>
  Object.fromEntries(values.map((value) => [value, value]));

/** How one file is laid out and saved. A file to predict has these too. */
const FILE = {
  id: { label: "Id column", type: "columns", group: "columns" },
  time: { label: "Time column", type: "columns", group: "columns" },
  layout: { label: "Layout", type: named(LAYOUTS), group: "columns" },
  channel: { label: "Column of channel names", type: "columns", group: "columns" },
  value: { label: "Column of readings", type: "columns", group: "columns" },
  timeOrigin: { label: "Time origin", type: named(["case", "shared"]), group: "columns" },
  format: { label: "Format", hint: "such as csv", group: "saving" },
  header: { label: "Header line", hint: "0 for none", type: "number", group: "saving" },
  delimiter: { label: "Delimiter", hint: "such as ; or tab", group: "saving" },
  decimal: { label: "Decimal mark", type: { ".": "point", ",": "comma" }, group: "saving" },
  dateOrder: {
    label: "Date order",
    type: { dmy: "dmy: day first", mdy: "mdy: month first" },
    group: "saving",
  },
  encoding: { label: "Encoding", hint: "such as windows-1252", group: "saving" },
  sheet: { label: "Sheet", group: "saving" },
  missing: { label: "Missing values", hint: "such as -999,unavailable", group: "saving" },
  noMissing: {
    label: "Every number is a reading",
    type: "checkbox",
    group: "saving",
    sets: ["missing", false],
  },
} satisfies Record<string, Field>;

/** Messages may name any option of reading, so each must have a field. */
const READING = {
  target: { label: "Target", hint: "the column to predict", type: "columns", group: "columns" },
  horizon: { label: "Horizon", hint: `how far ahead: ${LENGTH}`, group: "recording", tasks: ["forecast"] },
  window: { label: "Window", hint: `what makes one case: ${LENGTH}`, group: "recording" },
  ignore: { label: "Columns to leave out", hint: "joined by commas", type: "columns", group: "columns" },
  group: { label: "Group column", hint: "never split in scoring", type: "columns", group: "columns" },
  numeric: { label: "Numeric columns", type: "columns", group: "columns" },
  categorical: { label: "Categorical columns", type: "columns", group: "columns" },
  ...FILE,
  targets: { label: "File of targets", type: "file", group: "columns" },
  step: { label: "Step", hint: "from one window to the next", group: "recording" },
  absent: { label: "Periods without a row", type: named(ABSENT), group: "recording" },
  sum: { label: "Sum by", type: named(SUM_PERIODS), group: "recording" },
  sumByTime: {
    label: "Sum rows of the same time",
    type: "checkbox",
    group: "recording",
    sets: ["sum", true],
  },
  season: {
    label: "Season",
    hint: "rows, or 1 for none",
    type: "numbers",
    group: "recording",
    tasks: ["forecast"],
  },
  known: { label: "Known in advance", type: "columns", group: "recording", tasks: ["forecast"] },
  noKnown: {
    label: "Nothing is known in advance",
    type: "checkbox",
    group: "recording",
    tasks: ["forecast"],
    sets: ["known", false],
  },
  remainingLife: {
    label: "Predict remaining life",
    type: "checkbox",
    group: "recording",
    tasks: ["regress"],
  },
  lifeCap: {
    label: "Cap on remaining life",
    type: "number",
    group: "recording",
    tasks: ["regress"],
    sets: ["remainingLife"],
  },
} satisfies Record<Exclude<keyof ReadOptions, "task" | "schema" | "signal" | "onProgress">, Field> &
  Record<string, Field>;

const MODELS: Record<Exclude<TrainOptions["model"], "auto" | undefined>, string> = {
  process: "process network",
  sliding: "sliding neurons",
  feedforward: "feed-forward network",
  trees: "boosted trees",
};

const TRAINING = {
  falseAlarmRate: {
    label: "False-alarm rate",
    hint: "of healthy cases: 0.05 by default",
    type: "number",
    group: "model",
    tasks: ["novelty"],
  },
  model: { label: "Model", type: MODELS, group: "model", tasks: NOT_DETECTING },
  trainer: {
    label: "Trainer",
    type: { qpso: "quantum swarm", pso: "particle swarm", lbfgs: "L-BFGS", backprop: "backpropagation" },
    group: "model",
    tasks: NOT_DETECTING,
  },
  device: {
    label: "Run on",
    hint: "the card trains one network, by a swarm",
    type: { gpu: "the graphics card" },
    group: "model",
    tasks: NOT_DETECTING,
  },
  hidden: {
    label: "Hidden units",
    hint: "such as 8 or 8,4",
    type: "numbers",
    group: "model",
    tasks: NOT_DETECTING,
  },
  neurons: {
    label: "Sliding neurons",
    hint: "for a compact model",
    type: "number",
    group: "model",
    tasks: SUPERVISED,
  },
  iterations: { label: "Iterations", type: "number", group: "model", tasks: NOT_DETECTING },
  seed: { label: "Seed", hint: "1 by default", type: "number", group: "model" },
  threads: { label: "Threads", type: "number", group: "model" },
  test: { label: "Test file", type: "file", group: "scoring" },
  testTargets: { label: "Test file's targets", type: "file", group: "scoring" },
} satisfies Record<string, Field>;

const PREDICTING = {
  level: {
    label: "Interval level",
    hint: "0.9 by default",
    type: "number",
    group: "model",
    tasks: ["regress", "forecast"],
  },
  latest: { label: "Only each unit's last window", type: "checkbox", group: "model" },
} satisfies Record<string, Field>;

export type Fields = Record<string, Field>;

export const FILE_FIELDS: Fields = FILE;
export const READING_FIELDS: Fields = READING;
export const TRAINING_FIELDS: Fields = TRAINING;
export const PREDICTING_FIELDS: Fields = PREDICTING;

export const TASK_LABELS: Record<TaskOption, string> = {
  classify: "Classify",
  regress: "Predict a number",
  forecast: "Forecast",
  novelty: "Detect faults",
};

export function applies({ tasks }: Field, task: TaskOption | undefined): boolean {
  return !tasks || tasks.includes(task ?? "classify");
}
