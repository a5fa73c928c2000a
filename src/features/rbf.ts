import * as v from "valibot";
import { nonNegative, wholeNumber } from "../common/options.js";
import { Random } from "../common/random.js";
import type { Dataset } from "../data/dataset.js";
import { distancesTo, withDistancesTo } from "../kernels/distances.js";
import { joinColumns, type Matrix, range, rowOf, spreadCases, takeRows } from "../math/matrix.js";
import { FEWEST_SUMMARISED } from "../math/statistics.js";
import { age } from "./age.js";
import { binnedMeans } from "./binned-means.js";
import { centroidsOf } from "./centroids.js";
import { columns } from "./columns.js";
import type { EncoderKind } from "./kind.js";
import { spectrum } from "./spectrum.js";
import { trends } from "./trends.js";

const MOST_CENTRES = 256;
export const RBF = {
  /** The factor on the difference of two centroids that moves a third, to make more centres than centroids. */
  jitter: 0.3,
};
/** The cases that a full set of centres is made from. */
export const RBF_CASES: number = FEWEST_SUMMARISED * MOST_CENTRES;

/** The kinds of encoder in whose outputs a distance means something. */
const INPUTS = { age, binnedMeans, columns, spectrum, trends };

export type RbfInput = v.InferOutput<(typeof INPUTS)[keyof typeof INPUTS]["schema"]>;

/** A case as its kernel value exp(−decay × distance) to each of some centres: RBF features (Broomhead and Lowe, 1988). */
export interface RbfEncoder {
  kind: "rbf";
  inputs: RbfInput[];
  /** Centroids of the encoded training cases, and points made from them. */
  centres: Matrix;
  /** Whether distance sums squared differences, or absolute ones. */
  squared: boolean;
  decay: number;
}

const measures = new WeakMap<RbfEncoder, (rows: Matrix) => Matrix>();

export function encodeInputs(inputs: readonly RbfInput[], dataset: Dataset): Matrix {
  return joinColumns(
    inputs.map((input) => (INPUTS[input.kind] as EncoderKind<RbfInput>).encode(input, dataset)),
  );
}

/** The centres for the encoded `rows` of a sample. */
export function rbfCentres(rows: Matrix, groups?: Int32Array): Matrix {
  const random = new Random(0);
  return jittered(centroidsOf(rows, MOST_CENTRES, random, groups), Math.min(rows.rows, MOST_CENTRES), random);
}

/** `bandwidth` is the distance, as a multiple of the mean one from the `rows` to a centre, at which the kernel is 1/e. */
export function fitRbf(
  inputs: RbfInput[],
  rows: Matrix,
  { squared, bandwidth }: { squared: boolean; bandwidth: number },
  centres: Matrix = rbfCentres(rows),
): RbfEncoder {
  const some = takeRows(rows, spreadCases(rows.rows, MOST_CENTRES));
  const { values } = withDistancesTo(centres, squared, (measure) => measure(some));
  const mean = values.reduce((sum, distance) => sum + distance, 0) / values.length;
  return { kind: "rbf", inputs, centres, squared, decay: mean > 0 ? 1 / (bandwidth * mean) : 0 };
}

/** The centroids, and then points near them up to `count`: each one centroid moved by the difference of two others. */
function jittered(centroids: Matrix, count: number, random: Random): Matrix {
  const centres = takeRows(
    centroids,
    range(0, count).map((c) => c % centroids.rows),
  );
  for (let c = centroids.rows; c < count; c++) {
    const [to, from] = [0, 1].map(() => rowOf(centroids, random.below(centroids.rows)));
    const centre = rowOf(centres, c);
    for (let k = 0; k < centre.length; k++) centre[k] += RBF.jitter * (to[k] - from[k]);
  }
  return centres;
}

/** The outputs for inputs that are encoded already. */
export function rbfFeatures(encoder: RbfEncoder, rows: Matrix): Matrix {
  const measure = measures.get(encoder) ?? distancesTo(encoder.centres, encoder.squared);
  measures.set(encoder, measure);
  const matrix = measure(rows);
  const { values } = matrix;
  // Less 1, which keeps the digits that tell near cases apart.
  for (let k = 0; k < values.length; k++) values[k] = Math.expm1(-encoder.decay * values[k]);
  return matrix;
}

export const rbf: EncoderKind<RbfEncoder> = {
  schema: v.pipe(
    v.object({
      kind: v.literal("rbf"),
      inputs: v.pipe(v.array(v.union(Object.values(INPUTS).map(({ schema }) => schema))), v.minLength(1)),
      centres: v.object({ rows: wholeNumber(1), columns: wholeNumber(0), values: v.instance(Float32Array) }),
      squared: v.boolean(),
      decay: nonNegative,
    }),
    v.check(({ centres }) => centres.values.length === centres.rows * centres.columns),
  ),
  explanation: "An RBF part judges a case by how near it is to clusters of training cases.",
  width: ({ centres }) => centres.rows,
  encode: (encoder, dataset) => rbfFeatures(encoder, encodeInputs(encoder.inputs, dataset)),
};
