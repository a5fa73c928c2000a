import { type Matrix, zeros } from "../common/matrix.js";
import type { Channel, Label, Target } from "../data/dataset.js";
import { type CurveDecoder, cosines, type Decoder } from "./decoder.js";
import { commonTimes, interpolate, readingsAt, spreadCases } from "./readings.js";
import { gainFor, moments, pooledMoments } from "./scaling.js";

/** The most cosines in a target curve, and the share of its variance that dropped ones may hold. */
const MAX_COSINES = 512;
const NEGLIGIBLE = 1e-7;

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

/** Encodes the targets of cases that all have one. */
export function encodeTargets(
  target: Target,
  { like, maxCosines = MAX_COSINES }: TargetSettings = {},
): EncodedTargets {
  if (target.kind === "numbers") return encodeNumbers(target.names, target.values);
  if (target.kind === "curve")
    return encodeCurves(target.channel, maxCosines, like?.kind === "curve" ? like : undefined);
  const values = target.values as Label[];
  return encodeClasses(target.name, values, like?.kind === "classes" ? like.labels : distinctLabels(values));
}

/** The distinct labels: numbers by value, also where written as text, then the rest by code point. */
function distinctLabels(values: readonly Label[]): Label[] {
  const asNumber = (label: Label): number => (Number.isFinite(Number(label)) ? Number(label) : Infinity);
  return [...new Set(values)].sort(
    (a, b) => asNumber(a) - asNumber(b) || Number(`${a}` > `${b}`) - Number(`${a}` < `${b}`),
  );
}

function encodeClasses(name: string, values: Label[], labels: Label[]): EncodedTargets {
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

function encodeNumbers(names: string[], values: Float64Array): EncodedTargets {
  const width = names.length;
  const each = names.map((_, k) => moments(values, k, width));
  const means = Float64Array.from(each, ({ mean }) => mean);
  const scales = Float64Array.from(each, ({ spread }) => spread);
  const targets = zeros(values.length / width, width);
  for (let at = 0; at < values.length; at++) {
    targets.values[at] = (values[at] - means[at % width]) * gainFor(scales[at % width]);
  }
  return { decoder: { kind: "numbers", names, means, scales }, targets };
}

/**
 * The cosines are orthonormal on the curve's own grid and share one scale, so squared error in the
 * coefficients is proportional to squared error in the curve.
 */
function encodeCurves(channel: Channel, maxCosines: number, like?: CurveDecoder): EncodedTargets {
  const cases = channel.length.length;
  const times = like?.times ?? commonTimes(channel);
  const points = times.length;
  const values = new Float64Array(cases * points);
  for (let i = 0; i < cases; i++) values.set(interpolate(readingsAt(channel, i), times), i * points);
  const { means, spread: scale } = pooledMoments(values, points);
  for (let at = 0; at < values.length; at++) values[at] = (values[at] - means[at % points]) * gainFor(scale);

  const size = like?.size ?? cosinesNeeded(values, points, Math.min(points, maxCosines));
  const targets = zeros(cases, size);
  const table = cosines(points, size);
  for (let i = 0; i < cases; i++) targets.values.set(transform(values, i, table, size), i * size);
  return { decoder: { kind: "curve", name: channel.name, times, means, scale, size }, targets };
}

function cosinesNeeded(values: Float64Array, points: number, most: number): number {
  const table = cosines(points, most);
  const energy = new Float64Array(most);
  for (const i of spreadCases(values.length / points, 1024)) {
    transform(values, i, table, most).forEach((coefficient, l) => {
      energy[l] += coefficient ** 2;
    });
  }
  let spare = NEGLIGIBLE * energy.reduce((a, b) => a + b);
  let size = most;
  while (size > 1 && energy[size - 1] <= spare) spare -= energy[--size];
  return size;
}

/** The cosine coefficients of one row of `values`. */
function transform(values: Float64Array, row: number, table: Float64Array, size: number): Float64Array {
  const points = table.length / size;
  const coefficients = new Float64Array(size);
  for (let point = 0; point < points; point++) {
    const value = values[row * points + point] / points;
    for (let l = 0; l < size; l++) coefficients[l] += value * table[point * size + l];
  }
  return coefficients;
}
