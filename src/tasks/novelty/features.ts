import type { Random } from "../../common/random.js";
import type { Dataset } from "../../data/dataset.js";
import { fitProfile } from "../../features/binned-means.js";
import { type ColumnsEncoder, fitColumns } from "../../features/columns.js";
import type { Encoder } from "../../features/encoder.js";
import { drawLayer } from "../../features/sliding/draw.js";
import { Runner } from "../../features/sliding/runner.js";
import { fitScaling } from "../../features/sliding/scaling.js";
import { fitTraits } from "../../features/summaries.js";
import { flooredScale } from "../../math/scaling.js";
import type { Scorer } from "./scorers.js";

/** What a novelty score may cost. */
export interface Effort {
  /** The most cases to learn from, and to keep the ranks of. */
  cases: number;
  ranks: number;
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
export const EFFORTS = {
  compact: { cases: 200, ranks: 49, centroids: 8, components: 4, numbers: 128, steps: 8, outputs: 0 },
  usual: { cases: 200, ranks: 199, centroids: 40, components: 12, numbers: 2500, steps: 32, outputs: 0 },
  detector: {
    cases: 4000,
    ranks: 999,
    centroids: 200,
    components: 64,
    numbers: 250_000,
    steps: 256,
    outputs: 1024,
  },
} satisfies Record<string, Effort>;

/** Something in which a case may be unusual, and how much that counts. */
export interface Watch {
  encoders: Encoder[];
  /** The weights of its two scorers. One with no weight is left out. */
  weights: Record<Scorer["kind"], number>;
}

const WEIGHTS = {
  values: { centroids: 0.5, covariance: 1 },
  traits: { centroids: 0.25, covariance: 0.5 },
  sliding: { centroids: 0, covariance: 2.5 },
} satisfies Record<string, Watch["weights"]>;

export function watchesOf(dataset: Dataset, { steps, outputs }: Effort, random: Random): Watch[] {
  const { channels, columns } = dataset;
  const watches: Watch[] =
    columns.length > 0 ? [{ encoders: [watchfulColumns(dataset)], weights: WEIGHTS.values }] : [];
  if (channels.length === 0) return watches;
  const most = Math.ceil(steps / channels.length);
  const sizes = channels.map(({ length }) =>
    Math.min(
      most,
      length.reduce((a, b) => Math.max(a, b), 1),
    ),
  );
  const profile = fitProfile(dataset, sizes, { derivative: 0, scatter: false, stretch: false });
  watches.push(
    { encoders: [profile], weights: WEIGHTS.values },
    { encoders: [fitTraits(dataset)], weights: WEIGHTS.traits },
  );
  if (outputs === 0) return watches;
  const layer = drawLayer(dataset, { banks: 8, neurons: outputs / 2, outputs, positions: 96 }, random);
  const scaling = fitScaling(new Runner(layer).outputs(dataset));
  // Standardised, outputs that hardly vary in a few healthy cases would raise false alarms.
  scaling.gains.fill(4);
  return [...watches, { encoders: [{ kind: "sliding", layer, scaling }], weights: WEIGHTS.sliding }];
}

/** A model ignores a column that never varied, but a change in one is as novel as can be. */
function watchfulColumns(dataset: Dataset): ColumnsEncoder {
  const encoder = fitColumns(dataset);
  const columns = encoder.columns.map((code) =>
    "gain" in code && code.gain === 0 ? { ...code, gain: flooredScale(0, Math.abs(code.mean)) } : code,
  );
  return { ...encoder, columns };
}
