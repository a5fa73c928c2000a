// Work for the thread pool. A worker loads the code behind a task only when it is given one.

import { type Dataset, subset } from "../../data/dataset.js";
import type { SlidingLayer } from "../../features/sliding/layer.js";
import type { Matrix } from "../../math/matrix.js";
import { type PoolTask, transferring } from "../../parallel/pool-protocol.js";
import type { SumsSetup } from "./sums.js";

/** Gives some cases' summed products, for ridge regression's primal form. */
export const sumsTask: PoolTask<SumsSetup, Int32Array, Float64Array> = {
  name: "sums",
  open: (setup) => {
    const ready = import("./sums.js").then(({ gramAccumulator }) => gramAccumulator(setup));
    return async (cases) => (await ready)(cases);
  },
};

/** Gives some cases' unscaled sliding outputs. */
export const slideTask: PoolTask<{ layer: SlidingLayer; dataset: Dataset }, Int32Array, Matrix> = {
  name: "slide",
  open: ({ layer, dataset }) => {
    const ready = import("../../features/sliding/runner.js").then(({ Runner }) => new Runner(layer));
    return async (cases) => {
      const outputs = (await ready).outputs(subset(dataset, cases));
      return transferring(outputs, outputs.values);
    };
  },
};
