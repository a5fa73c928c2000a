import type { Random } from "../../common/random.js";
import type { Dataset } from "../../data/dataset.js";
import { fitBinnedMeans } from "../../features/binned-means.js";
import { type ColumnsEncoder, fitColumns } from "../../features/columns.js";
import type { Encoder } from "../../features/encoder.js";
import { drawLayer } from "../../features/sliding/draw.js";
import { Runner } from "../../features/sliding/runner.js";
import { fitScaling } from "../../features/sliding/scaling.js";
import { fitSummaries } from "../../features/summaries.js";
import { flooredScale } from "../../math/scaling.js";
import type { Scorer } from "./scorers.js";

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
  /** The outputs of sliding neurons, which may be none. */
  outputs: number;
}

/** For the score that a compact model carries, that any other does, and that is all of a detector. */
export const BUDGETS = {
  compact: { cases: 200, quantiles: 49, centroids: 8, components: 4, numbers: 128, steps: 8, outputs: 0 },
  usual: { cases: 200, quantiles: 199, centroids: 40, components: 12, numbers: 2500, steps: 32, outputs: 0 },
  detector: {
    cases: 4000,
    quantiles: 999,
    centroids: 200,
    components: 64,
    numbers: 250_000,
    steps: 256,
    outputs: 1024,
  },
} satisfies Record<string, Budget>;

/** Something in which a case may be unusual, and how much that counts. */
export interface FeatureSet {
  encoders: Encoder[];
  /** The weights of its two scorers. One with no weight is left out. */
  weights: Record<Scorer["kind"], number>;
}

const WEIGHTS = {
  values: { centroids: 0.5, covariance: 1 },
  summaries: { centroids: 0.25, covariance: 0.5 },
  sliding: { centroids: 0, covariance: 2.5 },
} satisfies Record<string, FeatureSet["weights"]>;

export function featureSets(dataset: Dataset, { steps, outputs }: Budget, random: Random): FeatureSet[] {
  const { channels, columns } = dataset;
  const sets: FeatureSet[] =
    columns.length > 0 ? [{ encoders: [allColumns(dataset)], weights: WEIGHTS.values }] : [];
  if (channels.length === 0) return sets;
  const most = Math.ceil(steps / channels.length);
  const sizes = channels.map(({ length }) =>
    Math.min(
      most,
      length.reduce((a, b) => Math.max(a, b), 1),
    ),
  );
  const binnedMeans = fitBinnedMeans(dataset, sizes, { derivative: 0, scatter: false, stretch: false });
  sets.push(
    { encoders: [binnedMeans], weights: WEIGHTS.values },
    { encoders: [fitSummaries(dataset)], weights: WEIGHTS.summaries },
  );
  if (outputs === 0) return sets;
  const layer = drawLayer(dataset, { banks: 8, neurons: outputs / 2, outputs, positions: 96 }, random);
  const scaling = fitScaling(new Runner(layer).outputs(dataset));
  // Standardised, outputs that hardly vary in a few healthy cases would raise false alarms.
  scaling.scales.fill(4);
  return [...sets, { encoders: [{ kind: "sliding", layer, scaling }], weights: WEIGHTS.sliding }];
}

/** A model ignores a column that never varied, but a change in one is as novel as can be. */
function allColumns(dataset: Dataset): ColumnsEncoder {
  const encoder = fitColumns(dataset);
  const columns = encoder.columns.map((code) =>
    "scale" in code && code.scale === 0 ? { ...code, scale: flooredScale(0, Math.abs(code.mean)) } : code,
  );
  return { ...encoder, columns };
}
