import type * as v from "valibot";
import type { Dataset } from "../data/dataset.js";
import type { Matrix } from "../math/matrix.js";

/** What one kind of encoder provides. The encoder itself is plain data: JSON values and typed arrays. */
export interface EncoderKind<E> {
  schema: v.GenericSchema<E>;
  /** The number of columns that `encode` gives. */
  width(encoder: E): number;
  /** One row per case. The channels and columns are those of training, in the same order. */
  encode(encoder: E, dataset: Dataset): Matrix;
  /** A sentence for a report, where one helps. */
  explanation?: string;
}
