import { curveAt, type Dataset } from "../data/dataset.js";

/** Each curve as its difference from its own last reading. */
function relative(dataset: Dataset): Dataset {
  const channels = dataset.channels.map((channel) => ({
    ...channel,
    offset: new Float64Array(dataset.size).map(
      (_, i) => curveAt(channel, i).values.findLast((value) => !Number.isNaN(value)) ?? 0,
    ),
  }));
  return { ...dataset, channels };
}

/** What may be done to cases before they are encoded. */
export const TRANSFORMS = { relative };

export type Transform = keyof typeof TRANSFORMS;

export function transformed(dataset: Dataset, transform: Transform | undefined): Dataset {
  return transform ? TRANSFORMS[transform](dataset) : dataset;
}
