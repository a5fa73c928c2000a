import { env, InferenceSession, Tensor } from "onnxruntime-web";
import type { Dataset } from "../../src/data/dataset.js";
import { readingsAt } from "../../src/data/readings.js";
import type { OnnxLayout } from "../../src/export/index.js";
import { agesOf } from "../../src/features/age.js";

env.wasm.numThreads = 1;

type Rows = Record<string, (number | string)[][]>;

/** Runs an ONNX file on the rows of each input, or on the first `cases`, and gives each output as a row per case. */
export async function runOnnx(
  bytes: Uint8Array,
  rows: Rows,
  cases?: number,
): Promise<Record<string, unknown[]>> {
  const session = await InferenceSession.create(bytes);
  const feeds = session.inputNames.map((name) => {
    const [values, shape] = [
      rows[name].slice(0, cases).flat(),
      [cases ?? rows[name].length, rows[name][0].length],
    ];
    const tensor =
      name === "categories"
        ? new Tensor("string", values as string[], shape)
        : new Tensor("float64", values as number[], shape);
    return [name, tensor];
  });
  const outputs = await session.run(Object.fromEntries(feeds));
  await session.release();
  return Object.fromEntries(Object.entries(outputs).map(([name, tensor]) => [name, toRows(tensor)]));
}

function toRows({ data, dims: [cases, width] }: Tensor): unknown[] {
  const values = Array.from<unknown>(data);
  if (width === undefined) return values;
  return Array.from({ length: cases }, (_, i) => values.slice(i * width, (i + 1) * width));
}

/** Cases that have a model's inputs, as the rows of its ONNX file. Nothing if a reading lies off the grid. */
export function rowsOf(dataset: Dataset, layout: Omit<OnnxLayout, "output">): Rows | undefined {
  const places = layout.channels.map(({ times }) => new Map(times.map((time, k) => [time, k])));
  const rows: Rows = { input: [], categories: [], age: [] };
  for (let i = 0; i < dataset.size; i++) {
    const curves = places.map(({ size }) => new Array<number>(size).fill(Number.NaN));
    for (const [c, channel] of dataset.channels.entries()) {
      const { times, values } = readingsAt(channel, i);
      for (const [k, time] of times.entries()) {
        const place = places[c].get(time);
        if (place === undefined) return undefined;
        curves[c][place] = values[k];
      }
    }
    const cells = (wanted: string): (number | string)[] =>
      dataset.columns.filter(({ kind }) => kind === wanted).map(({ values }) => values[i] ?? "");
    rows.input.push([...curves.flat(), ...cells("number")]);
    rows.categories.push(cells("category"));
    rows.age.push([agesOf(dataset)?.[i] ?? Number.NaN]);
  }
  return rows;
}
