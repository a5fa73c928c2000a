import * as v from "valibot";
import { type Dataset, subset } from "../data/dataset.js";
import { classify } from "./classify/task.js";
import { forecast } from "./forecast/task.js";
import { novelty } from "./novelty/task.js";
import { regress } from "./regress/task.js";
import type { Guess, Metric, Prediction, Predictor, TaskKind } from "./task.js";

/** Every task, under the name in its `kind` field. */
const KINDS = { classify, regress, forecast, novelty };

export type TaskName = keyof typeof KINDS;
/** What a model stores that is particular to its task. */
export type Task<Name extends TaskName = TaskName> = v.InferOutput<(typeof KINDS)[Name]["schema"]>;
export type PredictionOf<Name extends TaskName> = ReturnType<(typeof KINDS)[Name]["predictInDetail"]>[number];
export type Evaluation<Name extends TaskName = TaskName> = ReturnType<(typeof KINDS)[Name]["score"]>;

export const TASK_NAMES = Object.keys(KINDS) as TaskName[];
export const taskSchema: v.GenericSchema<Task> = v.union(Object.values(KINDS).map(({ schema }) => schema));

export function taskKind(name: TaskName): TaskKind<Task, Prediction, Evaluation> {
  return KINDS[name] as TaskKind<Task, Prediction, Evaluation>;
}

/** The predictions for some of a dataset's cases, beside the baseline's. */
export function guessesOf(
  predictor: Predictor<Task>,
  dataset: Dataset,
  cases: Int32Array,
  level?: number,
): Guess[] {
  const { predictInDetail, predictForScoring = predictInDetail, baseline } = taskKind(predictor.task.kind);
  const some = subset(dataset, cases);
  const trivial = baseline(predictor.task, some);
  return predictForScoring(predictor, some, { level }).map((predicted, i) => ({
    index: cases[i],
    predicted,
    baseline: trivial[i],
  }));
}

/** A metric's value beside the baseline's. `target` is set where it is that of one of several targets. */
export type MetricRow = Metric & { name: string; value: number; baseline: number; target?: string };

/** The metrics that an evaluation has, and then those of each of several targets. */
export function metricRows({
  task,
  metrics,
  baseline,
  metricLabels,
}: Pick<Evaluation, "task" | "metrics" | "baseline" | "metricLabels">): MetricRow[] {
  const rowsOf = (ours: object, theirs: object, target?: string): MetricRow[] =>
    Object.entries(taskKind(task).metrics)
      .filter(([name]) => name in ours && !Number.isNaN(Reflect.get(ours, name)))
      .map(([name, metric]) => ({
        ...metric,
        name,
        label: metricLabels?.[name] ?? metric.label,
        value: Reflect.get(ours, name),
        baseline: Reflect.get(theirs, name),
        target,
      }));
  const [targets = [], baselines = []] = [metrics, baseline].map((own) =>
    "targets" in own ? own.targets : [],
  );
  return [...rowsOf(metrics, baseline), ...targets.flatMap((own, k) => rowsOf(own, baselines[k], own.name))];
}
