// Gradient boosting with Newton steps (Friedman, 2001; Chen and Guestrin, 2016).
import { mapWithPauses, yieldToEventLoop } from "../../common/pauses.js";
import type { Fold } from "../../data/splits.js";
import { binary } from "../../kernels/generated/trees.js";
import { Workspace } from "../../kernels/workspace.js";
import { type Matrix, takeRows } from "../../math/matrix.js";
import { type Binned, binned } from "./bins.js";
import { Grower, type Tree, type TreeShape } from "./grower.js";
import type { PredictKernel } from "./kind.js";
import { lossFunctions, type TreeLoss } from "./losses.js";

export interface BoostingData {
  /** NaN is a missing value. */
  features: Matrix;
  /** For each feature: its number of categories, which it holds counted from 0, or 0 for a number. */
  categories: number[];
  targets: Matrix;
  loss: TreeLoss;
  /** The most bins of a number. */
  bins: number;
}

/** Without `binning`, the thread that boosts makes it. */
export type BoostingSetup = BoostingData & { binning?: Binned };

export interface BoostingSettings extends TreeShape {
  learningRate: number;
  /** The most rounds, and how many may pass without a lower held-out loss. */
  rounds: number;
  patience: number;
}

export interface BoostingRun {
  fold: Fold;
  settings: BoostingSettings;
  seed: number;
}

export interface Boosted {
  baseline: Float64Array;
  /** The outputs that get a tree in each round, and the trees, round after round. */
  outputs: number[];
  trees: Tree[];
  /** The summed held-out loss before any round, and after each. */
  losses: number[];
}

/** Makes the function that boosts on one fold. A fold that holds out nothing runs all its rounds. */
export function booster(data: BoostingSetup, signal?: AbortSignal): (run: BoostingRun) => Promise<Boosted> {
  const { features, categories, targets, bins } = data;
  const width = targets.columns;
  const loss = lossFunctions(data.loss, width);
  const workspace = new Workspace();
  let stored: { binning: Binned; binsAt: number[] } | undefined;
  return async ({ fold: { training, heldOut }, settings, seed }) => {
    if (!stored) {
      const binning = data.binning ?? (await binned(features, categories, bins));
      const arrays = [binning.byCase, binning.byFeature, binning.groups];
      stored = { binning, binsAt: await mapWithPauses(arrays, (array) => workspace.store(array)) };
    }
    const { binning, binsAt } = stored;
    return workspace.scopedAsync(async () => {
      const baseline = new Float64Array(width).map((_, k) =>
        loss.constant(Float64Array.from(training, (i) => targets.values[i * width + k])),
      );
      const scores = new Float64Array(targets.values.length).map((_, at) => baseline[at % width]);
      const predictions = scores.slice();
      await yieldToEventLoop();
      const grower = new Grower(workspace, binning, binsAt, training, settings, seed);
      const unseen = new HeldOutScores(workspace, features, heldOut, baseline);
      const wanted = takeRows(targets, heldOut).values;
      const heldOutLoss = (): number => {
        const own = unseen.scores.slice();
        loss.link(own);
        return loss.total(own, wanted);
      };
      await yieldToEventLoop();
      const boosted: Boosted = { baseline, outputs: loss.outputs, trees: [], losses: [heldOutLoss()] };
      for (let round = 1, best = 0; round <= settings.rounds && round <= best + settings.patience; round++) {
        predictions.set(scores);
        loss.link(predictions);
        for (const k of loss.outputs) {
          loss.derive(predictions, targets.values, k, grower.derivatives);
          const tree = grower.grow((cases, step) => {
            const residuals =
              loss.leaf &&
              Float64Array.from(cases, (i) => targets.values[i * width + k] - scores[i * width + k]);
            const value = Math.fround(
              settings.learningRate * ((residuals && loss.leaf?.(residuals)) ?? step),
            );
            for (let at = 0; at < cases.length; at++) scores[cases[at] * width + k] += value;
            return value;
          });
          boosted.trees.push(tree);
          unseen.add(tree, k);
        }
        boosted.losses.push(heldOutLoss());
        if (heldOut.length === 0 || boosted.losses[round] < boosted.losses[best]) best = round;
        await yieldToEventLoop();
        signal?.throwIfAborted();
      }
      return boosted;
    });
  };
}

/** The running scores of held-out rows. */
class HeldOutScores {
  readonly #rowsAt: number;
  readonly #scoresAt: number;

  constructor(
    private readonly workspace: Workspace,
    private readonly features: Matrix,
    private readonly cases: Int32Array,
    private readonly baseline: Float64Array,
  ) {
    const length = cases.length * features.columns;
    this.#rowsAt = workspace.reserve(4 * length);
    takeRows(features, cases, workspace.f32(this.#rowsAt, length));
    this.#scoresAt = workspace.store(
      new Float64Array(cases.length * baseline.length).map((_, at) => baseline[at % baseline.length]),
    );
  }

  get scores(): Float64Array {
    return this.workspace.f64(this.#scoresAt, this.cases.length * this.baseline.length);
  }

  add({ nodes, sets }: Tree, output: number): void {
    const { workspace, features, cases, baseline } = this;
    workspace.scoped(() => {
      const tree = [nodes, Int32Array.from(sets), Int32Array.of(0, output)].map((array) =>
        workspace.store(array),
      );
      const { predict } = workspace.kernels<PredictKernel>(binary);
      predict(...tree, 1, this.#rowsAt, cases.length, features.columns, this.#scoresAt, baseline.length);
    });
  }
}
