import {
  type Algebra,
  type Block,
  columnsOf,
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
  type Ridge,
  STRIP,
  traceOf,
} from "./ridge.js";

/** Cases are multiplied this many at a time. */
export const BLOCK_CASES = 1024;

/** Ridge regression with one unknown per feature. It keeps only sums over the cases, however many they are. */
export class PrimalRidge implements Ridge {
  protected readonly algebra: Algebra;
  readonly #inputs: number;
  readonly #outputs: number;
  /** The summed products of the features, a constant 1, padding, and the targets. */
  readonly #sums: Block;

  constructor(algebra: Algebra, inputs: number, outputs: number) {
    this.algebra = algebra;
    this.#inputs = inputs;
    this.#outputs = outputs;
    const size = padded(inputs + 1) + outputs;
    this.#sums = algebra.zeros(size, size);
  }

  add(features: Features, targets: Matrix): void {
    const { algebra } = this;
    algebra.workspace.scoped(() => {
      const [x, y] = [features, targets].map((matrix) => transposed(algebra.store(matrix)));
      for (let start = 0; start < features.rows; start += BLOCK_CASES) {
        const [someX, someY] = [x, y].map((source) =>
          transposed(columnsOf(source, start, start + BLOCK_CASES)),
        );
        algebra.workspace.scoped(() => this.#addBlock(someX, someY, features.coarse));
      }
    });
  }

  /** The lower triangle of the sums, which `merge` adds to another ridge. */
  sums(): Float64Array {
    const { rows, ld } = this.#sums;
    const values = this.algebra.values(this.#sums);
    const packed = new Float64Array((rows * (rows + 1)) / 2);
    for (let i = 0; i < rows; i++)
      packed.set(values.subarray((i * ld) / 8, (i * ld) / 8 + i + 1), (i * (i + 1)) / 2);
    return packed;
  }

  merge(packed: Float64Array): void {
    const { rows, ld } = this.#sums;
    const values = this.algebra.values(this.#sums);
    for (let i = 0, k = 0; i < rows; i++) {
      for (let at = (i * ld) / 8, end = at + i; at <= end; at++) values[at] += packed[k++];
    }
  }

  solve(penalty: number): Network {
    return this.algebra.workspace.scoped(() => {
      const { factor, sides } = this.factorize(penalty);
      this.algebra.solveBackward(sides, factor);
      return linearLayer(this.algebra, sides, this.#inputs, this.#outputs);
    });
  }

  protected factorize(penalty: number): { factor: Block; sides: Block } {
    const system = { ...this.algebra.copy(this.#sums), columns: padded(this.#inputs + 1) };
    const values = this.algebra.values(system);
    const diagonal = system.ld / 8 + 1;
    const scale = traceOf(this.algebra, system, this.#inputs) / values[this.#inputs * diagonal] || 1;
    for (let j = 0; j < system.columns; j++) if (j !== this.#inputs) values[j * diagonal] += penalty * scale;
    return factorizeSystem(this.algebra, system);
  }

  #addBlock(x: Source, y: Source, coarse: number): void {
    const { algebra } = this;
    const sums = this.#sums;
    const rest = algebra.zeros(sums.rows - coarse, x.rows);
    algebra.widen(transposed(columnsOf(x, coarse, x.columns)), rest);
    algebra.widen(transposed(y), partOf(rest, padded(x.columns + 1) - coarse, 0, y.columns, rest.columns));
    algebra.values(partOf(rest, x.columns - coarse, 0, 1, x.rows)).fill(1);
    algebra.addGram(partOf(sums, coarse, coarse, rest.rows, rest.rows), rest);
    if (coarse > 0) algebra.addCoarseGram(sums, transposed(columnsOf(x, 0, coarse)));
    for (let start = 0; start < coarse; start += STRIP) {
      algebra.workspace.scoped(() => {
        const strip = algebra.widen(transposed(columnsOf(x, start, Math.min(start + STRIP, coarse))));
        algebra.addProducts(partOf(sums, coarse, start, rest.rows, strip.rows), rest, strip);
      });
    }
  }
}

/** The primal form for cases few enough to keep. */
export class ExactPrimalRidge extends PrimalRidge implements ExactRidge {
  readonly #targets: Matrix;
  readonly #x: Block;
  readonly #y: Block;

  constructor(algebra: Algebra, features: Features, targets: Matrix) {
    super(algebra, features.columns, targets.columns);
    this.add(features, targets);
    this.#targets = targets;
    this.#y = algebra.widen(algebra.store(targets));
    this.#x = algebra.widen(algebra.store(features), algebra.zeros(features.rows, features.columns + 1));
    const values = algebra.values(this.#x);
    for (let i = 0; i < features.rows; i++) values[(i * this.#x.ld) / 8 + features.columns] = 1;
  }

  /** With H the hat matrix, a group's errors are its block of I − H, inverted, times its residuals. */
  leaveOut(penalty: number, groups: readonly Int32Array[]): Matrix {
    const { algebra } = this;
    return algebra.workspace.scoped(() => {
      const { factor, sides } = this.factorize(penalty);
      const z = algebra.copy(this.#x);
      algebra.solveForward(z, factor);
      const residuals = algebra.addProducts(algebra.copy(this.#y), z, sides, -1);
      return heldOutOutputs(algebra, { z, sides: residuals, shift: 1, sign: -1 }, this.#targets, groups);
    });
  }
}
