import type * as v from "valibot";
import type { Dataset } from "../data/dataset.js";
import type { Matrix } from "../math/matrix.js";

/** What one kind of encoder provides. The encoder itself is plain data: JSON values and typed arrays. */
export interface EncoderKind<E> {
  schema: v.GenericSchema<E>;
  /** The number of columns that `encode` gives. */
  width(encoder: E): number;
  /**
   * One row per case. The channels and columns are those of training, in the same order. A wide encoder may write
   * into the `room`, which has any content, and space enough.
   */
  encode(encoder: E, dataset: Dataset, room?: Float32Array): Matrix;
  /** Per column, the input that it describes: the channels, of which there are so many, and then the plain columns. */
  sources?(encoder: E, channels: number): number[];
  /** A sentence for a report, where one helps. */
  explanation?: string;
}

/** The `sources` of an encoder that gives each input in turn so many columns. */
export function inTurn(widths: readonly number[], first = 0): number[] {
  return widths.flatMap((width, k) => new Array(width).fill(first + k));
}
