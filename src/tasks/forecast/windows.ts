// A window model forecasts the change from its window's last value. With no members, that is the naive forecast.
import { anchorsOf, type Dataset } from "../../data/dataset.js";
import { readingsAt } from "../../data/readings.js";
import type { CurveDecoder } from "../../features/targets/decoder.js";
import type { Matrix } from "../../math/matrix.js";
import { valuesOf } from "../regress/task.js";

/** Makes the function that gives a window's last value. */
export function anchorsIn({ channels, target }: Dataset, { name }: CurveDecoder): (index: number) => number {
  const own = channels.find((channel) => channel.name === name) ?? channels[0];
  const anchors = anchorsOf(target);
  return (index) => anchors?.[index] ?? readingsAt(own, index).values.at(-1) ?? 0;
}

/** Makes the function that turns a window's changes into values. */
export function levelsIn(
  dataset: Dataset,
  decoder: CurveDecoder,
): (changes: unknown, index: number) => number[] {
  const anchorAt = anchorsIn(dataset, decoder);
  return (changes, index) => {
    const last = anchorAt(index);
    return (changes as number[]).map((change) => last + change);
  };
}

export function forecastsOf(decoder: CurveDecoder, outputs: Matrix, dataset: Dataset): number[][] {
  return valuesOf(decoder, outputs).map(levelsIn(dataset, decoder));
}
