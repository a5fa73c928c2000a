import type { Fold } from "../../data/splits.js";
import type { Algebra } from "../../kernels/algebra.js";
import { type Matrix, rowOf, takeRows, zeros } from "../../math/matrix.js";
import { forward } from "../network/forward.js";
import { type Network, squaredWeights } from "../network/shape.js";
import { exactRidge, type RidgeFit } from "./fit.js";
import { choosePenalty, type PenaltyRange } from "./penalty.js";
import type { ExactRidge } from "./ridge.js";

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
  const { workspace } = algebra;
  const ridgeOf = (rows: Matrix, wanted: Matrix): ExactRidge =>
    exactRidge(algebra, { ...rows, coarse: 0 }, wanted);
  const solverOf = (rows: Matrix, wanted: Matrix): ((penalty: number) => Network) => {
    const scales = scalesOf(workspace.scoped(() => ridgeOf(rows, wanted).solve(plainPenalty)));
    const ridge = ridgeOf(
      { ...rows, values: timesScales(rows.values.slice(), scales, rows.columns) },
      wanted,
    );
    return (penalty) => {
      const network = ridge.solve(penalty);
      timesScales(network.weights, scales, rows.columns + 1);
      return network;
    };
  };
  return workspace.scopedAsync(async () => {
    const solvers = folds.map(({ training }) =>
      solverOf(takeRows(features, training), takeRows(targets, training)),
    );
    const heldOutAt = (penalty: number): Matrix => {
      const outputs = zeros(targets.rows, targets.columns);
      folds.forEach(({ heldOut }, f) => {
        const own = forward(solvers[f](penalty), takeRows(features, heldOut));
        for (const [k, i] of heldOut.entries()) rowOf(outputs, i).set(rowOf(own, k));
      });
      return takeRows(outputs, cases);
    };
    const usual = Math.log10(plainPenalty);
    const budget = { cheap: false, signal };
    const best = await choosePenalty(heldOutAt, takeRows(targets, cases), { ...penalties, usual }, budget);
    return { ...best, network: solverOf(features, targets)(best.penalty) };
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
