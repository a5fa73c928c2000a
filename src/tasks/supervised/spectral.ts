import type { Channel } from "../../data/dataset.js";
import { sampleCurves } from "../../data/readings.js";
import type { Candidate } from "../../ensemble/select.js";
import { encodedWidth } from "../../features/encoder.js";
import { fitSpectrum } from "../../features/spectrum.js";
import { mean, median, moments } from "../../math/statistics.js";
import { DEFAULTS } from "./defaults.js";
import { fitRbfOn } from "./rbf.js";
import type { Refittable, Validation } from "./validation.js";

const SAMPLED_CURVES = 16;
const PARTS = 8;
/** A search would choose a narrower kernel, which fits the recordings in hand and fails on others. */
const KERNEL = { squared: true, bandwidth: 0.5 };

/** Ridge regression on RBF features of spectral bands. Smooth or short curves gain nothing from it. */
export const spectral: Candidate<Validation, Refittable> = {
  applies: ({ problem }) => problem.dataset.channels.some(vibrates),
  async fit(validation, earlier) {
    const { dataset } = validation.problem;
    const bands = await fitSpectrum(dataset);
    const inputs = [bands, ...validation.columns(encodedWidth([bands]))];
    const result = await fitRbfOn(validation, "spectral bands", inputs, KERNEL);
    const favoured = (await earlier).find(({ isFavoured }) => isFavoured);
    if (!favoured) return result;
    if (result.error > DEFAULTS.spectralTolerance * favoured.error) return undefined;
    // Bands hold up when the load or speed changes, which held-out cases of the same recordings cannot show.
    return { ...result, isFavoured: true };
  },
};

function vibrates(channel: Channel): boolean {
  if ((median(channel.length) ?? 0) < DEFAULTS.vibration.readings) return false;
  const curves = sampleCurves(channel, SAMPLED_CURVES);
  return 2 * curves.filter(({ values }) => oscillates(values)).length > curves.length;
}

/** Whether a curve crosses its mean often, while the means of its parts stay close to it. */
function oscillates(values: Float64Array): boolean {
  const { crossings, drift } = DEFAULTS.vibration;
  const { mean: level, deviation } = moments(values);
  let count = 0;
  for (let k = 1; k < values.length; k++) if (values[k] > level !== values[k - 1] > level) count++;
  if (count < crossings) return false;
  const size = Math.floor(values.length / PARTS);
  const levels = Array.from({ length: PARTS }, (_, k) => mean(values.subarray(k * size, (k + 1) * size)));
  return moments(levels).deviation <= drift * deviation;
}
