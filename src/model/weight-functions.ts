import { evenTimes } from "../data/readings.js";
import { duration, expand } from "../features/basis/basis.js";
import type { ChannelCode } from "../features/basis/encoder.js";
import { projectorFor } from "../features/basis/projection.js";
import { encodedWidth } from "../features/encoder.js";
import type { ModelData } from "./model-data.js";
import { networksOf } from "./networks.js";

const DEFAULT_POINTS = 201;

/** A first-layer unit that computes activation(Σ ∫ w(t)·x(t) dt − threshold), plus any plain columns' part. */
export interface ProcessNeuron {
  /** The name of the model's member that holds it. */
  member: string;
  threshold: number;
  /** Per channel, w(t): per unit of the channel, per unit of time. */
  weights: { channel: string; times: number[]; values: number[] }[];
}

/** Reads every process neuron back into the user's own units, at `times` or over each channel's range. */
export function processNeurons(
  { members, schema, task }: ModelData,
  times?: ArrayLike<number>,
): ProcessNeuron[] {
  const decoder = "decoder" in task ? task.decoder : undefined;
  return networksOf(members).flatMap(({ name, encoders, learner: network }) => {
    const place = encoders.findIndex(({ kind }) => kind === "curves");
    const encoder = encoders[place];
    if (encoder?.kind !== "curves") return [];
    const [{ units, bias }] = network.layers;
    return Array.from({ length: units }, (_, unit) => {
      const first = unit * (network.inputs + Number(bias));
      let at = first + encodedWidth(encoders.slice(0, place));
      // In a linear regression the neuron's sum is the prediction itself, so it takes the target's units.
      const isOutput = network.layers.length === 1 && decoder?.kind === "numbers";
      const [mean, unitScale] = isOutput ? [decoder.means[unit], decoder.scales[unit]] : [0, 1];
      let threshold = -mean - (bias ? unitScale * network.weights[first + network.inputs] : 0);
      const weights = encoder.channels.map((code, c) => {
        const coefficients = code.means.map(() => unitScale * code.scale * network.weights[at++]);
        threshold += responseToMean(code, coefficients);
        const grid = Array.from(times ?? evenTimes(code.basis, DEFAULT_POINTS));
        const values = expand(code.basis, coefficients, grid).map((value) => value / duration(code.basis));
        return { channel: schema.channels[c].name, times: grid, values };
      });
      return { member: name, threshold, weights };
    });
  });
}

/** ∫ w(t)·x(t) dt for the mean training curve, which the encoder subtracts from every case. */
function responseToMean({ basis, level, means }: ChannelCode, coefficients: Float64Array): number {
  const ofLevel = new Float64Array(basis.size);
  projectorFor(basis).project(
    { times: Float64Array.of(basis.start), values: Float64Array.of(level) },
    0,
    ofLevel,
  );
  return coefficients.reduce((sum, weight, l) => sum + weight * (means[l] + ofLevel[l]), 0);
}
