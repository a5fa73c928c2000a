import { withAlgebra } from "../../kernels/algebra.js";
import { joinRows, type Matrix, pieces, range } from "../../math/matrix.js";
import { forward } from "../network/forward.js";
import type { RidgeFit } from "./fit.js";
import { choosePenalty } from "./penalty.js";
import { PrimalRidge } from "./primal.js";

const BLOCKS = 4;
const PENALTIES = { least: -7, usual: -2, most: 3 };

/** Ridge regression on rows whose neighbours are alike. Its penalty is chosen by holding out blocks of successive rows. */
export function fitRidgeOnBlocks(features: Matrix, targets: Matrix): Promise<RidgeFit> {
  const blocks = pieces(range(0, features.rows), Math.ceil(features.rows / BLOCKS));
  const [inputs, outputs] = [features, targets].map(({ columns, values }) =>
    blocks.map(({ length: rows, 0: first }) => ({
      rows,
      columns,
      values: values.subarray(first * columns, (first + rows) * columns),
    })),
  );
  return withAlgebra(async (algebra) => {
    const empty = (): PrimalRidge => new PrimalRidge(algebra, features.columns, targets.columns);
    const sums = blocks.map((_, k) => {
      const ridge = empty();
      ridge.add({ ...inputs[k], coarse: 0 }, outputs[k]);
      return ridge.sums();
    });
    const without = (block: number): PrimalRidge => {
      const ridge = empty();
      for (const [k, own] of sums.entries()) if (k !== block) ridge.merge(own);
      return ridge;
    };
    const ridges = blocks.map((_, k) => without(k));
    const best = await choosePenalty(
      (penalty) => joinRows(ridges.map((ridge, k) => forward(ridge.solve(penalty), inputs[k]))),
      joinRows(outputs),
      PENALTIES,
      { cheap: false },
    );
    return { ...best, network: without(-1).solve(best.penalty) };
  });
}
