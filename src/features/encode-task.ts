import { type Dataset, subset } from "../data/dataset.js";
import { type Matrix, range, rowsBetween } from "../math/matrix.js";
import { type PoolTask, transferring } from "../parallel/pool-protocol.js";
import type { Encoder } from "./encoder.js";
import type { RbfEncoder } from "./rbf.js";
import type { SlidingLayer } from "./sliding/layer.js";

/** What makes a row of each case: some encoders, or a sliding layer whose outputs are not yet scaled. */
export type Encoding = readonly Encoder[] | SlidingLayer;

/** Gives the RBF features of a range of rows that are encoded already. */
export const rbfTask: PoolTask<{ encoder: RbfEncoder; rows: Matrix }, number[], Matrix> = {
  name: "rbf",
  open({ encoder, rows }) {
    const ready = import("./rbf.js");
    return async ([start, end]) => {
      const matrix = (await ready).rbfFeatures(encoder, rowsBetween(rows, start, end));
      return transferring(matrix, matrix.values);
    };
  },
};

/** Encodes a range of the cases on any thread. A worker loads the code only if it is given one. */
export const encodeTask: PoolTask<{ encoding: Encoding; dataset: Dataset }, number[], Matrix> = {
  name: "encode",
  open({ encoding, dataset }) {
    const ready =
      "banks" in encoding
        ? import("./sliding/runner.js").then(({ Runner }) => {
            const runner = new Runner(encoding);
            return (cases: Dataset) => runner.outputs(cases);
          })
        : import("./encoder.js").then(({ encode }) => encode.bind(undefined, encoding));
    return async ([start, end]) => {
      const matrix = (await ready)(subset(dataset, range(start, end)));
      return transferring(matrix, matrix.values);
    };
  },
};
