// From a model's outputs to values within the target's limits, and to their quantiles.
import * as v from "valibot";
import { marginsAt, type Residuals, residualsSchema } from "../../ensemble/calibration.js";
import {
  type LocalErrors,
  localErrorsSchema,
  type Offsets,
  offsetAt,
  signedQuantile,
} from "../../ensemble/local-errors.js";
import { decodeValues, type ValuesDecoder, valuesSchema } from "../../features/targets/decoder.js";
import { type Limits, withinLimits } from "../../features/targets/limits.js";

/** What turns outputs into numbers or a curve, and into intervals where cases could be held out. */
export interface Regression {
  decoder: ValuesDecoder;
  /** For each number, or one pair for a curve. */
  limits?: Limits[];
  /** For each number, errors that follow the prediction. */
  localErrors?: LocalErrors[];
  /** Or else errors that are alike for all cases: of a curve, a forecast or a version-1 model. */
  residuals?: Residuals;
}

export function regressionSchema<Kind extends string>(
  kind: Kind,
): v.GenericSchema<Regression & { kind: Kind }> {
  return v.pipe(
    v.object({
      kind: v.literal(kind),
      decoder: valuesSchema,
      limits: v.optional(v.pipe(v.array(v.pipe(v.instance(Float64Array), v.length(2))), v.minLength(1))),
      localErrors: v.optional(v.array(localErrorsSchema)),
      residuals: v.optional(residualsSchema),
    }),
    v.check(({ decoder, localErrors, residuals }) =>
      [localErrors, residuals?.scales].every((each) => !each || each.length === decoder.means.length),
    ),
  ) as v.GenericSchema<Regression & { kind: Kind }>;
}

export function hasIntervals({ localErrors, residuals }: Regression): boolean {
  return localErrors !== undefined || residuals !== undefined;
}

/** One case's outputs in the user's units, within the limits. */
export function predictedValues({ decoder, limits }: Regression, outputs: ArrayLike<number>): Float64Array {
  const values = decodeValues(decoder, outputs);
  return limits ? values.map((value, k) => withinLimits(value, limits, k)) : values;
}

/** For each value of a model that has intervals, the offsets of its quantile at `level`. */
export function offsetsAt({ localErrors, residuals }: Regression, level: number): Offsets[] {
  if (localErrors) {
    return localErrors.map(({ predictions, errors }) => ({
      predictions,
      offsets: Float64Array.from(errors, (own) => signedQuantile(own, level)),
    }));
  }
  const predictions = Float64Array.of(0);
  return Array.from(marginsAt(residuals as Residuals, Math.abs(2 * level - 1)), (margin) => ({
    predictions,
    offsets: Float64Array.of(Math.sign(level - 0.5) * margin),
  }));
}

/** The offsets of an interval's ends. It always holds the prediction, which a narrow central one might not. */
export function intervalOffsets(task: Regression, level: number): [lower: Offsets[], upper: Offsets[]] {
  const end = (quantile: number, outward: (a: number, b: number) => number): Offsets[] =>
    offsetsAt(task, quantile).map(({ predictions, offsets }) => ({
      predictions,
      offsets: offsets.map((offset) => outward(offset, 0)),
    }));
  return [end((1 - level) / 2, Math.min), end((1 + level) / 2, Math.max)];
}

export function shifted(
  { limits }: Regression,
  values: Float64Array,
  offsets: readonly Offsets[],
): Float64Array {
  return values.map((value, k) => withinLimits(value + offsetAt(offsets[k], value), limits, k));
}
