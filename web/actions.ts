// What the user can do, as changes of the state.
import type { TaskOption } from "../src/data/targets.js";
import type { Summary } from "../src/index.js";
import { type Choices, optionsOf } from "./form/choices.js";
import { FILE_FIELDS, PREDICTING_FIELDS, READING_FIELDS, TRAINING_FIELDS } from "./form/fields.js";
import { currentModel, failureOf, isTraining, type State, state, task, update } from "./state.js";
import { startJob } from "./worker/job.js";
import type { JobKind, Jobs, Source } from "./worker/protocol.js";

/** The same choices give the same model. */
const SEED = 1;

const BARE_ROLES = ["id", "time", "curve"];

const NO_PREDICTIONS = { cases: undefined, caseChoices: {}, predictions: undefined };
const NO_FILE = { file: undefined, sample: undefined, summary: undefined, choices: {}, recording: false };
const NO_JOB = { job: undefined, progress: undefined, stopping: false };

/** Starts a job in place of any other. `done` gives the changes that its result makes. */
function run<Kind extends JobKind>(
  kind: Kind,
  order: Jobs[Kind]["order"],
  done: (result: Jobs[Kind]["result"]) => Partial<State>,
): void {
  state.job?.discard();
  const job = startJob(kind, order, {
    progress: (progress) => update({ progress }),
    understood: (summary) => update(understood(summary)),
    done: (result) => update({ ...NO_JOB, ...done(result) }),
    failed: (failure) => update({ ...NO_JOB, failure: { ...failure, kind } }),
  });
  update({ ...NO_JOB, job: { ...job, kind }, failure: undefined });
}

export function hasUnsavedWork(): boolean {
  return state.unsaved || isTraining();
}

function mayDiscard(file: File): boolean {
  const loss = state.unsaved ? "The model has not been downloaded" : "Training has not finished";
  return !hasUnsavedWork() || confirm(`${loss}. Discard it and open ${file.name}?`);
}

export function openData(file: File, sample?: File): void {
  if (!mayDiscard(file)) return;
  update({ ...NO_FILE, ...NO_PREDICTIONS, file, sample, model: undefined, unsaved: false });
  read();
}

/** What the page holds is replaced only once the file has proved to be a model. */
export function openModel(file: File): void {
  if (!mayDiscard(file)) return;
  run("open", file, (result) => ({
    ...NO_FILE,
    ...NO_PREDICTIONS,
    model: { ...result, source: file.name },
    unsaved: false,
  }));
}

/** The other choices that one choice changes. */
function impliedBy(name: string, choice: Choices[string]): Choices {
  // To a detector the target is a column of labels, so one that was named for another task would go unwatched.
  if (name === "task" && (choice === "novelty") !== (task() === "novelty")) return { target: undefined };
  // Only a swarm can use the graphics card.
  return name === "device" && choice ? { trainer: state.choices.trainer ?? "pso" } : {};
}

export function choose(name: string, choice: Choices[string]): void {
  const choices = { ...state.choices, ...impliedBy(name, choice), [name]: choice };
  update({ choices, failure: failureOf("read") });
  if (!(name in TRAINING_FIELDS)) read();
}

/** Goes back to the choices with which the model was trained. */
export function restoreChoices(): void {
  const { choices = {}, summary } = state.model ?? {};
  state.job?.discard();
  update({ ...NO_JOB, choices, summary, outdated: false, failure: undefined });
}

function source(): Source {
  const { file, choices } = state;
  const reading = {
    ...optionsOf(READING_FIELDS, choices, task()),
    task: choices.task as TaskOption | undefined,
  };
  return { file: file as File, reading };
}

function read(): void {
  run("read", source(), understood);
  update({ outdated: true });
}

/** A forecast is offered for a recording without classes, and for series beside which there is nothing to predict. */
function understood(summary: Summary): Partial<State> {
  const { choices } = state;
  const fresh = { summary, outdated: false };
  if (summary.windows) return fresh;
  const recording = summary.layout === "recording";
  const bare = summary.layout === "long" && summary.columns.every(({ role }) => BARE_ROLES.includes(role));
  const forecasts =
    !choices.task && !summary.classes && (recording || (bare && summary.channels.length === 1));
  return { ...fresh, recording, choices: forecasts ? { ...choices, task: "forecast" } : choices };
}

export function train(): void {
  const { file, choices } = state;
  if (!file || isTraining()) return;
  const training = { seed: SEED, ...optionsOf(TRAINING_FIELDS, choices, task()) };
  run("train", { ...source(), training }, (result) => ({
    ...NO_PREDICTIONS,
    model: { ...result, source: file.name, choices, summary: state.summary },
    unsaved: true,
  }));
}

export function stop(): void {
  state.job?.stop();
  update({ stopping: true });
}

export function predict(cases: File | undefined = state.cases): void {
  const model = currentModel();
  if (!model || !cases) return;
  update({ cases, predictions: undefined });
  const [reading, predicting] = [FILE_FIELDS, PREDICTING_FIELDS].map((fields) =>
    optionsOf(fields, state.caseChoices, model.task),
  );
  run("predict", { file: cases, reading, predicting, model: model.content }, (predictions) => ({
    predictions,
  }));
}

export function chooseForCases(name: string, choice: Choices[string]): void {
  update({ caseChoices: { ...state.caseChoices, [name]: choice } });
  predict();
}
