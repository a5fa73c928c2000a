import * as v from "valibot";
import { finite } from "../common/options.js";
import type { Dataset } from "../data/dataset.js";
import { axisOf } from "../data/windows/plan.js";
import { clamp } from "../math/bounds.js";
import { type Matrix, rowOf } from "../math/matrix.js";
import { dot, FEWEST_SUMMARISED, moments, quantiles } from "../math/statistics.js";
import type { EncoderKind } from "./kind.js";
import { type TrendsEncoder, trends } from "./trends.js";

/** Times are ages if the highest tenth of them is spread this many times as widely as the lowest. */
const THINNING_OUT = 1.5;
/** The shape of fewer times than this could be chance. */
const FEWEST_WINDOWS = 200;

/**
 * A unit's age at a window's end. It is read from the user's own time column, such as a count of cycles, and
 * never from a row's position: a later file need not start when the unit was new.
 */
export interface AgeEncoder {
  kind: "age";
  /** The input is (the age, held between `least` and `most`, less `mean`) × `scale`. */
  least: number;
  most: number;
  mean: number;
  scale: number;
  /** For a recording without such times, the input is estimated as a weighted sum of these inputs. */
  estimate: { inputs: TrendsEncoder; weights: Float32Array };
}

export function agesOf({ windows, channels }: Dataset): Float64Array | undefined {
  return windows && !windows.dated && axisOf(channels[0]) === "numbers" ? windows.ends : undefined;
}

/**
 * Gives nothing unless the times are ages. Units of different lifetimes start together and drop out one by one,
 * whereas a shared calendar stops for all at once, and says nothing of a later file.
 * `regress` gives the weights that estimate a target from what the `inputs` give.
 */
export async function fitAge(
  dataset: Dataset,
  inputs: TrendsEncoder,
  weight: number,
  regress: (target: Matrix) => Promise<Float32Array>,
): Promise<AgeEncoder | undefined> {
  const ages = agesOf(dataset);
  if (!ages || ages.length < FEWEST_WINDOWS || new Set(dataset.windows?.units).size < FEWEST_SUMMARISED)
    return undefined;
  const [least, young, old, most] = quantiles(ages, [0.01, 0.1, 0.9, 0.99]);
  if (most - old <= THINNING_OUT * (young - least) || !startTogether(dataset, ages)) return undefined;
  const { mean, deviation } = moments(ages.map((age) => clamp(age, least, most)));
  const code = { least, most, mean, scale: weight / deviation };
  const weights = await regress(scaledAges(code, ages));
  return { kind: "age", ...code, estimate: { inputs, weights } };
}

/** Whether most units have a window in the earlier half of all times, which units that follow each other do not. */
function startTogether({ windows }: Dataset, ages: Float64Array): boolean {
  const [middle] = quantiles(ages, [0.5]);
  const early = new Set(windows?.units.filter((_, i) => ages[i] <= middle));
  return early.size >= 0.75 * new Set(windows?.units).size;
}

function scaledAges(
  { least, most, mean, scale }: Omit<AgeEncoder, "kind" | "estimate">,
  ages: Float64Array,
): Matrix {
  const values = Float32Array.from(ages, (age) => (clamp(age, least, most) - mean) * scale);
  return { rows: ages.length, columns: 1, values };
}

function encode(encoder: AgeEncoder, dataset: Dataset): Matrix {
  const ages = agesOf(dataset);
  if (ages) return scaledAges(encoder, ages);
  const { inputs, weights } = encoder.estimate;
  const features = trends.encode(inputs, dataset);
  const estimates = new Float64Array(dataset.size).map(
    (_, i) => encoder.mean + dot(weights, rowOf(features, i)) / encoder.scale,
  );
  return scaledAges(encoder, estimates);
}

export const age: EncoderKind<AgeEncoder> = {
  schema: v.pipe(
    v.object({
      kind: v.literal("age"),
      least: finite,
      most: finite,
      mean: finite,
      scale: v.pipe(finite, v.gtValue(0)),
      estimate: v.object({ inputs: trends.schema, weights: v.instance(Float32Array) }),
    }),
    v.check(({ estimate }) => estimate.weights.length === trends.width(estimate.inputs)),
  ),
  width: () => 1,
  encode,
};
