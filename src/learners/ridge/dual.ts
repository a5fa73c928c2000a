import {
  type Algebra,
  type Block,
  columnsOf,
  MOST_COARSE_TERMS,
  padded,
  partOf,
  type Source,
  transposed,
} from "../../kernels/algebra.js";
import type { Matrix } from "../../math/matrix.js";
import type { Network } from "../network/shape.js";
import {
  type ExactRidge,
  type Features,
  factorizeSystem,
  heldOutOutputs,
  linearLayer,
  STRIP,
  traceOf,
} from "./ridge.js";

/** The bias is the weight of a constant feature, so large that it feels at most 1/this of a case's pull. */
const FREE_BIAS = 1e5;

/** Ridge regression with one unknown per case: the cheaper form when features outnumber cases. */
export class DualRidge implements ExactRidge {
  readonly #algebra: Algebra;
  readonly #features: Source;
  readonly #targets: Matrix;
  /** The cases' inner products, and below them one row per target. */
  readonly #system: Block;
  readonly #scale: number;

  constructor(algebra: Algebra, features: Features, targets: Matrix) {
    const size = padded(features.rows);
    const source = algebra.store(features);
    const system = algebra.zeros(size + targets.columns, size);
    const coarse = columnsOf(source, 0, features.coarse);
    for (let start = 0; start < features.coarse; start += MOST_COARSE_TERMS) {
      algebra.addCoarseGram(system, columnsOf(coarse, start, start + MOST_COARSE_TERMS));
    }
    for (let start = features.coarse; start < features.columns; start += 8 * STRIP) {
      algebra.workspace.scoped(() =>
        algebra.addGram(system, algebra.widen(columnsOf(source, start, start + 8 * STRIP))),
      );
    }
    algebra.widen(transposed(algebra.store(targets)), partOf(system, size, 0, padded(targets.columns), size));
    this.#algebra = algebra;
    this.#features = source;
    this.#targets = targets;
    this.#system = system;
    this.#scale = traceOf(algebra, system, features.rows) / features.rows || 1;
  }

  solve(penalty: number): Network {
    const algebra = this.#algebra;
    const { rows, columns } = this.#features;
    return algebra.workspace.scoped(() => {
      const { factor, sides, constant } = this.#factorize(penalty);
      algebra.solveBackward(sides, factor);
      const weights = algebra.zeros(sides.rows, columns + 1);
      for (let start = 0; start < columns; start += STRIP) {
        algebra.workspace.scoped(() => {
          const strip = algebra.widen(transposed(columnsOf(this.#features, start, start + STRIP)));
          algebra.addProducts(partOf(weights, 0, start, sides.rows, strip.rows), sides, strip);
        });
      }
      const [pulls, values] = [algebra.values(sides), algebra.values(weights)];
      for (let k = 0; k < sides.rows; k++) {
        for (let i = 0; i < rows; i++)
          values[(k * weights.ld) / 8 + columns] += constant * pulls[(k * sides.ld) / 8 + i];
      }
      return linearLayer(algebra, weights, columns, this.#targets.columns);
    });
  }

  /** With G the penalised inner products, a group's errors are its block of G⁻¹, inverted, times its part of G⁻¹y. */
  leaveOut(penalty: number, groups: readonly Int32Array[]): Matrix {
    const algebra = this.#algebra;
    return algebra.workspace.scoped(() => {
      const { factor, sides } = this.#factorize(penalty);
      const size = factor.rows;
      const z = algebra.zeros(size, size);
      const values = algebra.values(z);
      for (let i = 0; i < size; i++) values[i * (z.ld / 8 + 1)] = 1;
      // Row i of the inverse factor is zero before column i.
      for (let i = 0; i < size; i += 32) {
        const rest = size - i;
        algebra.solveForward(partOf(z, i, i, Math.min(32, rest), rest), partOf(factor, i, i, rest, rest));
      }
      const pulls = algebra.addProducts(algebra.zeros(size, sides.rows), z, sides);
      return heldOutOutputs(algebra, { z, sides: pulls, shift: 0, sign: 1 }, this.#targets, groups);
    });
  }

  #factorize(penalty: number): { factor: Block; sides: Block; constant: number } {
    const system = this.#algebra.copy(this.#system);
    const values = this.#algebra.values(system);
    const step = system.ld / 8;
    const constant = this.#scale * (1 + FREE_BIAS * penalty);
    for (let i = 0; i < system.columns; i++) {
      if (i < this.#features.rows) for (let j = 0; j <= i; j++) values[i * step + j] += constant;
      values[i * step + i] += penalty * this.#scale;
    }
    return { ...factorizeSystem(this.#algebra, system), constant };
  }
}
