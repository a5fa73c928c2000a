import { csvLine } from "../cli/csv.js";
import { printWarning } from "../cli/warnings.js";
import { OptionError } from "../common/errors.js";
import { type Dataset, type Label, subset } from "../data/dataset.js";
import { type Time, timeInWords } from "../data/windows/times.js";
import type { Windows } from "../data/windows/windowing.js";
import { range } from "../math/matrix.js";
import type { Model } from "./model.js";
import type { Predictor } from "./model-data.js";
import { detailsOf, type Prediction, type PredictOptions } from "./predict.js";

/** Cases are turned into text in blocks of about this many numbers. */
const BLOCK_SIZE = 2 ** 18;

/** Some columns, and each case's rows of them. */
interface Layout {
  header: string[];
  rowsOf(prediction: Prediction): Label[][];
}

/** The predictions as CSV, a piece at a time. The dataset was read for this model. */
export function* predictionsCsv(
  predictor: Predictor,
  dataset: Dataset,
  options: PredictOptions,
): Generator<string> {
  const { header, rowsOf } = layoutOf(predictor, options);
  const { decoder } = predictor;
  const { ids, windows } = dataset;
  const step = Math.ceil(
    BLOCK_SIZE / (decoder.kind === "curve" ? (options.times ?? decoder.times).length : header.length + 2),
  );
  // Cases without ids are numbered from 1, unless their times tell them apart.
  const hasId = ids !== undefined || !windows;
  let text = headerLine(hasId && (ids?.name || "case"), [...(windows ? ["time"] : []), ...header]);
  for (let start = 0; start === 0 || start < dataset.size; start += step) {
    const block = subset(dataset, range(start, Math.min(start + step, dataset.size)));
    detailsOf(predictor, block, options).forEach((detail, i) => {
      const id = hasId ? [block.ids?.values[i] ?? start + i + 1] : [];
      const time = windows ? [timeInWords(detail.time as Time, windows)] : [];
      for (const row of rowsOf(detail)) text += csvLine([...id, ...time, ...row, detail.novelty as number]);
    });
    yield text;
    text = "";
  }
}

/** Each unit's forecast past its end as CSV, with a row for each time. */
export function forecastCsv(model: Model, dataset: Dataset, { level, times }: PredictOptions): string {
  if (times)
    throw new OptionError("times", "does not apply to a forecast, whose times follow the recording's.");
  const fields = fieldsOf(model.data);
  const lines = model
    .forecast(dataset, { level, onWarning: printWarning })
    .flatMap((forecast) =>
      forecast.times.map((time, k) =>
        csvLine([
          ...(forecast.id === undefined ? [] : [forecast.id]),
          timeInWords(time, dataset.windows as Windows),
          ...fields.map((field) => (forecast[field] as number[])[k]),
          forecast.novelty,
        ]),
      ),
    );
  return (
    headerLine(dataset.ids !== undefined && (dataset.ids.name || "id"), ["time", ...fields]) + lines.join("")
  );
}

function headerLine(idName: string | false, names: string[]): string {
  const header = [...names, "novelty"];
  return csvLine(idName === false ? header : [header.includes(idName) ? "id" : idName, ...header]);
}

function fieldsOf({ residuals }: Predictor): ("prediction" | "lower" | "upper")[] {
  return residuals ? ["prediction", "lower", "upper"] : ["prediction"];
}

function layoutOf(predictor: Predictor, { times }: PredictOptions): Layout {
  const { decoder, detector } = predictor;
  if (decoder.kind === "classes") {
    return {
      header: ["prediction", ...(detector ? [] : decoder.labels).map((label) => `probability_${label}`)],
      rowsOf: ({ prediction, probabilities = [] }) => [[prediction as Label, ...probabilities]],
    };
  }
  const fields = fieldsOf(predictor);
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
