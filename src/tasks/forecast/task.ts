import { InputError } from "../../common/errors.js";
import { subset } from "../../data/dataset.js";
import { lastWindows } from "../../data/windows/select.js";
import { type Time, timeOf } from "../../data/windows/times.js";
import { conform } from "../../io/conform.js";
import type { DataInput } from "../../io/memory.js";
import type { Predictor } from "../../model/model-data.js";
import { type PredictOptions, predictInDetail } from "../../model/predict.js";

/** What one unit's channel is expected to do after the end of its recording. */
export interface Forecast {
  /** The unit, where the recording names its units. */
  id?: string;
  times: Time[];
  prediction: number[];
  lower?: number[];
  upper?: number[];
  /** That of the last window. */
  novelty: number;
}

export function forecast(
  predictor: Predictor,
  input: DataInput,
  options: Omit<PredictOptions, "times">,
): Forecast[] {
  if (!predictor.schema.windowing?.horizon)
    throw new InputError("Only a model that was trained with a horizon can forecast.");
  const dataset = conform(input, predictor.schema);
  const { windows } = dataset;
  if (!windows) return [];
  const last = lastWindows(windows);
  return predictInDetail(predictor, subset(dataset, last), options).map(({ time: _, ...detail }, k) => ({
    ...(dataset.ids && { id: dataset.ids.values[last[k]] }),
    times: (detail.prediction as number[]).map((_, lead) => timeOf(windows, last[k], lead + 1)),
    ...(detail as Omit<Forecast, "times">),
  }));
}
