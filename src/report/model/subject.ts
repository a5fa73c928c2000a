import { conform } from "../../data/conform.js";
import type { Channel, Dataset } from "../../data/dataset.js";
import type { DataInput } from "../../data/memory.js";
import type { Evaluation } from "../../model/evaluation.js";
import type { Model } from "../../model/model.js";
import type { Axis } from "../chart.js";
import { nameOf } from "../format.js";
import type { Importance } from "./importance.js";

export interface ModelReportOptions {
  /** The cases that the model was trained on. */
  data?: DataInput;
  /** Cases that training never saw. */
  test?: DataInput;
  /** The scores on `test` or, without one, from cross-validating on `data`. Left out, `test` is scored. */
  evaluation?: Evaluation & { folds?: number };
  title?: string;
}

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
}

export function subjectOf(model: Model, options: ModelReportOptions): Subject {
  const [data, test] = [options.data, options.test].map(
    (input) => input && conform(input, model.data.schema),
  );
  const evaluation = options.evaluation ?? (test && model.evaluate(test));
  return { model, shown: data ?? test, test, scored: evaluation && { evaluation, dataset: test ?? data } };
}

/** The name of each thing that the model predicts. */
export function targetNamesOf({ data: { schema } }: Model): string[] {
  const { target = { kind: "classes", name: "target" } } = schema;
  if (target.kind === "numbers") return target.names.map(nameOf);
  return [nameOf(target.kind === "curve" ? target.channel.name : target.name)];
}

export function timeAxis(model: Model, { positional, clock }: Pick<Channel, "positional" | "clock">): Axis {
  const name = model.data.schema.reading?.time;
  if (clock) return { label: `${nameOf(name ?? "time")} (seconds from the start)` };
  return positional ? { label: "position", whole: true } : { label: nameOf(name ?? "time") };
}

/** A label that can stand alone: a bare number gets the target's name, as in "digit 7". */
export function className(model: Model, label: unknown): string {
  return /^[-+\d.]+$/.test(`${label}`) ? `${targetNamesOf(model)[0]} ${nameOf(label)}` : nameOf(label);
}

/** A case's id, or else its place in the data. */
export function caseName(dataset: Dataset | undefined, index: number): string {
  return nameOf(dataset?.ids?.values[index] || `case ${index + 1}`);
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
