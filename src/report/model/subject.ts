import * as v from "valibot";
import { parseOptions } from "../../common/options.js";
import type { Channel, Dataset } from "../../data/dataset.js";
import { timeInWords, timeOf } from "../../data/windows/times.js";
import { rowsIn } from "../../data/windows/windowing.js";
import { DEFAULT_LEVEL } from "../../ensemble/calibration.js";
import { conform } from "../../io/conform.js";
import type { DataInput } from "../../io/memory.js";
import type { Model } from "../../model/model.js";
import { levelSchema } from "../../model/predict-options.js";
import type { Evaluation } from "../../tasks/tasks.js";
import type { Axis } from "../chart.js";
import { nameOf } from "../format.js";
import type { Importance } from "./importance.js";

const TIME_UNITS: [name: string, seconds: number][] = [
  ["days", 86_400],
  ["hours", 3600],
  ["minutes", 60],
];

export interface ModelReportOptions {
  /** The cases that the model was trained on. */
  data?: DataInput;
  /** Cases that training never saw. */
  test?: DataInput;
  /** The scores on `test`, or from cross-validating on `data`. Left out, `test` is scored. */
  evaluation?: Evaluation & { folds?: number };
  /** The fraction of true values that the evaluation's intervals were to hold: 0.9 by default. */
  level?: number;
  title?: string;
}

const optionsSchema = v.strictObject({
  data: v.optional(v.unknown()),
  test: v.optional(v.unknown()),
  evaluation: v.optional(v.unknown()),
  level: v.optional(levelSchema),
  title: v.optional(v.string("a string")),
});

/** All that a section of the report may speak of. The datasets have the model's inputs, in its order. */
export interface Subject {
  model: Model;
  /** The cases to show: the training cases where they were given. */
  shown?: Dataset;
  test?: Dataset;
  scored?: Scored;
  importance?: Importance;
}

/** Held-out scores, and the dataset whose cases they number. */
export interface Scored {
  evaluation: Evaluation & { folds?: number };
  dataset?: Dataset;
  level: number;
}

export function subjectOf(model: Model, options: ModelReportOptions): Subject {
  parseOptions(optionsSchema, options);
  const [data, test] = [options.data, options.test].map(
    (input) => input && conform(input, model.data.schema),
  );
  const { level = DEFAULT_LEVEL } = options;
  const evaluation: Scored["evaluation"] | undefined =
    options.evaluation ?? (test && model.evaluate(test, { level }));
  return {
    model,
    shown: data ?? test,
    test,
    scored: evaluation && { evaluation, dataset: evaluation.folds === undefined ? test : data, level },
  };
}

/** The name of each thing that the model predicts. */
export function targetNamesOf({ data: { schema } }: Model): string[] {
  if (schema.windowing?.targets) return schema.windowing.targets.map(nameOf);
  const { target = { kind: "classes", name: "target" } } = schema;
  if (target.kind === "numbers") return target.names.map(nameOf);
  return [nameOf(target.kind === "curve" ? target.channel.name : target.name)];
}

/** The axis along a curve. `where` replaces the remark on what its numbers count from. */
export function timeAxis(
  model: Model,
  { positional, clock }: Pick<Channel, "positional" | "clock">,
  where?: string,
): Axis {
  const { time, layout } = model.data.schema.reading ?? {};
  const { windowing } = model.data.schema;
  if (windowing) where ??= "from the window's end";
  // Closed days and hours are no part of such a window, so its rows are not a fixed time apart.
  if (windowing?.calendar?.kind === "weekly")
    return { label: `periods ${where}`, unit: windowing.spacing, whole: true };
  if (clock && windowing) {
    const length = rowsIn(windowing.window, windowing.spacing) * windowing.spacing;
    const [name, unit] = TIME_UNITS.find(([, seconds]) => length >= 3 * seconds) ?? ["seconds", 1];
    return { label: `${name} ${where}`, unit };
  }
  if (clock) return { label: `${nameOf(time ?? "time")} (seconds ${where ?? "from the start"})` };
  // Numbers in a header may as well be wavelengths as times.
  const name = positional || (layout === "wide" && !time) ? "position" : nameOf(time ?? "time");
  return { label: where ? `${name} ${where}` : name, whole: positional };
}

/** Text that can stand alone: a bare number is told what it is, as in "class 7". */
function standalone(kind: string, value: unknown): string {
  return /^[-+\d.]+$/.test(`${value}`) ? `${nameOf(kind)} ${nameOf(value)}` : nameOf(value);
}

export function className(label: unknown): string {
  return standalone("class", label);
}

/** A case's id, or else its place in the data. */
export function caseName(dataset: Dataset | undefined, index: number): string {
  const ids = dataset?.ids;
  const id = ids?.values[index] && standalone(ids.name, ids.values[index]);
  const windows = dataset?.windows;
  if (!windows) return id || `case ${index + 1}`;
  return `${id ? `${id}, ` : ""}window to ${timeInWords(timeOf(windows, index), windows, index)}`;
}

/** The file that the cases came from, without the folders above it. */
export function fileName(dataset: Dataset | undefined): string | undefined {
  return dataset?.source?.name.split(/[\\/]/).findLast(Boolean);
}

/** The axis along a predicted curve. */
export function targetAxis(model: Model): Axis {
  const { target } = model.data.schema;
  return timeAxis(model, target?.kind === "curve" ? target.channel : {});
}
