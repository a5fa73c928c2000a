import type { Dataset } from "../data/dataset.js";
import { classify } from "./classify/fit.js";
import type { TaskFitter } from "./fitter.js";
import { forecast } from "./forecast/fit.js";
import { novelty } from "./novelty/fit.js";
import { regress } from "./regress/fit.js";
import { TASK_NAMES, type Task, type TaskName } from "./tasks.js";

const FITTERS: { [Name in TaskName]: TaskFitter<Task<Name>> } = { classify, regress, forecast, novelty };

export function taskFitter(name: TaskName): TaskFitter<Task> {
  return FITTERS[name] as TaskFitter<Task>;
}

/** The task that the user named, or else the one that the cases call for. A regression with a horizon is a forecast. */
export function taskOf(dataset: Dataset, named?: TaskName): TaskName {
  if (named && named !== "regress") return named;
  return TASK_NAMES.find((name) => FITTERS[name].applies(dataset)) as TaskName;
}
