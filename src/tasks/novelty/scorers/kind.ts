import * as v from "valibot";
import { wholeNumber } from "../../../common/options.js";
import type { Matrix } from "../../../math/matrix.js";

/** Features have a standard deviation of about 1, so a distance below this is rounding error. */
export const ROUNDING = 1e-4;

/** What one kind of scorer provides. The scorer itself is plain data. */
export interface ScorerKind<S> {
  schema: v.GenericSchema<S>;
  /** The number of features that it reads. */
  inputs(scorer: S): number;
  /**
   * One score per row, which grows as the row is more unusual and depends on no other row. `blame` has the shape of
   * `rows`, and is overwritten with each feature's part in the score, in any unit.
   */
  score(scorer: S, rows: Matrix, blame?: Float32Array): Float64Array;
}

export const matrixSchema: v.GenericSchema<Matrix> = v.pipe(
  v.object({ rows: wholeNumber(0), columns: wholeNumber(0), values: v.instance(Float32Array) }),
  v.check(({ rows, columns, values }) => values.length === rows * columns),
);
