// Both writers are large and seldom needed, so they are loaded on first use.
import { InputError } from "../common/errors.js";
import { Model } from "../model/model.js";
import type { ModelData } from "../model/model-data.js";
import type { OnnxLayout, OnnxOptions } from "./onnx/layout.js";

export interface OnnxExport {
  /** The contents of the .onnx file. */
  bytes: Uint8Array;
  /** What its inputs and outputs hold. The file's metadata has the same, as JSON. */
  layout: OnnxLayout;
}

/** The source of one ES module without imports, whose `predict` gives exactly what the model's does. */
export async function exportJs(model: Model): Promise<string> {
  const { moduleSource } = await import("./module.js");
  return moduleSource(dataOf(model));
}

/** A model made of feed-forward and process networks as an ONNX file, with its scaling included. */
export async function exportOnnx(model: Model, options: OnnxOptions = {}): Promise<OnnxExport> {
  const { onnxModel } = await import("./onnx/model.js");
  return onnxModel(dataOf(model), options);
}

function dataOf(model: Model): ModelData {
  if (model instanceof Model) return model.data;
  throw new InputError("Only a model can be exported: await train(), or open a saved one with loadModel().");
}
