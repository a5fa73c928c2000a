export { type ExportOptions, exportJs, exportOnnx, type OnnxExport } from "./export-model.js";
export type { OnnxLayout, OnnxOptions } from "./onnx/layout.js";
