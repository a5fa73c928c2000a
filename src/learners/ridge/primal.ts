import { yieldToEventLoop } from "../../common/pauses.js";
import {
  type Algebra,
  type Block,
  columnsOf,
  padded,
  partOf,
  type Source,
  transposed,
} from "../../kernels/algebra.js";
import { type Matrix, rowsBetween } from "../../math/matrix.js";
import {
  addCoarseGram,
  addGram,
  addProducts,
  factorize,
  solveBackward,
  solveForward,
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
  type Ridge,
  traceOf,
  WIDE_STRIP,
} from "./ridge.js";

/** Cases are multiplied this many at a time. */
export const BLOCK_CASES = 1024;

/** The summed products of some cases' features, a constant 1, padding, and their targets. */
export class Sums {
  /** The sums of no cases. */
  static async of(algebra: Algebra, inputs: number, outputs: number): Promise<Sums> {
    const size = padded(inputs + 1) + outputs;
    return new Sums(algebra, inputs, outputs, await zeroBlock(algebra, size, size));
  }

  private constructor(
    readonly algebra: Algebra,
    readonly inputs: number,
    readonly outputs: number,
    readonly block: Block,
  ) {}

  async add(features: Features, targets: Matrix): Promise<void> {
    const { algebra } = this;
    for (let start = 0; start < features.rows; start += BLOCK_CASES) {
      const [x, y] = [features, targets].map((matrix) => rowsBetween(matrix, start, start + BLOCK_CASES));
      await algebra.workspace.scopedAsync(async () =>
        this.#addBlock(await store(algebra, x), algebra.store(y), features.coarse),
      );
      await yieldToEventLoop();
    }
  }

  async #addBlock(x: Source, y: Source, coarse: number): Promise<void> {
    const { algebra, block: sums } = this;
    const rest = await zeroBlock(algebra, sums.rows - coarse, x.rows);
    await widen(algebra, transposed(columnsOf(x, coarse, x.columns)), rest);
    algebra.widen(transposed(y), partOf(rest, padded(x.columns + 1) - coarse, 0, y.columns, rest.columns));
    algebra.values(partOf(rest, x.columns - coarse, 0, 1, x.rows)).fill(1);
    await addGram(algebra, partOf(sums, coarse, coarse, rest.rows, rest.rows), rest);
    if (coarse > 0) await addCoarseGram(algebra, sums, transposed(columnsOf(x, 0, coarse)));
    for (let start = 0; start < coarse; start += WIDE_STRIP) {
      await algebra.workspace.scopedAsync(async () => {
        const strip = await widen(
          algebra,
          transposed(columnsOf(x, start, Math.min(start + WIDE_STRIP, coarse))),
        );
        await addProducts(algebra, partOf(sums, coarse, start, rest.rows, strip.rows), rest, strip);
      });
    }
  }
}

/** Ridge regression with one unknown per feature, on the cases of some sums together, however many they are. */
export class PrimalRidge implements Ridge {
  constructor(protected readonly parts: readonly Sums[]) {}

  solve(penalty: number): Promise<Network> {
    const [{ algebra, inputs, outputs }] = this.parts;
    return algebra.workspace.scopedAsync(async () => {
      const { factor, sides } = await this.factorize(penalty);
      await solveBackward(algebra, sides, factor);
      return linearLayer(algebra, sides, inputs, outputs);
    });
  }

  protected async factorize(penalty: number): Promise<{ factor: Block; sides: Block }> {
    const [{ algebra, inputs }] = this.parts;
    const blocks = this.parts.map(({ block }) => block);
    const system = { ...(await sumOf(algebra, blocks, true)), columns: padded(inputs + 1) };
    const values = algebra.values(system);
    const diagonal = system.ld / 8 + 1;
    const scale = traceOf(algebra, system, inputs) / values[inputs * diagonal] || 1;
    for (let j = 0; j < system.columns; j++) if (j !== inputs) values[j * diagonal] += penalty * scale;
    return factorize(algebra, system);
  }
}

/** The primal form for cases few enough to keep. */
export class ExactPrimalRidge extends PrimalRidge implements ExactRidge {
  static async of(algebra: Algebra, features: Features, targets: Matrix): Promise<ExactPrimalRidge> {
    const sums = await Sums.of(algebra, features.columns, targets.columns);
    await sums.add(features, targets);
    const y = algebra.widen(algebra.store(targets));
    const x = await zeroBlock(algebra, features.rows, features.columns + 1);
    await algebra.workspace.scopedAsync(async () => widen(algebra, await store(algebra, features), x));
    const values = algebra.values(x);
    for (let i = 0; i < features.rows; i++) values[(i * x.ld) / 8 + features.columns] = 1;
    return new ExactPrimalRidge(sums, x, y, targets);
  }

  private constructor(
    sums: Sums,
    private readonly x: Block,
    private readonly y: Block,
    private readonly targets: Matrix,
  ) {
    super([sums]);
  }

  /** With H the hat matrix, a group's errors are its block of I − H, inverted, times its residuals. */
  leaveOut(penalty: number, groups: readonly Int32Array[]): Promise<Matrix> {
    const [{ algebra }] = this.parts;
    return algebra.workspace.scopedAsync(async () => {
      const { factor, sides } = await this.factorize(penalty);
      const z = await sumOf(algebra, [this.x]);
      await solveForward(algebra, z, factor);
      const residuals = await addProducts(algebra, await sumOf(algebra, [this.y]), z, sides, -1);
      return heldOutOutputs(algebra, { z, sides: residuals, shift: 1, sign: -1 }, this.targets, groups);
    });
  }
}
