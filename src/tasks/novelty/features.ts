import type { Random } from "../../common/random.js";
import { type Dataset, subset } from "../../data/dataset.js";
import { isForecast } from "../../data/windows/windowing.js";
import { fitBinnedMeans, type Preprocessing } from "../../features/binned-means.js";
import { type ColumnsEncoder, fitColumns } from "../../features/columns.js";
import { encodeOnThreads } from "../../features/encode-on-threads.js";
import { type Encoder, encodedWidth } from "../../features/encoder.js";
import { drawLayer } from "../../features/sliding/draw.js";
import { fitScaling } from "../../features/sliding/scaling.js";
import { fitSpectrum } from "../../features/spectrum.js";
import { fitSteps } from "../../features/steps.js";
import { fitSummaries } from "../../features/summaries.js";
import { MOST_ROWS } from "../../kernels/quadratic.js";
import { spreadCases } from "../../math/matrix.js";
import { flooredScale } from "../../math/scaling.js";
import { median } from "../../math/statistics.js";
import type { Scorer } from "./scorers/scorer.js";

/** What a novelty score may cost. */
export interface Budget {
  /** The most cases to learn from, and to keep the quantiles of. */
  cases: number;
  quantiles: number;
  /** The most centroids and principal components in one scorer, and the most numbers in all of either. */
  centroids: number;
  components: number;
  numbers: number;
  /** The steps that a case's curves are averaged into, over all channels. */
  steps: number;
  /** The most channels or columns to keep the full covariance of. */
  sensors: number;
  /** The most others to predict one from, in the sparse covariance that the full one is shrunk toward. */
  predictors: number;
  /** The outputs of sliding neurons. With none, there is no spectrum either. */
  outputs: number;
  /** Cases that are not windows are also taken to be in time order. Labelled ones are as often sorted by their target. */
  inOrder?: boolean;
}

/** For the score that a compact model carries, that any other does, and that is all of a detector. */
export const BUDGETS = {
  compact: {
    cases: 200,
    quantiles: 49,
    centroids: 8,
    components: 4,
    numbers: 128,
    steps: 8,
    sensors: 0,
    predictors: 0,
    outputs: 0,
  },
  usual: {
    cases: 200,
    quantiles: 199,
    centroids: 40,
    components: 12,
    numbers: 2500,
    steps: 32,
    sensors: 24,
    predictors: 0,
    outputs: 0,
  },
  detector: {
    cases: 4000,
    quantiles: 999,
    centroids: 200,
    components: 64,
    numbers: 250_000,
    steps: 256,
    sensors: 256,
    predictors: 8,
    outputs: 1024,
    inOrder: true,
  },
} satisfies Record<string, Budget>;

/** Something in which a case may be unusual, and how much that counts. */
export interface FeatureSet {
  encoders: Encoder[];
  /** The weight of each scorer that reads it. */
  weights: Partial<Record<Scorer["kind"], number>>;
  /** The number of steps in time that its features are divided into, if more than one. */
  steps?: number;
}

const WEIGHTS = {
  values: { centroids: 0.5, covariance: 1 },
  summaries: { centroids: 0.25, covariance: 0.5 },
  rows: { relations: 1 },
  clusters: { centroids: 0.2 },
  windows: { relations: 1, levels: 1.5 },
  innovations: { relations: 1 },
} satisfies Record<string, FeatureSet["weights"]>;

/** For a detector. A window begins anywhere, so its spectrum says more than a curve's, and its values less. */
const SHAPE_WEIGHTS = {
  curves: {
    values: { centroids: 0.1, covariance: 1 },
    summaries: { covariance: 0.2 },
    sliding: { covariance: 3 },
    spectrum: { covariance: 0.1 },
  },
  windows: {
    values: WEIGHTS.values,
    summaries: WEIGHTS.summaries,
    sliding: { covariance: 2.5 },
    spectrum: { centroids: 1.5, covariance: 1.5 },
  },
} satisfies Record<string, Record<string, FeatureSet["weights"]>>;

/** Smoothed by this fraction of their length, curves differ less by noise and by small shifts in time. */
const SMOOTHING = 0.01;
/** Up to so many curves can afford twice the outputs of sliding neurons. */
const FEW_CURVES = 500;
/** The outputs of sliding neurons are centred on so many cases. */
const SCALING_CASES = 128;
/** A full covariance needs this many rows for each feature. With fewer it would span them. */
const ROWS_PER_FEATURE = 3;
/** The order of a channel's autoregression. */
const ORDER = 2;
/** A curve has a shape from so many readings on, and a spectrum from so many. */
const FEWEST_READINGS = { shape: 4, spectrum: 64 };
/** In windows of more channels than this, shapes find less than relations do, and cost far more. */
const MOST_SHAPED_CHANNELS = 4;

export async function featureSets(dataset: Dataset, budget: Budget, random: Random): Promise<FeatureSet[]> {
  const { size, channels, columns, windows } = dataset;
  const sets = columns.length > 0 ? await columnSets(dataset, budget) : [];
  if (channels.length === 0) return sets;
  // A forecaster of many series follows each at its own level and scale, so only a window's shape can be new to it.
  if (isForecast(dataset) && windows?.units.some((unit) => unit !== windows.units[0]))
    return [
      ...sets,
      { encoders: [binnedCurves(dataset, budget, { scatter: true })], weights: WEIGHTS.values },
    ];
  const readings = channels.reduce((most, { length }) => Math.max(most, median(length) ?? 0), 1);
  const isRelated =
    windows && channels.length > 1 && channels.length <= Math.min(budget.sensors, size / ROWS_PER_FEATURE);
  if (!isRelated) return [...sets, ...(await shapeSets(dataset, budget, readings, random))];
  sets.push(...(await relationSets(dataset, readings)));
  if (channels.length <= MOST_SHAPED_CHANNELS && readings >= FEWEST_READINGS.shape)
    return [...sets, ...(await shapeSets(dataset, budget, readings, random))];
  if (readings <= MOST_ROWS) return sets;
  // Steps that average several rows lose what happens within them.
  return [
    ...sets,
    { encoders: [await fitSummaries(dataset)], weights: WEIGHTS.summaries },
    ...(await spectrumSets(dataset, budget, readings)),
  ];
}

/** The plain columns, and the curves' values in time: all that tells whether two cases are nearly the same. */
export async function valueEncoders(dataset: Dataset, budget: Budget): Promise<Encoder[]> {
  return [
    ...(dataset.columns.length > 0 ? [await allColumns(dataset)] : []),
    ...(dataset.channels.length > 0 ? [binnedCurves(dataset, budget)] : []),
  ];
}

async function columnSets(dataset: Dataset, { sensors }: Budget): Promise<FeatureSet[]> {
  const encoder = await allColumns(dataset);
  const columns = encoder.columns.map((code) => ("scale" in code ? { ...code, marksMissing: false } : code));
  const gapped = { ...encoder, columns, keepsGaps: true };
  const width = encodedWidth([gapped]);
  if (width === 0 || width > Math.min(sensors, dataset.size / ROWS_PER_FEATURE))
    return [{ encoders: [encoder], weights: WEIGHTS.values }];
  return [
    { encoders: [gapped], weights: WEIGHTS.rows },
    { encoders: [encoder], weights: WEIGHTS.clusters },
  ];
}

/** The relations between channels: in each row, in the window's means, and in what each channel's past leaves unexplained. */
async function relationSets(dataset: Dataset, readings: number): Promise<FeatureSet[]> {
  const steps = Math.floor(readings / Math.ceil(readings / MOST_ROWS));
  const rows = [await fitSteps(dataset, steps, 0)];
  if (steps === 1) return [{ encoders: rows, weights: WEIGHTS.rows }];
  const order = Math.min(ORDER, steps >> 1);
  return [
    { encoders: rows, weights: WEIGHTS.windows, steps },
    { encoders: [await fitSteps(dataset, steps, order)], weights: WEIGHTS.innovations, steps: steps - order },
  ];
}

async function shapeSets(
  dataset: Dataset,
  budget: Budget,
  readings: number,
  random: Random,
): Promise<FeatureSet[]> {
  const summaries = [await fitSummaries(dataset)];
  if (budget.outputs === 0) {
    return [
      { encoders: [binnedCurves(dataset, budget)], weights: WEIGHTS.values },
      { encoders: summaries, weights: WEIGHTS.summaries },
    ];
  }
  const weights = shapeWeights(dataset);
  const outputs = budget.outputs * (dataset.windows || dataset.size > FEW_CURVES ? 1 : 2);
  const layer = drawLayer(dataset, { banks: 8, neurons: 256, outputs, positions: 96 }, random);
  const sample = subset(dataset, spreadCases(dataset.size, SCALING_CASES));
  const scaling = fitScaling(await encodeOnThreads(layer, sample, { threads: 1 }));
  // Standardised, outputs that hardly vary in a few healthy cases would raise false alarms.
  scaling.scales.fill(4);
  return [
    { encoders: [binnedCurves(dataset, budget, { smoothing: SMOOTHING })], weights: weights.values },
    { encoders: summaries, weights: weights.summaries },
    { encoders: [{ kind: "sliding", layer, scaling }], weights: weights.sliding },
    ...(await spectrumSets(dataset, budget, readings)),
  ];
}

async function spectrumSets(dataset: Dataset, { outputs }: Budget, readings: number): Promise<FeatureSet[]> {
  if (outputs === 0 || readings < FEWEST_READINGS.spectrum) return [];
  return [{ encoders: [await fitSpectrum(dataset)], weights: shapeWeights(dataset).spectrum }];
}

function shapeWeights({
  windows,
}: Dataset): Record<keyof typeof SHAPE_WEIGHTS.curves, FeatureSet["weights"]> {
  return windows ? SHAPE_WEIGHTS.windows : SHAPE_WEIGHTS.curves;
}

function binnedCurves(dataset: Dataset, { steps }: Budget, changes: Partial<Preprocessing> = {}): Encoder {
  const most = Math.ceil(steps / dataset.channels.length);
  const sizes = dataset.channels.map(({ length }) =>
    Math.min(
      most,
      length.reduce((a, b) => Math.max(a, b), 1),
    ),
  );
  return fitBinnedMeans(dataset, sizes, { derivative: 0, scatter: false, stretch: false, ...changes });
}

/** A model ignores a column that never varied, but a change in one is as novel as can be. */
async function allColumns(dataset: Dataset): Promise<ColumnsEncoder> {
  const encoder = await fitColumns(dataset);
  const columns = encoder.columns.map((code) =>
    "scale" in code && code.scale === 0 ? { ...code, scale: flooredScale(0, Math.abs(code.mean)) } : code,
  );
  return { ...encoder, columns };
}
