import { floatsOf, IS_SET, MISSING_LEFT, NODE_SIZE, type Trees } from "../../../learners/trees/kind.js";
import type { Graph, Tensor } from "../graph.js";

interface Branch {
  tree: number;
  id: number;
  mode: string;
  feature: number;
  value: number;
  yes: number;
  no: number;
  missing: number;
}

/** Spreading one into another would take most of a large export's time. */
function branch(tree: number, id: number, mode = "LEAF", feature = 0, value = 0, missing = 0): Branch {
  return { tree, id, mode, feature, value, yes: 0, no: 0, missing };
}

/** The trees' outputs. A set of categories becomes a chain of tests for equality. */
export function addTrees(
  graph: Graph,
  features: Tensor,
  { trees, nodes, sets, baseline, softmax }: Trees,
): Tensor {
  const floats = floatsOf(nodes);
  const branches: Branch[] = [];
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
      if (child === 0) {
        branches.push(branch(tree, id));
        leaves.push({ tree, id, output, value });
        return id;
      }
      const tests =
        code & IS_SET
          ? categoriesIn(sets, value).map((category, k) =>
              branch(tree, id + k, "BRANCH_EQ", code >> 2, category),
            )
          : [branch(tree, id, "BRANCH_LEQ", code >> 2, value, code & MISSING_LEFT)];
      branches.push(...tests);
      const inSetGoesRight = Number(code & IS_SET && code & MISSING_LEFT);
      const no = add(node + child + 1 - inSetGoesRight);
      const yes = add(node + child + inSetGoesRight);
      for (const [k, test] of tests.entries()) [test.yes, test.no] = [yes, tests[k + 1]?.id ?? no];
      return id;
    };
    add(root);
  };
  for (let k = 0; k < trees.length; k += 2) addTree(k / 2, trees[k], trees[k + 1]);
  // The operator needs a tree, and boosting may have found none worth keeping.
  if (trees.length === 0) {
    branches.push(branch(0, 0));
    leaves.push({ tree: 0, id: 0, output: 0, value: 0 });
  }
  const steps = graph.apply("ai.onnx.ml.TreeEnsembleRegressor", [features], {
    n_targets: baseline.length,
    nodes_treeids: new Int32Array(branches.map(({ tree }) => tree)),
    nodes_nodeids: new Int32Array(branches.map(({ id }) => id)),
    nodes_modes: branches.map(({ mode }) => mode),
    nodes_featureids: new Int32Array(branches.map(({ feature }) => feature)),
    nodes_values: new Float32Array(branches.map(({ value }) => value)),
    nodes_truenodeids: new Int32Array(branches.map(({ yes }) => yes)),
    nodes_falsenodeids: new Int32Array(branches.map(({ no }) => no)),
    nodes_missing_value_tracks_true: new Int32Array(branches.map(({ missing }) => missing)),
    target_treeids: new Int32Array(leaves.map(({ tree }) => tree)),
    target_nodeids: new Int32Array(leaves.map(({ id }) => id)),
    target_ids: new Int32Array(leaves.map(({ output }) => output)),
    target_weights: new Float32Array(leaves.map(({ value }) => value)),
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
