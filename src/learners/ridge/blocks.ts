import { joinRows, type Matrix, pieces, range, rowsBetween } from "../../math/matrix.js";
import { withAlgebra } from "../../parallel/with-algebra.js";
import type { RidgeFit } from "./fit.js";
import { choosePenalty } from "./penalty.js";
import { PrimalRidge, Sums } from "./primal.js";
import { outputsOfEach } from "./ridge.js";

const BLOCKS = 4;
const PENALTIES = { least: -7, usual: -2, most: 3 };

/** Ridge regression on rows whose neighbours are alike. Its penalty is chosen by holding out blocks of successive rows. */
export function fitRidgeOnBlocks(features: Matrix, targets: Matrix, threads = 1): Promise<RidgeFit> {
  const blocks = pieces(range(0, features.rows), Math.ceil(features.rows / BLOCKS));
  const [inputs, outputs] = [features, targets].map((matrix) =>
    blocks.map(({ length, 0: first }) => rowsBetween(matrix, first, first + length)),
  );
  return withAlgebra(async (algebra) => {
    const sums: Sums[] = [];
    for (const k of blocks.keys()) {
      sums[k] = await Sums.of(algebra, features.columns, targets.columns);
      await sums[k].add({ ...inputs[k], coarse: 0 }, outputs[k]);
    }
    // A lone block leaves no cases to fit.
    const none = sums.length > 1 ? [] : [await Sums.of(algebra, features.columns, targets.columns)];
    const ridges = sums.map((own) => new PrimalRidge([...none, ...sums.filter((other) => other !== own)]));
    const best = await choosePenalty(
      (penalty) => outputsOfEach(ridges, penalty, inputs),
      joinRows(outputs),
      PENALTIES,
      { cheap: false },
    );
    return { ...best, network: await new PrimalRidge(sums).solve(best.penalty) };
  }, threads);
}
