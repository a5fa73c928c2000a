import { floatsOf, IS_SET, MISSING_LEFT, NODE_SIZE, type Trees } from "../../../learners/trees/kind.js";
import type { Graph, Tensor } from "../graph.js";

/** The trees' outputs. A set of categories becomes a chain of tests for equality. */
export function addTrees(
  graph: Graph,
  features: Tensor,
  { trees, nodes, sets, baseline, softmax }: Trees,
): Tensor {
  const floats = floatsOf(nodes);
  const branches: {
    tree: number;
    id: number;
    mode: string;
    feature: number;
    value: number;
    yes: number;
    no: number;
    missing: number;
  }[] = [];
  const leaves: { tree: number; id: number; output: number; value: number }[] = [];
  const addTree = (tree: number, root: number, output: number): void => {
    const first = branches.length;
    const add = (node: number): number => {
      const id = branches.length - first;
      const [code, child, value] = [
        nodes[NODE_SIZE * node],
        nodes[NODE_SIZE * node + 1],
        floats[NODE_SIZE * node + 2],
      ];
      const own = { tree, feature: code >> 2, yes: 0, no: 0, missing: 0 };
      if (child === 0) {
        branches.push({ ...own, id, mode: "LEAF", feature: 0, value: 0 });
        leaves.push({ tree, id, output, value });
        return id;
      }
      const tests =
        code & IS_SET
          ? categoriesIn(sets, value).map((category, k) => ({
              ...own,
              id: id + k,
              mode: "BRANCH_EQ",
              value: category,
            }))
          : [{ ...own, id, mode: "BRANCH_LEQ", value, missing: code & MISSING_LEFT }];
      branches.push(...tests);
      const inSetGoesRight = Number(code & IS_SET && code & MISSING_LEFT);
      const no = add(node + child + 1 - inSetGoesRight);
      const yes = add(node + child + inSetGoesRight);
      for (const [k, test] of tests.entries()) Object.assign(test, { yes, no: tests[k + 1]?.id ?? no });
      return id;
    };
    add(root);
  };
  for (let k = 0; k < trees.length; k += 2) addTree(k / 2, trees[k], trees[k + 1]);
  // The operator needs a tree, and boosting may have found none worth keeping.
  if (trees.length === 0) {
    branches.push({ tree: 0, id: 0, mode: "LEAF", feature: 0, value: 0, yes: 0, no: 0, missing: 0 });
    leaves.push({ tree: 0, id: 0, output: 0, value: 0 });
  }
  const steps = graph.apply("ai.onnx.ml.TreeEnsembleRegressor", [features], {
    n_targets: baseline.length,
    nodes_treeids: Int32Array.from(branches, ({ tree }) => tree),
    nodes_nodeids: Int32Array.from(branches, ({ id }) => id),
    nodes_modes: branches.map(({ mode }) => mode),
    nodes_featureids: Int32Array.from(branches, ({ feature }) => feature),
    nodes_values: Float32Array.from(branches, ({ value }) => value),
    nodes_truenodeids: Int32Array.from(branches, ({ yes }) => yes),
    nodes_falsenodeids: Int32Array.from(branches, ({ no }) => no),
    nodes_missing_value_tracks_true: Int32Array.from(branches, ({ missing }) => missing),
    target_treeids: Int32Array.from(leaves, ({ tree }) => tree),
    target_nodeids: Int32Array.from(leaves, ({ id }) => id),
    target_ids: Int32Array.from(leaves, ({ output }) => output),
    target_weights: Float32Array.from(leaves, ({ value }) => value),
  });
  // ONNX Runtime would leave `base_values` out of an output that has no trees.
  const sums = graph.apply("Add", [steps, Float32Array.from(baseline)]);
  return softmax ? graph.apply("Softmax", [sums]) : sums;
}

/** The categories of the set at `place`. An empty one gets a category that no case has. */
function categoriesIn(sets: Int32Array, place: number): number[] {
  const all = Array.from({ length: 32 * sets[place] }, (_, category) => category);
  const members = all.filter((category) => (sets[place + 1 + (category >> 5)] >> category) & 1);
  return members.length > 0 ? members : [all.length];
}
