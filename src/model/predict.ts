import { OptionError } from "../common/errors.js";
import { type Dataset, subset } from "../data/dataset.js";
import { findMisfits, type Warning } from "../data/misfit.js";
import { lastWindows } from "../data/windows/select.js";
import { timeOf } from "../data/windows/times.js";
import { conform } from "../io/conform.js";
import type { DataInput } from "../io/memory.js";
import { noveltyOf } from "../tasks/novelty/novelty.js";
import type { EvaluateOptions, Prediction, PredictOptions } from "../tasks/task.js";
import { taskKind } from "../tasks/tasks.js";
import type { ModelData } from "./model-data.js";
import { asOneRow } from "./one-row.js";
import type { BatchOptions } from "./options.js";
import { warn } from "./warnings.js";

/** Refuses the options that this model cannot follow. */
export function checkApplicable({ task, schema }: ModelData, options: BatchOptions & EvaluateOptions): void {
  const { times, quantiles, latest, healthy } = options;
  if (latest && !schema.windowing) throw new OptionError("latest", "applies only to a model of a recording.");
  if (healthy && taskKind(task.kind).departure !== "fault")
    throw new OptionError("healthy", "applies only to a fault detector.");
  if (times && !taskKind(task.kind).times?.(task))
    throw new OptionError("times", "applies only to a model that predicts a curve.");
  if (quantiles && !taskKind(task.kind).hasIntervals?.(task))
    throw new OptionError("quantiles", "applies only to a model of quantities that has intervals.");
}

/** The inputs that do not fit the model, as its task judges them. */
export function misfitsOf({ schema, task }: ModelData, dataset: Dataset): Warning[] {
  return findMisfits(dataset, schema, taskKind(task.kind).departure);
}

/** The cases that the options ask for. */
export function selected(dataset: Dataset, { latest }: BatchOptions): Dataset {
  return latest && dataset.windows ? subset(dataset, lastWindows(dataset.windows)) : dataset;
}

/** The cases with the inputs of training, in their order. It warns of inputs that do not fit. */
export function casesOf(data: ModelData, input: DataInput, options: BatchOptions): Dataset {
  const { schema } = data;
  checkApplicable(data, options);
  const row = asOneRow(input, schema);
  const dataset = row ?? selected(conform(input, schema), options);
  const misfits = misfitsOf(data, dataset);
  if (misfits.length === 0) return dataset;
  warn(misfits, schema, options.onWarning);
  // The callback may itself have predicted a row, which replaces this one.
  return (row && asOneRow(input, schema)) ?? dataset;
}

/** The task's predictions, each with its novelty and, for a window, its time. */
export function detailsOf(data: ModelData, dataset: Dataset, options: PredictOptions): Prediction[] {
  const { windows } = dataset;
  const details = taskKind(data.task.kind).predictInDetail(data, dataset, options);
  const novelty = details[0]?.novelty === undefined ? noveltyOf(data.novelty, dataset) : undefined;
  return details.map((detail, i) => ({
    ...detail,
    ...(novelty && { novelty: novelty[i] }),
    ...(windows && { time: timeOf(windows, i) }),
  }));
}

/** The details, each with its case's id if the cases have any. */
export function withIds<D extends object>(details: D[], { ids }: Dataset): (D & { id?: string })[] {
  return ids ? details.map((detail, i) => ({ id: ids.values[i], ...detail })) : details;
}
