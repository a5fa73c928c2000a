import { type Dataset, subset } from "../data/dataset.js";
import { type Matrix, range, rowsBetween } from "../math/matrix.js";
import { type PoolTask, transferring } from "../parallel/pool-protocol.js";
import { type Encoder, encode } from "./encoder.js";
import { type RbfEncoder, rbfFeatures } from "./rbf.js";
import type { SlidingLayer } from "./sliding/layer.js";
import { Runner } from "./sliding/runner.js";

/** What makes a row of each case: some encoders, or a sliding layer whose outputs are not yet scaled. */
export type Encoding = readonly Encoder[] | SlidingLayer;

const moved = (matrix: Matrix): Matrix => transferring(matrix, matrix.values);

/** Gives the RBF features of a range of rows that are encoded already. */
export const rbfTask: PoolTask<{ encoder: RbfEncoder; rows: Matrix }, number[], Matrix> = {
  name: "rbf",
  open:
    ({ encoder, rows }) =>
    ([start, end]) =>
      moved(rbfFeatures(encoder, rowsBetween(rows, start, end))),
};

/** Encodes a range of the cases. A small fit opens it often, and `import()` each time would show. */
export const encodeTask: PoolTask<{ encoding: Encoding; dataset: Dataset }, number[], Matrix> = {
  name: "encode",
  open({ encoding, dataset }) {
    const casesOf = ([start, end]: number[]): Dataset =>
      end - start === dataset.size ? dataset : subset(dataset, range(start, end));
    if (!("banks" in encoding)) return (own) => moved(encode(encoding, casesOf(own)));
    const runner = new Runner(encoding);
    return (own) => moved(runner.outputs(casesOf(own)));
  },
};
