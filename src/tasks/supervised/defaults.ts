/** The tuning constants of the default model for classes and quantities. Only bench/ablation.ts changes them. */
export const DEFAULTS = {
  /** Up to this many cases are solved exactly, with a cases × cases matrix. More are worked in blocks. */
  exactCases: 3000,
  /** With more, the candidates are tuned on a sample of this many, and blended on at most this many others. */
  sampleCases: 1500,
  heldOutCases: 3000,
  /** The L2 penalty on a base model's weight, in multiples of one case's error. */
  weightPenalty: 20,
  /** For classes of curves it falls on the others alone, as a prior that favours the sliding neurons. */
  rivalPenalty: 30,

  slidingLayer: { banks: 16, neurons: 1152, outputs: 8000, positions: 96 },
  /** Up to this many cases, sliding outputs are scaled by their F ratio. With more, ridge finds them by itself. */
  fRatioCases: 500,
  /** On many cases the cost of ridge grows with the square of the outputs, so only the strongest are kept. */
  keptOutputs: { least: 1500, perPoint: 50, most: 3000 },

  /** The most bins in one channel, and in all together; and the most that the search starts from. */
  bins: { each: 512, all: 1024, usual: 128 },
  /** Rounds of coordinate search for the linear and the RBF model; and the same beside favoured sliding neurons. */
  rounds: { linear: 2, rbf: 2, linearRival: 1, rbfRival: 0 },
  /** A linear rival that starts this many times worse than the sliding neurons is not tuned. */
  pruningRatio: 1.3,

  /** The feed-forward network's folds, and its iterations on up to `exactCases` cases and on more. */
  network: { folds: 4, iterations: 100, iterationsOnMany: 300 },
};
