// Ridge regression from sums over blocks of cases, in memory that does not grow with their number.

import type { Watch } from "../../common/progress.js";
import { type Dataset, subset } from "../../data/dataset.js";
import type { Fold } from "../../data/splits.js";
import { encodeOnThreads } from "../../features/encode-on-threads.js";
import { type Encoder, encodedWidth } from "../../features/encoder.js";
import type { Algebra } from "../../kernels/algebra.js";
import { joinRows, type Matrix, pieces, range, rowsBetween, takeRows } from "../../math/matrix.js";
import { matrixFor } from "../../parallel/algebra.js";
import type { RidgeFit } from "./fit.js";
import { choosePenalty, type PenaltyRange } from "./penalty.js";
import { BLOCK_CASES, PrimalRidge, Sums } from "./primal.js";
import { type Features, outputsOfEach } from "./ridge.js";

/** Cases are encoded about this many numbers at a time, in whole blocks. */
const ENCODED_AT_ONCE = 2 ** 22;

/** A sliding encoder's outputs are coarse, and it always comes first. */
export function asFeatures([first]: readonly Encoder[], matrix: Matrix): Features {
  return { ...matrix, coarse: first.kind === "sliding" ? encodedWidth([first]) & ~3 : 0 };
}

/**
 * Fits all the cases, with the penalty that does best over the folds. Each case is encoded and multiplied only once.
 * The held-out outputs come fold after fold. Where solves are `cheap`, every penalty is tried.
 */
export async function fitRidgeOnFolds(
  algebra: Algebra,
  { encoders, dataset, targets }: { encoders: Encoder[]; dataset: Dataset; targets: Matrix },
  folds: readonly Fold[],
  penalties: PenaltyRange,
  { threads, signal, onProgress, cheap = false }: Watch & { threads: number; cheap?: boolean },
): Promise<RidgeFit> {
  const width = encodedWidth(encoders);
  const encoded = (cases: Int32Array, into?: Matrix): Promise<Matrix> =>
    encodeOnThreads(encoders, subset(dataset, cases), { threads, signal }, into);
  // Fold k trains on a case if bit k of its key is set.
  const keys = new Int32Array(dataset.size);
  for (const [k, { training }] of folds.entries()) for (const i of training) keys[i] |= 1 << k;
  const distinct = [...new Set(keys)];
  const most = Math.min(
    dataset.size,
    BLOCK_CASES * Math.max(1, Math.floor(ENCODED_AT_ONCE / BLOCK_CASES / width)),
  );
  return algebra.workspace.scopedAsync(async () => {
    const sums: Sums[] = [];
    const buffer = matrixFor(algebra, most, width);
    let done = 0;
    for (const [k, key] of distinct.entries()) {
      sums[k] = await Sums.of(algebra, width, targets.columns);
      const own = range(0, dataset.size).filter((i) => keys[i] === key);
      for (const cases of pieces(own, most)) {
        const features = await encoded(cases, rowsBetween(buffer, 0, cases.length));
        await sums[k].add(asFeatures(encoders, features), takeRows(targets, cases));
        done += cases.length;
        onProgress?.({ stage: "fitting all cases", fraction: done / dataset.size });
      }
    }
    const ridges = folds.map((_, fold) => new PrimalRidge(sums.filter((_, k) => distinct[k] & (1 << fold))));
    const unseen: Matrix[] = [];
    for (const { heldOut } of folds) unseen.push(await encoded(heldOut));
    const best = await choosePenalty(
      (penalty) => outputsOfEach(ridges, penalty, unseen),
      joinRows(folds.map(({ heldOut }) => takeRows(targets, heldOut))),
      penalties,
      { cheap, signal },
    );
    return { ...best, network: await new PrimalRidge(sums).solve(best.penalty) };
  });
}
