import { TRENDS, type Trend } from "../../features/trends.js";

/** The tuning constants of the default model for classes and quantities. Only bench/ablation.ts changes them. */
export const DEFAULTS = {
  /** Up to this many cases are solved exactly, with a cases × cases matrix. More are worked in blocks. */
  exactCases: 3000,
  /** With more, the candidates are tuned on a sample of this many, and blended on at most this many others. */
  sampleCases: 1500,
  heldOutCases: 3000,
  /** A model that gains from more cases is refitted to all, unless its error on the sample is this many times the best. */
  mostLag: 1.5,
  /** The L2 penalty on a base model's weight, in multiples of one case's error. */
  weightPenalty: 20,
  /** For classes of curves it falls on the others alone, as a prior that favours the sliding neurons. */
  othersPenalty: 30,

  slidingLayer: { banks: 16, neurons: 1152, outputs: 8000, positions: 96, forTiny: 0.5 },
  /** Up to this many cases, sliding outputs are scaled by their F ratio. With more, ridge finds them by itself. */
  fRatioCases: 500,
  /** The scale is the ratio to this `power`. `floor` is added to the variance within classes. */
  fRatio: { power: 0.75, floor: 0.05 },
  /** On many cases the cost of ridge grows with the square of the outputs, so only the strongest are kept. Fewer cost accuracy. */
  keptOutputs: 4000,

  /** The most bins in one channel, and in all together; and the most that the search starts from. */
  bins: { each: 512, all: 1024, usual: 128 },
  /** The hyperparameters that the search tries. A thinning divides the most bins. */
  preprocessing: { stretch: [false, true], scatter: [false, true], derivative: [0, 1, 2] },
  thinnings: [1, 2, 4, 8, 16, 64],
  kernel: { squared: [false, true], bandwidth: [0.25, 1, 4, 16] },
  /** Rounds of coordinate search over them. */
  rounds: 2,
  /** On n cases, the held-out errors of the winner of a search are enlarged by this/n of themselves. */
  optimism: { linear: 4, rbf: 12 },
  /** Adaptive ridge regression needs at most these cases, at least these bins, and a linear error within this ratio of the best. */
  adaptive: { cases: 1000, bins: 32, errorRatio: 2, folds: 10 },
  /** The most linear models that are averaged, with weights that go as their errors to this negative power. */
  averaging: { models: 4, power: 3 },

  /** A channel vibrates if its usual curve has this many readings and crossings of its mean, and drifts by at most this part of its deviation. */
  vibration: { readings: 256, crossings: 32, drift: 0.5 },
  /** Spectral bands are then favoured in place of sliding neurons, or dropped if their error is this many times as large. */
  spectralTolerance: 1.5,
  /** The sets of summary statistics that the search tries, and how many of them a unit's age weighs as. */
  summaries: {
    statistics: [
      ["level", "slope"],
      ["level", "slope", "last"],
      ["level", "spread"],
      TRENDS,
    ] as (readonly Trend[])[],
    ageWeight: 4,
  },

  /** The feed-forward network's folds, and where its search starts. A prior is the weight decay times the cases. */
  network: { folds: 4, start: { hidden: 16, prior: 1, iterations: 40 } },
  networkGrid: { prior: [0.1, 1, 10], iterations: [40, 150], hidden: [16, 64] },
};
