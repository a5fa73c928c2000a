import { binary } from "../../kernels/generated/trees.js";
import type { Workspace } from "../../kernels/workspace.js";
import { BIN_BYTES, type Binned } from "./bins.js";
import { floatsOf, IS_SET, MISSING_LEFT, NODE_SIZE } from "./kind.js";

/** The 32-bit fields of the kernel's `Node`, and the places of some. */
const FIELDS = { size: 16, count: 2, start: 9, child: 10, feature: 11, bin: 12, missingLeft: 13, value: 15 };
/** More than the kernel's buckets of categories. */
const SPARE_BINS = 64;

export interface TreeShape {
  /** The most leaves in a tree, and the fewest cases in one. */
  leaves: number;
  leafCases: number;
  /** The fraction of the features that each split tries. */
  featureFraction: number;
  /** Try one random threshold for each feature, as extremely randomised trees do (Geurts, Ernst and Wehenkel, 2006). */
  randomThresholds: boolean;
  /** The L2 penalty on a leaf's value. */
  penalty: number;
}

/** One tree in the stored form, with sets counted from its own first. */
export interface Tree {
  nodes: Int32Array;
  sets: number[];
}

/** Grows trees for some of the binned cases, whose `byCase`, `byFeature` and `groups` lie at `binsAt`. */
export class Grower {
  readonly #kernels: { grow(job: number, penalty: number): number };
  readonly #at: Record<"job" | "cases" | "derivatives" | "nodes" | "sets", number>;
  readonly #setWords: number;
  readonly #rows: number;

  constructor(
    private readonly workspace: Workspace,
    private readonly binned: Binned,
    binsAt: number[],
    private readonly cases: Int32Array,
    private readonly shape: TreeShape,
    seed: number,
  ) {
    const { features, binCount, byCase, thresholds } = binned;
    const { leaves, leafCases, featureFraction, randomThresholds } = shape;
    const width = thresholds.length;
    const mostCategories = thresholds.reduce(
      (most, _, c) => Math.max(most, features[3 * c + 1] * features[3 * c + 2]),
      0,
    );
    this.#rows = byCase.length / width;
    this.#setWords = (mostCategories >> 5) + 1;
    const [casesAt, spare, derivatives, quantised, histograms, nodes, sets] = [
      4 * cases.length,
      4 * cases.length + 4,
      16 * this.#rows,
      16 * this.#rows,
      BIN_BYTES * (binCount * leaves + SPARE_BINS),
      4 * FIELDS.size * 2 * leaves,
      4 * this.#setWords * 2 * leaves,
    ].map((bytes) => workspace.allocate(bytes));
    const data = [
      ...binsAt,
      this.#rows,
      workspace.store(features),
      width,
      binCount,
      casesAt,
      spare,
      cases.length,
    ];
    const room = [derivatives, quantised, histograms, nodes, sets, this.#setWords];
    const limits = [
      leaves,
      leafCases,
      Math.ceil(featureFraction * width),
      Number(randomThresholds),
      seed | 1,
      0,
      0,
    ];
    const job = workspace.store(Int32Array.of(...data, ...room, ...limits));
    this.#at = { job, cases: casesAt, derivatives, nodes, sets };
    this.#kernels = workspace.kernels(binary);
  }

  /** Where every case's gradient and hessian are to be written. It holds until the workspace next allocates. */
  get derivatives(): Float64Array {
    return this.workspace.f64(this.#at.derivatives, 2 * this.#rows);
  }

  /** Grows a tree. `leafValue` is given each leaf's cases and Newton step, and gives the value to store. */
  grow(leafValue: (cases: Int32Array, step: number) => number): Tree {
    const { workspace, binned } = this;
    const cases = workspace.i32(this.#at.cases, this.cases.length);
    cases.set(this.cases);
    const count = this.#kernels.grow(this.#at.job, this.shape.penalty);
    const grown = workspace.i32(this.#at.nodes, count * FIELDS.size);
    const steps = floatsOf(grown);
    const nodes = new Int32Array(count * NODE_SIZE);
    const floats = floatsOf(nodes);
    const sets: number[] = [];
    for (let k = 0, from = 0, to = 0; k < count; k++, from += FIELDS.size, to += NODE_SIZE) {
      const [child, feature, start] = [
        grown[from + FIELDS.child],
        grown[from + FIELDS.feature],
        grown[from + FIELDS.start],
      ];
      if (child === 0) {
        floats[to + 2] = leafValue(
          cases.subarray(start, start + grown[from + FIELDS.count]),
          steps[from + FIELDS.value],
        );
        continue;
      }
      const isSet = binned.features[3 * feature + 2];
      nodes[to] = 4 * feature + IS_SET * isSet + MISSING_LEFT * grown[from + FIELDS.missingLeft];
      nodes[to + 1] = child - k;
      floats[to + 2] = isSet ? sets.length : binned.thresholds[feature][grown[from + FIELDS.bin]];
      if (!isSet) continue;
      const words = (binned.features[3 * feature + 1] >> 5) + 1;
      sets.push(words, ...workspace.i32(this.#at.sets + 4 * this.#setWords * k, words));
    }
    return { nodes, sets };
  }
}
