import { yieldToEventLoop } from "../../common/pauses.js";
import type { Matrix } from "../../math/matrix.js";

/** Penalties as powers of ten: the least and the most worth trying, and where to begin. */
export interface PenaltyRange {
  least: number;
  usual: number;
  most: number;
}

export const LINEAR_PENALTIES: PenaltyRange = { least: -8, usual: -1, most: 3 };
export const RBF_PENALTIES: PenaltyRange = { least: -9, usual: -3, most: 2 };

export interface PenaltyScore {
  penalty: number;
  heldOut: Matrix;
  /** The mean squared held-out error per case. */
  error: number;
}

/** The search goes on while each step lowers the error by at least this fraction. */
const WORTHWHILE = 0.002;

/** An overflow counts as the worst possible error. */
export function squaredError(outputs: Matrix, targets: Matrix): number {
  let sum = 0;
  for (let k = 0; k < targets.values.length; k++) sum += (outputs.values[k] - targets.values[k]) ** 2;
  return Number.isNaN(sum) ? Infinity : sum / targets.rows;
}

/**
 * The penalty with the least held-out error. Where a solve is `cheap` it tries every power of ten, and the
 * half powers beside the best. Otherwise it steps from the usual one while the error falls.
 */
export async function choosePenalty(
  heldOutAt: (penalty: number) => Matrix | Promise<Matrix>,
  targets: Matrix,
  { least, usual, most }: PenaltyRange,
  { cheap, signal }: { cheap: boolean; signal?: AbortSignal },
): Promise<PenaltyScore> {
  const score = async (power: number): Promise<PenaltyScore & { power: number }> => {
    await yieldToEventLoop();
    signal?.throwIfAborted();
    const heldOut = await heldOutAt(10 ** power);
    return { power, penalty: 10 ** power, heldOut, error: squaredError(heldOut, targets) };
  };
  let best = await score(usual);
  const improvementAt = async (power: number): Promise<number> => {
    const tried = await score(power);
    const improvement = 1 - tried.error / best.error;
    if (tried.error < best.error) best = tried;
    return improvement;
  };
  for (const step of [-1, 1]) {
    if (!cheap && best.power !== usual) break;
    for (let power = usual + step; power >= least && power <= most; power += step) {
      if (!((await improvementAt(power)) >= WORTHWHILE) && !cheap && best.error < Infinity) break;
    }
  }
  if (cheap) for (const power of [best.power - 0.5, best.power + 0.5]) await improvementAt(power);
  return best;
}
