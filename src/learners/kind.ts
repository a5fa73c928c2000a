import type * as v from "valibot";
import type { Matrix } from "../math/matrix.js";

/** What one kind of learner provides for prediction. The learner itself is plain data. */
export interface LearnerKind<L> {
  schema: v.GenericSchema<L>;
  /** The columns that it reads and gives, and the most numbers that it holds for one row on the way. */
  size(learner: L): { inputs: number; outputs: number; widest: number };
  /** A row's outputs never depend on the other rows. */
  predict(learner: L, features: Matrix): Matrix;
  /** Where the outputs are probabilities: the same learner giving the logits behind them. */
  logits(learner: L): L | undefined;
  /** For quantities: the learner whose kth output is this one's output `sources[k]`, or 0 where that is −1. */
  withOutputs(learner: L, sources: readonly number[]): L;
  /** A sentence for a report, where one helps. */
  explain(learner: L): string | undefined;
}
