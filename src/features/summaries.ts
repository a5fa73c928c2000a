import * as v from "valibot";
import { finite } from "../common/options.js";
import type { Dataset } from "../data/dataset.js";
import { readingsAt } from "../data/readings.js";
import type { Matrix } from "../math/matrix.js";
import { flooredScale, scaled } from "../math/scaling.js";
import { moments } from "../math/statistics.js";
import type { EncoderKind } from "./kind.js";

/** A curve's mean, its spread, its dip and its peak from that mean, and its usual and its largest step. */
const TRAITS = 6;

/** Curves as a few figures that do not depend on when things happen in them. */
export interface TraitsEncoder {
  kind: "traits";
  /** Trait k enters as (its value − `means[k]`) × `gains[k]`. */
  channels: { means: number[]; gains: number[] }[];
}

export function fitTraits(dataset: Dataset): TraitsEncoder {
  const traits = traitsOf(dataset);
  const channels = dataset.channels.map((_, c) => {
    const each = Array.from({ length: TRAITS }, (_, k) =>
      moments(traits, TRAITS * c + k, TRAITS * dataset.channels.length),
    );
    const size = each[1].mean || Math.abs(each[0].mean);
    return {
      means: each.map(({ mean }) => mean),
      gains: each.map(({ spread }) => flooredScale(spread, size)),
    };
  });
  return { kind: "traits", channels };
}

/** One row per case, with NaN for a curve without readings. */
function traitsOf({ size, channels }: Dataset): Float64Array {
  const traits = new Float64Array(size * channels.length * TRAITS).fill(Number.NaN);
  channels.forEach((channel, c) => {
    for (let i = 0; i < size; i++) {
      const { values } = readingsAt(channel, i);
      if (values.length > 0) traits.set(describe(values), (i * channels.length + c) * TRAITS);
    }
  });
  return traits;
}

function describe(values: Float64Array): number[] {
  const { mean, spread } = moments(values);
  let least = values[0];
  let most = least;
  let steps = 0;
  let largest = 0;
  for (let k = 1; k < values.length; k++) {
    const step = Math.abs(values[k] - values[k - 1]);
    steps += step;
    if (step > largest) largest = step;
    if (values[k] < least) least = values[k];
    if (values[k] > most) most = values[k];
  }
  return [mean, spread, mean - least, most - mean, steps / values.length, largest];
}

function encode({ channels }: TraitsEncoder, dataset: Dataset): Matrix {
  const [means, gains] = [channels.flatMap((code) => code.means), channels.flatMap((code) => code.gains)];
  const traits = traitsOf(dataset);
  const values = new Float32Array(traits.length);
  for (let at = 0; at < values.length; at++)
    values[at] = scaled(traits[at], means[at % means.length], gains[at % means.length]);
  return { rows: dataset.size, columns: means.length, values };
}

const perTrait = v.pipe(v.array(finite), v.length(TRAITS));

export const traits: EncoderKind<TraitsEncoder> = {
  schema: v.object({
    kind: v.literal("traits"),
    channels: v.array(v.object({ means: perTrait, gains: perTrait })),
  }),
  width: ({ channels }) => TRAITS * channels.length,
  encode,
};
