import { range } from "../common/matrix.js";
import { type Dataset, type Label, subset } from "../data/dataset.js";
import type { Predictor } from "../model/model-data.js";
import {
  mapRows,
  outputsOf,
  type Prediction,
  type PredictOptions,
  predictionReader,
} from "../model/predict.js";
import { csvLine } from "./csv.js";

/** Cases are turned into text in blocks of about this many numbers. */
const BLOCK_SIZE = 2 ** 18;

/** The columns after the id, and each case's rows of them. */
interface Layout {
  header: string[];
  rowsOf(prediction: Prediction): Label[][];
}

/** The predictions as CSV, a piece at a time. The dataset was read for this model; cases without ids are numbered from 1. */
export function* predictionsCsv(
  predictor: Predictor,
  dataset: Dataset,
  options: PredictOptions,
): Generator<string> {
  const read = predictionReader(predictor, options);
  const { header, rowsOf } = layoutOf(predictor, options);
  const idName = dataset.ids?.name || "case";
  yield csvLine([header.includes(idName) ? "id" : idName, ...header]);

  const step = Math.ceil(
    BLOCK_SIZE /
      (predictor.decoder.kind === "curve"
        ? (options.times ?? predictor.decoder.times).length
        : header.length),
  );
  for (let start = 0; start < dataset.size; start += step) {
    const block = subset(dataset, range(start, Math.min(start + step, dataset.size)));
    const lines = mapRows(outputsOf(predictor.members, block), read).flatMap((prediction, i) =>
      rowsOf(prediction).map((row) => csvLine([block.ids?.values[i] ?? start + i + 1, ...row])),
    );
    yield lines.join("");
  }
}

function layoutOf({ decoder, residuals }: Predictor, { times }: PredictOptions): Layout {
  if (decoder.kind === "classes") {
    return {
      header: ["prediction", ...decoder.labels.map((label) => `probability_${label}`)],
      rowsOf: ({ prediction, probabilities = [] }) => [[prediction as Label, ...probabilities]],
    };
  }
  const fields = residuals ? (["prediction", "lower", "upper"] as const) : (["prediction"] as const);
  const cellsAt = (prediction: Prediction, k: number): number[] =>
    fields.map((field) => (prediction[field] as number[])[k]);
  if (decoder.kind === "curve") {
    const at = Array.from(times ?? decoder.times);
    return {
      header: ["time", ...fields],
      rowsOf: (prediction) => at.map((time, k) => [time, ...cellsAt(prediction, k)]),
    };
  }
  if (decoder.names.length === 1) {
    return {
      header: [...fields],
      rowsOf: (prediction) => [fields.map((field) => prediction[field] as number)],
    };
  }
  return {
    header: decoder.names.flatMap((name) => fields.map((field) => `${field}_${name}`)),
    rowsOf: (prediction) => [decoder.names.flatMap((_, k) => cellsAt(prediction, k))],
  };
}
