import { type Dataset, subset } from "../data/dataset.js";
import { type Matrix, range, rowsBetween } from "../math/matrix.js";
import { type PoolTask, transferring } from "../parallel/pool-protocol.js";
import { type Encoder, encode } from "./encoder.js";
import { type RbfEncoder, rbfFeatures } from "./rbf.js";
import type { SlidingLayer } from "./sliding/layer.js";
import { runnerOf } from "./sliding/runner.js";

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

interface EncodeSetup {
  encoding: Encoding;
  dataset: Dataset;
}

/** Encodes a range of the cases. A small fit opens it often, and `import()` each time would show. */
export const encodeTask: PoolTask<EncodeSetup, number[], Matrix> = {
  name: "encode",
  open: (setup) => (piece) => moved(encodePiece(setup, piece)),
};

/** A layer's outputs are written straight `into` the matrix of all cases, on the thread that has it. */
export function encodePiece(
  { encoding, dataset }: EncodeSetup,
  [start, end]: number[],
  into?: Matrix,
): Matrix {
  const cases = end - start === dataset.size ? dataset : subset(dataset, range(start, end));
  if (!("banks" in encoding)) return encode(encoding, cases);
  return runnerOf(encoding).outputs(cases, undefined, into && rowsBetween(into, start, end));
}
