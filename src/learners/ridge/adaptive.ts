import { type Fold, heldOutBy } from "../../data/splits.js";
import type { Algebra } from "../../kernels/algebra.js";
import { type Matrix, rowOf, takeRows, zeros } from "../../math/matrix.js";
import { type Network, squaredWeights } from "../network/shape.js";
import { exactRidge, type RidgeFit, solveRidge } from "./fit.js";
import { choosePenalty, type PenaltyRange } from "./penalty.js";
import { outputsOfEach, type Ridge } from "./ridge.js";

/** Squared weights are smoothed over neighbouring features with this binomial filter. */
const SMOOTHING = [1, 4, 6, 4, 1];

/**
 * One step of adaptive ridge regression (Grandvalet, 1998): each feature is scaled by its weight in a plain fit with
 * `plainPenalty`, so that the few wavelengths that matter are shrunk less than the rest. Both fits are repeated in
 * each fold. The folds together must hold out exactly `cases`, for which the held-out outputs are.
 */
export function fitAdaptiveRidge(
  algebra: Algebra,
  { features, targets }: { features: Matrix; targets: Matrix },
  { folds, cases }: { folds: Fold[]; cases: Int32Array },
  plainPenalty: number,
  penalties: PenaltyRange,
  signal?: AbortSignal,
): Promise<RidgeFit> {
  const adaptiveRidge = async (rows: Matrix, wanted: Matrix): Promise<Ridge> => {
    const scales = scalesOf(await solveRidge(algebra, { ...rows, coarse: 0 }, wanted, plainPenalty));
    const values = timesScales(rows.values.slice(), scales, rows.columns);
    const ridge = await exactRidge(algebra, { ...rows, values, coarse: 0 }, wanted);
    return {
      async solve(penalty) {
        const network = await ridge.solve(penalty);
        timesScales(network.weights, scales, rows.columns + 1);
        return network;
      },
    };
  };
  return algebra.workspace.scopedAsync(async () => {
    const ridges: Ridge[] = [];
    for (const { training } of folds)
      ridges.push(await adaptiveRidge(takeRows(features, training), takeRows(targets, training)));
    const unseen = folds.map(({ heldOut }) => takeRows(features, heldOut));
    const heldOutAt = async (penalty: number): Promise<Matrix> => {
      const outputs = zeros(targets.rows, targets.columns);
      const byFold = await outputsOfEach(ridges, penalty, unseen);
      for (const [k, i] of heldOutBy(folds).entries()) rowOf(outputs, i).set(rowOf(byFold, k));
      return takeRows(outputs, cases);
    };
    const usual = Math.log10(plainPenalty);
    const budget = { cheap: false, signal };
    const best = await choosePenalty(heldOutAt, takeRows(targets, cases), { ...penalties, usual }, budget);
    return { ...best, network: await (await adaptiveRidge(features, targets)).solve(best.penalty) };
  });
}

/** Each input's RMS weight, with its neighbours', as a fraction of the largest. */
function scalesOf(network: Network): Float64Array {
  const squares = squaredWeights(network);
  const reach = SMOOTHING.length >> 1;
  const smoothed = new Float64Array(network.inputs).map((_, j) =>
    SMOOTHING.reduce((sum, weight, k) => sum + weight * (squares[j + k - reach] ?? squares[j]), 0),
  );
  const largest = smoothed.reduce((a, b) => Math.max(a, b), 0) || 1;
  return smoothed.map((square) => Math.sqrt(square / largest));
}

/** Multiplies, in place, the start of each row of `stride` values by the scales. */
function timesScales<T extends Float32Array | Float64Array>(
  values: T,
  scales: Float64Array,
  stride: number,
): T {
  for (let at = 0; at < values.length; at += stride)
    for (let j = 0; j < scales.length; j++) values[at + j] *= scales[j];
  return values;
}
