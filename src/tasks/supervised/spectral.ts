import type { Channel } from "../../data/dataset.js";
import { sampleCurves } from "../../data/readings.js";
import type { Candidate } from "../../ensemble/select.js";
import { encodedWidth } from "../../features/encoder.js";
import { fitSpectrum } from "../../features/spectrum.js";
import { mean, median } from "../../math/statistics.js";
import { DEFAULTS } from "./defaults.js";
import { fitRbfOn } from "./rbf.js";
import type { Refittable, Validation } from "./validation.js";

const SAMPLED_CURVES = 16;
/** A search would choose a narrower kernel, which fits the recordings in hand and fails on others. */
const KERNEL = { squared: true, bandwidth: 1 };

/** Ridge regression on RBF features of spectral bands. Smooth or short curves gain nothing from it. */
export const spectral: Candidate<Validation, Refittable> = {
  applies: ({ problem }) => problem.dataset.channels.some(vibrates),
  async fit(validation, earlier) {
    const { dataset } = validation.problem;
    const bands = fitSpectrum(dataset);
    const inputs = [bands, ...validation.columns(encodedWidth([bands]))];
    const result = await fitRbfOn(validation, "spectral bands", inputs, KERNEL);
    const favoured = earlier.find(({ isFavoured }) => isFavoured);
    if (!favoured) return result;
    if (result.error > DEFAULTS.spectralTolerance * favoured.error) return undefined;
    // Bands hold up when the load or speed changes, which held-out cases of the same recordings cannot show.
    favoured.isFavoured = false;
    return { ...result, isFavoured: true };
  },
};

function vibrates(channel: Channel): boolean {
  const { readings, crossings } = DEFAULTS.vibration;
  if ((median(channel.length) ?? 0) < readings) return false;
  const counts = sampleCurves(channel, SAMPLED_CURVES).map(({ values }) => {
    const level = mean(values);
    let count = 0;
    for (let k = 1; k < values.length; k++) if (values[k] > level !== values[k - 1] > level) count++;
    return count;
  });
  return (median(counts) ?? 0) >= crossings;
}
