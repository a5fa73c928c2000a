// All that the page knows. Actions change it through `update`, and views follow it through `watch`.
import type { TaskOption } from "../src/data/targets.js";
import type { Progress, Summary } from "../src/index.js";
import { type Choices, sameChoices } from "./form/choices.js";
import type { Job } from "./worker/job.js";
import type { Failure, JobKind, ModelResult, Predictions } from "./worker/protocol.js";

export interface HeldModel extends ModelResult {
  /** The name of the file that it was trained on or opened from. */
  source: string;
  /** What it was trained with, and how its file was read, unless it was opened. */
  choices?: Choices;
  summary?: Summary;
}

export interface State {
  view: "#train" | "#swarms";
  /** The name of the graphics card, if there is one. */
  card?: string;

  /** The file to train on, what the user chose for it, and how it was read. */
  file?: File;
  choices: Choices;
  summary?: Summary;
  /** Whether the summary is of earlier choices, since the file has not been read with these. */
  outdated: boolean;
  /** Whether the file is a recording even without a window or a horizon. */
  recording: boolean;
  /** New cases that come with the example. */
  sample?: File;

  model?: HeldModel;
  unsaved: boolean;

  /** The file to predict, what the user chose for it, and the answer. */
  cases?: File;
  caseChoices: Choices;
  predictions?: Predictions;

  /** One job runs at a time. */
  job?: Job & { kind: JobKind };
  progress?: Progress;
  stopping: boolean;
  failure?: Failure & { kind: JobKind };
}

const current: State = {
  view: "#train",
  choices: {},
  caseChoices: {},
  outdated: false,
  recording: false,
  unsaved: false,
  stopping: false,
};
const watchers: (() => void)[] = [];
let held = false;

export const state: Readonly<State> = current;

export function update(changes: Partial<State>): void {
  Object.assign(current, changes);
  if (!held) for (const watcher of watchers) watcher();
}

/** Keeps the views as they are, or lets them catch up with the state. */
export function holdViews(wanted: boolean): void {
  held = wanted;
  update({});
}

/** Calls `show` with the selected values now, and whenever one of them changes. */
export function watch<const Values extends readonly unknown[]>(
  select: () => Values,
  show: (...values: Values) => void,
): void {
  let shown: Values | undefined;
  const watcher = (): void => {
    const values = select();
    if (shown?.every((value, k) => value === values[k])) return;
    shown = values;
    show(...values);
  };
  watchers.push(watcher);
  watcher();
}

/** The task that the user chose, or else the one that the target calls for. */
export function task(): TaskOption | undefined {
  return (state.choices.task as TaskOption | undefined) ?? state.summary?.task;
}

export function isTraining(): boolean {
  return state.job?.kind === "train";
}

/** The model, if it is the one that the choices on the page describe. No other may be downloaded or used. */
export function currentModel(): HeldModel | undefined {
  const { model, choices } = state;
  return !isTraining() && sameChoices(model?.choices ?? choices, choices) ? model : undefined;
}

export function failureOf(...kinds: JobKind[]): State["failure"] {
  return state.failure && kinds.includes(state.failure.kind) ? state.failure : undefined;
}
