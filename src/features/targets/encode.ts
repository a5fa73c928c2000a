import { mapWithPauses } from "../../common/pauses.js";
import type { Channel, Label, Target } from "../../data/dataset.js";
import { commonTimes, readingsAt, sharedRange } from "../../data/readings.js";
import { clamp } from "../../math/bounds.js";
import { interpolate } from "../../math/interpolation.js";
import { type Matrix, range, zeros } from "../../math/matrix.js";
import { pooledMoments, scaleFor } from "../../math/scaling.js";
import { moments } from "../../math/statistics.js";
import type { CurveDecoder, Decoder } from "./decoder.js";
import { chooseShapes, weigher } from "./shapes.js";

export interface EncodedTargets {
  decoder: Decoder;
  /** One-hot rows for classes; otherwise centred and scaled numbers or curve coefficients. */
  targets: Matrix;
  /** Each case's class, as a column of `targets`. */
  classes?: Int32Array;
}

export interface TargetSettings {
  /** Keep this decoder's outputs (its labels, or its grid and size), and learn only the scaling. */
  like?: Decoder;
  maxCosines?: number;
}

/** Encodes the targets of cases that all have one. Of several numbers, those that a case lacks stay NaN. */
export async function encodeTargets(
  target: Target,
  { like, maxCosines }: TargetSettings = {},
): Promise<EncodedTargets> {
  if (target.kind === "numbers") return encodeNumbers(target.names, target.values);
  if (target.kind === "curve") return encodeCurves(curvesOf(target.channel), { like, maxCosines });
  return encodeClasses(
    target,
    like?.kind === "classes" ? like.labels : distinctLabels(target.values as Label[]),
  );
}

/** The distinct labels: numbers by value, also where written as text, then the rest by code point. */
function distinctLabels(values: readonly Label[]): Label[] {
  const asNumber = (label: Label): number => (Number.isFinite(Number(label)) ? Number(label) : Infinity);
  return [...new Set(values)].sort(
    (a, b) => asNumber(a) - asNumber(b) || Number(`${a}` > `${b}`) - Number(`${a}` < `${b}`),
  );
}

export function encodeClasses(target: Target, labels: Label[]): EncodedTargets {
  const { name, values } = target as { name: string; values: Label[] };
  const places = new Map(labels.map((label, k) => [label, k]));
  const classes = new Int32Array(values.length).map((_, i) => places.get(values[i]) as number);
  const targets = zeros(values.length, labels.length);
  const counts = labels.map(() => 0);
  classes.forEach((k, i) => {
    targets.values[i * labels.length + k] = 1;
    counts[k]++;
  });
  return { decoder: { kind: "classes", name, labels, counts }, targets, classes };
}

/** Each of several numbers' values, by case. */
export function valuesByTarget({ names, values }: Extract<Target, { kind: "numbers" }>): Float64Array[] {
  const { length } = names;
  return names.map((_, k) => new Float64Array(values.length / length).map((_, i) => values[i * length + k]));
}

function encodeNumbers(names: string[], values: Float64Array): EncodedTargets {
  const width = names.length;
  const each = names.map((_, k) => moments(values, k, width));
  const means = Float64Array.from(each, ({ mean }) => mean);
  const scales = Float64Array.from(each, ({ deviation }) => deviation);
  const targets = zeros(values.length / width, width);
  for (let at = 0; at < values.length; at++) {
    targets.values[at] = (values[at] - means[at % width]) * scaleFor(scales[at % width]);
  }
  return { decoder: { kind: "numbers", names, means, scales }, targets };
}

/** What a target curve is learned from. */
export interface CurveSource {
  name: string;
  cases: number;
  times: Float64Array;
  /** One case's values at the times. */
  valuesAt(index: number, times: Float64Array): Float64Array;
  /** What is subtracted at each time, and the scale of what is left. */
  centre(values: Float64Array, points: number): { means: Float64Array; deviation: number };
}

function curvesOf(channel: Channel): CurveSource {
  const { start, end } = sharedRange(channel);
  return {
    name: channel.name,
    cases: channel.length.length,
    times: commonTimes(channel),
    valuesAt: (i, times) =>
      interpolate(
        readingsAt(channel, i),
        times.map((time) => clamp(time, start, end)),
      ),
    centre: pooledMoments,
  };
}

/**
 * The shapes are orthonormal on the curve's own grid and share one scale, so squared error in the
 * coefficients is proportional to squared error in the curve.
 */
export async function encodeCurves(
  source: CurveSource,
  { like, maxCosines }: TargetSettings,
): Promise<EncodedTargets> {
  const { name, cases } = source;
  const kept = like?.kind === "curve" ? like : undefined;
  const times = kept?.times ?? source.times;
  const points = times.length;
  const values = new Float64Array(cases * points);
  const curves = await mapWithPauses(range(0, cases), (i) => {
    values.set(source.valuesAt(i, times), i * points);
    return values.subarray(i * points, (i + 1) * points);
  });
  const { means, deviation: scale } = source.centre(values, points);
  const factor = scaleFor(scale);
  await mapWithPauses(curves, (curve) => {
    for (let k = 0; k < points; k++) curve[k] = (curve[k] - means[k]) * factor;
  });

  const { size, shapes } = kept ?? (await chooseShapes(curves, times, maxCosines));
  const decoder: CurveDecoder = { kind: "curve", name, times, means, scale, size, shapes };
  const weigh = weigher(decoder);
  const targets = zeros(cases, size);
  await mapWithPauses(curves, (curve, i) => targets.values.set(weigh(curve), i * size));
  return { decoder, targets };
}
