import * as v from "valibot";
import { type Matrix, range, rowOf } from "../common/matrix.js";
import { finite, positive, wholeNumber } from "../common/options.js";
import { type Dataset, subset } from "../data/dataset.js";
import { type Encoder, encode, encodedWidth, encoderSchema } from "../encoding/encoder.js";
import { distancesTo } from "../kernels/distances.js";

const BLOCK_CASES = 1024;
/** Rows have a spread of about 1, so a distance below this is rounding, and counts as none. */
const ROUNDING = 1e-4;
/** The shape of the generalised Pareto tail that is assumed beyond the held-out cases. */
const TAIL_SHAPE = 0.2;

/** One way of comparing a case with some training cases, the centres. */
export interface Lookout {
  encoders: Encoder[];
  centres: Matrix;
  /** The distance to the nearest centre counts as (distance − `mean`) × `gain`. */
  mean: number;
  gain: number;
}

/** Tells how unlike the training data a case is. Its strangeness is the sum of what the lookouts count. */
export interface Novelty {
  lookouts: Lookout[];
  /** The strangeness of held-out training cases, ascending. The kth of n stands for the share k/(n+1). */
  ranked: Float64Array;
  /** The scale of the tails beyond them. */
  tail: number;
}

export const noveltySchema: v.GenericSchema<Novelty> = v.object({
  lookouts: v.array(
    v.pipe(
      v.object({
        encoders: v.pipe(v.array(encoderSchema), v.minLength(1)),
        centres: v.object({
          rows: wholeNumber(1),
          columns: wholeNumber(0),
          values: v.instance(Float32Array),
        }),
        mean: finite,
        gain: finite,
      }),
      v.check(
        ({ encoders, centres: { rows, columns, values } }) =>
          columns === encodedWidth(encoders) && values.length === rows * columns,
      ),
    ),
  ),
  ranked: v.pipe(
    v.instance(Float64Array),
    v.check(({ length }) => length > 0),
  ),
  tail: positive,
});

const measures = new WeakMap<Matrix, (rows: Matrix) => Matrix>();

/** Per case, from 0 to 1: the share of new cases like the training ones that would be less strange. */
export function noveltyOf(novelty: Novelty, dataset: Dataset): Float64Array {
  const strangeness = new Float64Array(dataset.size);
  for (let start = 0; start < dataset.size; start += BLOCK_CASES) {
    const block = subset(dataset, range(start, Math.min(start + BLOCK_CASES, dataset.size)));
    for (const { encoders, centres, mean, gain } of novelty.lookouts) {
      nearestDistances(centres, encode(encoders, block)).forEach((distance, i) => {
        strangeness[start + i] += (distance - mean) * gain;
      });
    }
  }
  return strangeness.map((value) => shareBelow(novelty, value));
}

/** Each row's Euclidean distance to the nearest centre, of those that it `mayUse`. */
export function nearestDistances(
  centres: Matrix,
  rows: Matrix,
  mayUse?: (row: number, centre: number) => boolean,
): Float64Array {
  const measure = measures.get(centres) ?? distancesTo(centres, true);
  measures.set(centres, measure);
  const distances = measure(rows);
  return new Float64Array(rows.rows).map((_, i) => {
    const own = rowOf(distances, i);
    let least = Infinity;
    for (let k = 0; k < own.length; k++) if (own[k] < least && (!mayUse || mayUse(i, k))) least = own[k];
    return least < ROUNDING ** 2 ? 0 : Math.sqrt(least);
  });
}

/** It rises strictly, also beyond the held-out cases, so that very strange cases can still be ranked. */
function shareBelow({ ranked, tail }: Novelty, value: number): number {
  const count = ranked.length;
  const beyond = (excess: number): number =>
    (1 + (TAIL_SHAPE * excess) / tail) ** (-1 / TAIL_SHAPE) / (count + 1);
  if (value <= ranked[0]) return beyond(ranked[0] - value);
  if (value > ranked[count - 1]) return 1 - beyond(value - ranked[count - 1]);
  const above = ranked.findIndex((held) => held >= value);
  return (above + (value - ranked[above - 1]) / (ranked[above] - ranked[above - 1])) / (count + 1);
}
