import type { Fold } from "../../data/splits.js";
import type { Algebra } from "../../kernels/algebra.js";
import { type Matrix, takeRows } from "../../math/matrix.js";
import { forward } from "../network/forward.js";
import type { Network } from "../network/shape.js";
import { DualRidge } from "./dual.js";
import { choosePenalty, type PenaltyRange, type PenaltyScore } from "./penalty.js";
import { ExactPrimalRidge } from "./primal.js";
import type { ExactRidge, Features } from "./ridge.js";

/** Leaving out costs n³/3 multiplications in the dual form and np²/2 + p³/6 in the primal, equal at this n/p. */
const CASES_PER_FEATURE = 1.37;
/** A solve of fewer multiplications than this takes well under a millisecond. */
const CHEAP = 1e6;

/** How outputs are held out: each group in turn, or one fold. */
export type HoldOut = { groups: Int32Array[] } | { fold: Fold };

export interface RidgeFit extends PenaltyScore {
  network: Network;
}

export function exactRidge(algebra: Algebra, features: Features, targets: Matrix): Promise<ExactRidge> {
  const Form = features.rows < CASES_PER_FEATURE * features.columns ? DualRidge : ExactPrimalRidge;
  return Form.of(algebra, features, targets);
}

/** The linear layer for a given penalty. */
export function solveRidge(
  algebra: Algebra,
  features: Features,
  targets: Matrix,
  penalty: number,
): Promise<Network> {
  return algebra.workspace.scopedAsync(async () =>
    (await exactRidge(algebra, features, targets)).solve(penalty),
  );
}

/** What choosing a penalty takes. */
type Search = [
  algebra: Algebra,
  features: Features,
  targets: Matrix,
  holdOut: HoldOut,
  penalties: PenaltyRange,
  signal?: AbortSignal,
];

/** A linear layer fitted to all the cases, with the penalty that does best on held-out ones. */
export function fitRidge(...search: Search): Promise<RidgeFit> {
  const [algebra, features, targets] = search;
  return algebra.workspace.scopedAsync(async () => {
    const { best, whole = await exactRidge(algebra, features, targets) } = await searchPenalties(...search);
    return { ...best, network: await whole.solve(best.penalty) };
  });
}

/** The same without the layer. */
export function scoreRidge(...search: Search): Promise<PenaltyScore> {
  return search[0].workspace.scopedAsync(async () => (await searchPenalties(...search)).best);
}

/** If it needs a ridge of all the cases, it leaves that in the workspace as `whole`. */
async function searchPenalties(
  ...[algebra, features, targets, holdOut, penalties, signal]: Search
): Promise<{ best: PenaltyScore; whole?: ExactRidge }> {
  const budget = {
    cheap: features.rows * Math.min(features.rows, features.columns) ** 2 < 3 * CHEAP,
    signal,
  };
  if ("groups" in holdOut) {
    const whole = await exactRidge(algebra, features, targets);
    const heldOutAt = (penalty: number): Promise<Matrix> => whole.leaveOut(penalty, holdOut.groups);
    return { best: await choosePenalty(heldOutAt, targets, penalties, budget), whole };
  }
  const { training, heldOut } = holdOut.fold;
  const best = await algebra.workspace.scopedAsync(async () => {
    const ridge = await exactRidge(
      algebra,
      { ...takeRows(features, training), coarse: features.coarse },
      takeRows(targets, training),
    );
    const unseen = takeRows(features, heldOut);
    return choosePenalty(
      async (penalty) => forward(await ridge.solve(penalty), unseen),
      takeRows(targets, heldOut),
      penalties,
      budget,
    );
  });
  return { best };
}
