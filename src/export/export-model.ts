// Both writers are large and seldom needed, so they are loaded on first use.
import * as v from "valibot";
import { InputError } from "../common/errors.js";
import { callback, parseOptions } from "../common/options.js";
import { Model } from "../model/model.js";
import type { ModelData } from "../model/model-data.js";
import { warn } from "../model/warnings.js";
import type { OnnxLayout, OnnxOptions } from "./onnx/layout.js";

export interface OnnxExport {
  /** The contents of the .onnx file. */
  bytes: Uint8Array;
  /** What its inputs and outputs hold. The file's metadata has the same, as JSON. */
  layout: OnnxLayout;
}

export interface ExportOptions {
  /** Takes the warning that an export holds training cases. By default the console shows it. */
  onWarning?: (message: string) => void;
}

const onWarning = v.optional(callback<(message: string) => void>());

/** The source of one ES module without imports, whose `predict` gives exactly what the model's does. */
export async function exportJs(model: Model, options: ExportOptions = {}): Promise<string> {
  const { moduleSource } = await import("./module.js");
  const checked = parseOptions(v.strictObject({ onWarning }), options);
  const data = dataOf(model);
  if (data.training.holdsCases) warnOfCases(data, checked);
  return moduleSource(data);
}

/** A classifier, regressor or fault detector as an ONNX file, which takes raw values on a fixed grid. */
export async function exportOnnx(
  model: Model,
  options: OnnxOptions & ExportOptions = {},
): Promise<OnnxExport> {
  const { onnxModel } = await import("./onnx/model.js");
  const { onWarning: listener, ...others } = parseOptions(v.looseObject({ onWarning }), options);
  const data = dataOf(model);
  const exported = onnxModel(data, others);
  // Only a detector's graph has the novelty score, which is where most such models hold their cases.
  const { members, task, training } = data;
  const hasCentres =
    task.kind === "novelty" || members.some(({ encoders }) => encoders.some(({ kind }) => kind === "rbf"));
  if (training.holdsCases && (hasCentres || ("decoder" in task && "shapes" in (task.decoder ?? {}))))
    warnOfCases(data, { onWarning: listener });
  return exported;
}

function warnOfCases({ schema }: ModelData, options: ExportOptions): void {
  const message =
    "This export holds some training cases, as its model from curveswarm 0.1.0 does. " +
    "Share it only as you would the data, or train the model again.";
  warn([{ key: "holds cases", message }], schema, options.onWarning);
}

function dataOf(model: Model): ModelData {
  if (model instanceof Model) return model.data;
  throw new InputError("Only a model can be exported: await train(), or open a saved one with loadModel().");
}
