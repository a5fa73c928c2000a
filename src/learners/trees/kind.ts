import * as v from "valibot";
import { wholeNumber } from "../../common/options.js";
import { binary } from "../../kernels/generated/trees.js";
import { cached } from "../../kernels/shared.js";
import type { Workspace } from "../../kernels/workspace.js";
import { type Matrix, zeros } from "../../math/matrix.js";
import { softmax } from "../../math/statistics.js";
import type { LearnerKind } from "../kind.js";

/** The numbers of one node in `Trees.nodes`, and the flags beside its feature. */
export const NODE_SIZE = 3;
export const MISSING_LEFT = 1;
export const IS_SET = 2;
/** Rows pass through each tree about this many numbers at a time, which stay in the cache. */
const BATCH_NUMBERS = 8192;

/** A sum of decision trees. */
export interface Trees {
  kind: "trees";
  inputs: number;
  /** What each output starts from. */
  baseline: Float64Array;
  /** Whether the sums are logits, whose softmax is the output. */
  softmax: boolean;
  /** Per tree: its root, and the output that it adds to. */
  trees: Int32Array;
  /**
   * Per node: its feature × 4 plus its flags; the distance to its left child, which the right one follows, or 0 for
   * a leaf; and the bits of a 32-bit float. That is the greatest value that goes left, the place of a set, or a leaf's value.
   */
  nodes: Int32Array;
  /** Sets of the categories that go the other way from missing values: a size in words, and then as many words of bits. */
  sets: Int32Array;
}

export interface PredictKernel {
  predict(...addresses: number[]): void;
}

/** The nodes' third numbers as floats, at the same places. */
export function floatsOf(nodes: Int32Array): Float32Array {
  return new Float32Array(nodes.buffer, nodes.byteOffset, nodes.length);
}

/** The kernel trusts every index, so loaded trees must stay within their own arrays. */
function isSound({ inputs, baseline, trees, nodes, sets }: Trees): boolean {
  const floats = floatsOf(nodes);
  const count = nodes.length / NODE_SIZE;
  for (let k = 0; k < count; k++) {
    const [code, child, place] = [nodes[NODE_SIZE * k], nodes[NODE_SIZE * k + 1], floats[NODE_SIZE * k + 2]];
    if (child === 0) continue;
    if (child < 0 || k + child + 1 >= count || code >>> 2 >= inputs) return false;
    if (code & IS_SET && !(sets[place] >= 0 && place + sets[place] < sets.length)) return false;
  }
  const limits = [count, baseline.length];
  return (
    Number.isInteger(count) &&
    trees.length % 2 === 0 &&
    trees.every((entry, k) => entry >>> 0 < limits[k % 2])
  );
}

function load(
  { inputs, baseline, trees, nodes, sets }: Trees,
  workspace: Workspace,
): (rows: Matrix) => Float64Array {
  const kernels = workspace.kernels<PredictKernel>(binary);
  const [nodesAt, setsAt, treesAt] = [nodes, sets, trees].map((array) => workspace.store(array));
  const width = baseline.length;
  const batch = Math.ceil(BATCH_NUMBERS / Math.max(inputs, width));
  const [rowsAt, sumsAt] = [4 * inputs, 8 * width].map((bytes) => workspace.allocate(batch * bytes));
  return ({ rows, values }) => {
    const sums = new Float64Array(rows * width);
    for (let start = 0; start < rows; start += batch) {
      const count = Math.min(batch, rows - start);
      workspace.f32(rowsAt, count * inputs).set(values.subarray(start * inputs, (start + count) * inputs));
      const own = workspace.f64(sumsAt, count * width);
      for (let at = 0; at < own.length; at++) own[at] = baseline[at % width];
      kernels.predict(nodesAt, setsAt, treesAt, trees.length / 2, rowsAt, count, inputs, sumsAt, width);
      sums.set(own, start * width);
    }
    return sums;
  };
}

export const trees: LearnerKind<Trees> = {
  schema: v.pipe(
    v.object({
      kind: v.literal("trees"),
      inputs: wholeNumber(0),
      baseline: v.instance(Float64Array),
      softmax: v.boolean(),
      trees: v.instance(Int32Array),
      nodes: v.instance(Int32Array),
      sets: v.instance(Int32Array),
    }),
    v.check((own) => isSound(own)),
  ),
  size: ({ inputs, baseline: { length } }) => ({ inputs, outputs: length, widest: Math.max(inputs, length) }),
  predict(learner, features) {
    const outputs = zeros(features.rows, learner.baseline.length);
    const sums = cached(learner, load)(features);
    if (learner.softmax)
      for (let at = 0; at < sums.length; at += outputs.columns) softmax(sums, at, outputs.columns);
    outputs.values.set(sums);
    return outputs;
  },
  logits: (own) => (own.softmax ? { ...own, softmax: false } : undefined),
  withOutputs(own, sources) {
    const kept: number[] = [];
    for (let at = 0; at < own.trees.length; at += 2)
      for (const [k, source] of sources.entries())
        if (source === own.trees[at + 1]) kept.push(own.trees[at], k);
    const baseline = Float64Array.from(sources, (source) => own.baseline[source] ?? 0);
    return { ...own, baseline, trees: Int32Array.from(kept) };
  },
  explain: () => "Boosted trees add up many small rules on thresholds and categories.",
};
