import { yieldToEventLoop } from "../../common/pauses.js";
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
import {
  addCoarseGram,
  addGram,
  addProducts,
  addToLower,
  factorize,
  invert,
  solveBackward,
  store,
  sumOf,
  widen,
  zeroBlock,
} from "../../parallel/algebra.js";
import type { Network } from "../network/shape.js";
import {
  type ExactRidge,
  type Features,
  heldOutOutputs,
  linearLayer,
  STRIP,
  traceOf,
  WIDE_STRIP,
} from "./ridge.js";

/** The bias is the weight of a constant feature, so large that it feels at most 1/this of a case's pull. */
const FREE_BIAS = 1e5;

/** With fewer cases, a strip that stays in the cache is quicker than one that threads divide. */
const CASES_TO_SHARE = 1000;

/** Ridge regression with one unknown per case: the cheaper form when features outnumber cases. */
export class DualRidge implements ExactRidge {
  readonly #algebra: Algebra;
  readonly #features: Source;
  readonly #targets: Matrix;
  /** The cases' inner products, and below them one row per target. */
  readonly #system: Block;
  readonly #scale: number;

  static async of(algebra: Algebra, features: Features, targets: Matrix): Promise<DualRidge> {
    const size = padded(features.rows);
    const source = await store(algebra, features);
    const system = await zeroBlock(algebra, size + targets.columns, size);
    const coarse = columnsOf(source, 0, features.coarse);
    for (let start = 0; start < features.coarse; start += MOST_COARSE_TERMS) {
      await addCoarseGram(algebra, system, columnsOf(coarse, start, start + MOST_COARSE_TERMS));
    }
    for (let start = features.coarse; start < features.columns; start += 8 * STRIP) {
      await algebra.workspace.scopedAsync(async () =>
        addGram(algebra, system, await widen(algebra, columnsOf(source, start, start + 8 * STRIP))),
      );
    }
    algebra.widen(transposed(algebra.store(targets)), partOf(system, size, 0, padded(targets.columns), size));
    return new DualRidge(algebra, source, targets, system);
  }

  private constructor(algebra: Algebra, features: Source, targets: Matrix, system: Block) {
    this.#algebra = algebra;
    this.#features = features;
    this.#targets = targets;
    this.#system = system;
    this.#scale = traceOf(algebra, system, features.rows) / features.rows || 1;
  }

  solve(penalty: number): Promise<Network> {
    const algebra = this.#algebra;
    const { rows, columns } = this.#features;
    return algebra.workspace.scopedAsync(async () => {
      const { factor, sides, constant } = await this.#factorize(penalty);
      await solveBackward(algebra, sides, factor);
      const weights = algebra.zeros(sides.rows, columns + 1);
      const width = rows < CASES_TO_SHARE ? STRIP : WIDE_STRIP;
      for (let start = 0; start < columns; start += width) {
        await yieldToEventLoop();
        await algebra.workspace.scopedAsync(async () => {
          const strip = await widen(algebra, transposed(columnsOf(this.#features, start, start + width)));
          return addProducts(algebra, partOf(weights, 0, start, sides.rows, strip.rows), sides, strip);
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
  leaveOut(penalty: number, groups: readonly Int32Array[]): Promise<Matrix> {
    const algebra = this.#algebra;
    return algebra.workspace.scopedAsync(async () => {
      const { factor, sides } = await this.#factorize(penalty);
      const z = await invert(algebra, factor);
      const pulls = await addProducts(algebra, algebra.zeros(factor.rows, sides.rows), z, sides);
      return heldOutOutputs(algebra, { z, sides: pulls, shift: 0, sign: 1 }, this.#targets, groups);
    });
  }

  async #factorize(penalty: number): Promise<{ factor: Block; sides: Block; constant: number }> {
    const system = await sumOf(this.#algebra, [this.#system], true);
    const constant = this.#scale * (1 + FREE_BIAS * penalty);
    await addToLower(this.#algebra, system, this.#features.rows, constant);
    const values = this.#algebra.values(system);
    for (let i = 0; i < system.columns; i++) values[i * (system.ld / 8 + 1)] += penalty * this.#scale;
    return { ...(await factorize(this.#algebra, system)), constant };
  }
}
