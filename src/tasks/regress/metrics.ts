import type { Target } from "../../data/dataset.js";
import { readingsAt } from "../../data/readings.js";
import { interpolate, locate } from "../../math/interpolation.js";
import { mean } from "../../math/statistics.js";
import type { Prediction } from "../task.js";

export interface RegressionMetrics {
  /** For several numbers, the mean of their R². For a curve, against the mean curve of the scored cases. */
  r2: number;
  rmse: number;
  mae: number;
  /** The fraction of true values inside their prediction intervals. */
  coverage?: number;
  /** For several numbers: each one's own scores, on the cases that have it. With none, they are NaN. */
  targets?: ({ name: string; cases: number } & RegressionMetrics)[];
}

export function numberMetrics(
  { names, values }: Extract<Target, { kind: "numbers" }>,
  predicted: readonly Prediction[],
): RegressionMetrics {
  const entry = (value: unknown, k: number): number => (Array.isArray(value) ? value[k] : value) as number;
  const all = new Errors(unitOf(values));
  const targets = names.map((name, k) => {
    const own = new Errors(unitOf(values.filter((_, at) => at % names.length === k)));
    predicted.forEach(({ prediction, lower, upper }, i) => {
      if (Number.isNaN(values[i * names.length + k])) return;
      for (const errors of [own, all]) {
        errors.add(k, values[i * names.length + k], entry(prediction, k), entry(lower, k), entry(upper, k));
      }
    });
    return { name, cases: own.count, ...own.metrics() };
  });
  if (names.length === 1) return all.metrics();
  return {
    ...all.metrics(),
    r2: mean(targets.filter(({ cases }) => cases > 0).map(({ r2 }) => r2)),
    targets,
  };
}

/** Scores curves predicted at `times` against the true readings, wherever those were taken. */
export function curveMetrics(
  { channel }: Extract<Target, { kind: "curve" }>,
  predicted: readonly Prediction[],
  times: Float64Array,
): RegressionMetrics {
  const errors = new Errors(unitOf(channel.values));
  predicted.forEach(({ prediction, lower, upper }, i) => {
    const actual = readingsAt(channel, i);
    const [middle, low, high] = [prediction, lower, upper].map((curve) =>
      curve === undefined
        ? []
        : interpolate({ times, values: new Float64Array(curve as number[]) }, actual.times),
    );
    actual.values.forEach((value, k) => {
      const { left, right, fraction } = locate(times, actual.times[k]);
      errors.add(fraction < 0.5 ? left : right, value, middle[k], low[k], high[k]);
    });
  });
  return errors.metrics();
}

/** Running sums of errors. R² compares them with the variance of the true values within each place. */
export class Errors {
  #count = 0;
  #absolute = 0;
  #squared = 0;
  #variation = 0;
  #covered: number | undefined;
  readonly #places: { count: number; mean: number }[] = [];

  /** Squares are taken in this `unit`, since near 1e±200 they would overflow or vanish. */
  constructor(readonly unit: number) {}

  get count(): number {
    return this.#count;
  }

  add(place: number, actual: number, predicted: number, lower?: number, upper?: number): void {
    this.#count++;
    this.#absolute += Math.abs(predicted - actual);
    this.#squared += ((predicted - actual) / this.unit) ** 2;
    if (lower !== undefined && upper !== undefined) {
      this.#covered = (this.#covered ?? 0) + Number(lower <= actual && actual <= upper);
    }
    this.#places[place] ??= { count: 0, mean: 0 };
    const seen = this.#places[place];
    const step = actual - seen.mean;
    seen.mean += step / ++seen.count;
    this.#variation += (step / this.unit) * ((actual - seen.mean) / this.unit);
  }

  metrics(): Omit<RegressionMetrics, "targets"> {
    if (this.#count === 0) return { r2: Number.NaN, rmse: Number.NaN, mae: Number.NaN };
    return {
      r2: this.#variation > 0 ? 1 - this.#squared / this.#variation : Number(this.#squared === 0),
      rmse: this.unit * Math.sqrt(this.#squared / this.#count),
      mae: this.#absolute / this.#count,
      ...(this.#covered !== undefined && { coverage: this.#covered / this.#count }),
    };
  }
}

/** A power of two near the largest value, by which division is exact. */
export function unitOf(values: Float64Array): number {
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value) || 0), 0);
  return 2 ** Math.floor(Math.log2(largest || 1));
}
