// What the library does with a job. This file also runs in browsers.
import {
  crossValidate,
  exportJs,
  exportOnnx,
  loadModel,
  type Model,
  minimize,
  modelReport,
  parseDataset,
  train,
} from "../../dist/index.js";
import type { Job } from "./jobs.js";

export type Steps = Record<string, () => unknown>;

/** Each step may use what those before it made. */
export async function stepsOf({ csv, options, others = {} }: Job): Promise<Steps> {
  const settings = { task: options.task, seed: 1, threads: 1 };
  const data = await parseDataset(csv, options);
  let model: Model;
  let saved: string;
  return {
    read: () => parseDataset(csv, options),
    train: async () => (model = await train(data, settings)),
    ...Object.fromEntries(
      Object.entries(others).map(([name, own]) => [
        `train ${name}`,
        () => train(data, { ...settings, ...own }),
      ]),
    ),
    "cross-validate": () => crossValidate(data, settings),
    predict: () => model.predict(data),
    save: () => (saved = JSON.stringify(model)),
    load: () => loadModel(saved),
    "export a module": () => exportJs(model),
    ...(!options.horizon && { "export ONNX": () => exportOnnx(model) }),
    report: () => modelReport(model, { data }),
  };
}

/** The default search of a rippled bowl. */
export function search(dimensions: number, maxEvaluations: number): Promise<unknown> {
  const bounds = Array.from({ length: dimensions }, (): [number, number] => [-3, 5]);
  const bowl = (x: number[]): number => x.reduce((sum, value) => sum + value ** 2 - Math.cos(5 * value), 0);
  return minimize(bowl, { bounds, seed: 1, maxEvaluations });
}
