import { env, InferenceSession, Tensor } from "onnxruntime-web";

env.wasm.numThreads = 1;

/** Runs an ONNX file on rows of numbers and of categories, and gives each output as a row per case. */
export async function runOnnx(bytes, rows: { input?: number[][]; categories?: string[][] }) {
  const session = await InferenceSession.create(bytes);
  const types = { input: "float64", categories: "string" };
  const feeds = session.inputNames.map((name) => [
    name,
    new Tensor(types[name], rows[name].flat(), [rows[name].length, rows[name][0].length]),
  ]);
  const outputs = await session.run(Object.fromEntries(feeds));
  await session.release();
  return Object.fromEntries(Object.entries(outputs).map(([name, tensor]) => [name, toRows(tensor)]));
}

function toRows({ data, dims: [cases, width] }) {
  if (width === undefined) return Array.from(data);
  return Array.from({ length: cases }, (_, i) => Array.from(data.slice(i * width, (i + 1) * width)));
}
