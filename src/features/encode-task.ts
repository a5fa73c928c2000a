import { type Dataset, subset } from "../data/dataset.js";
import { type Matrix, range, rowsBetween } from "../math/matrix.js";
import { type PoolTask, transferring } from "../parallel/pool-protocol.js";
import { type Encoder, encode } from "./encoder.js";
import { type RbfEncoder, rbfFeatures } from "./rbf.js";
import type { SlidingLayer } from "./sliding/layer.js";
import { runnerOf } from "./sliding/runner.js";

/** What makes a row of each case: some encoders, or a sliding layer whose outputs are not yet scaled. */
export type Encoding = readonly Encoder[] | SlidingLayer;

/** The rows from a start up to an end. */
export type Piece = [start: number, end: number];

/** A thread that can reach the matrix of all cases writes `into` it. Any other sends its rows. */
export type RowsTask<Setup> = PoolTask<Setup & { into?: Matrix }, Piece, Matrix | undefined>;

/** `rowsOf` may write into the `room`, where its rows belong. */
function rowsTask<Setup>(
  name: string,
  rowsOf: (setup: Setup, piece: Piece, room?: Matrix) => Matrix,
): RowsTask<Setup> {
  return {
    name,
    open: (setup) => (piece) => {
      const room = setup.into && rowsBetween(setup.into, ...piece);
      const rows = rowsOf(setup, piece, room);
      if (!room) return transferring(rows, rows.values);
      if (rows.values.buffer !== room.values.buffer) room.values.set(rows.values);
      return undefined;
    },
  };
}

/** Gives the RBF features of rows that are encoded already. */
export const rbfTask: RowsTask<{ encoder: RbfEncoder; rows: Matrix }> = rowsTask(
  "rbf",
  ({ encoder, rows }, piece) => rbfFeatures(encoder, rowsBetween(rows, ...piece)),
);

/** Encodes some of the cases. A small fit opens it often, and `import()` each time would show. */
export const encodeTask: RowsTask<{ encoding: Encoding; dataset: Dataset }> = rowsTask(
  "encode",
  ({ encoding, dataset }, [start, end], room) => {
    const cases = end - start === dataset.size ? dataset : subset(dataset, range(start, end));
    return "banks" in encoding
      ? runnerOf(encoding).outputs(cases, undefined, room)
      : encode(encoding, cases, room?.values);
  },
);
