import { blend } from "../../ensemble/weights.js";
import { squaredError } from "../../learners/ridge/penalty.js";
import type { Matrix } from "../../math/matrix.js";
import { DEFAULTS } from "./defaults.js";
import type { Refittable } from "./validation.js";

/** A model that would weigh less than this fraction of the best is left out. */
const LEAST_MERIT = 0.2;

/**
 * The best few models, weighted by their held-out errors alone (Bates and Granger, 1969). Among many near equals, weights
 * fitted by stacking would follow the noise. With many cases the choice is sure, so only the best is refitted to them.
 */
export function averageOf(models: readonly Refittable[], wanted: Matrix): Refittable {
  const { models: most, power } = DEFAULTS.averaging;
  const ranked = models.toSorted((a, b) => a.error - b.error).slice(0, most);
  const merits = ranked
    .map(({ error }) => (ranked[0].error / error) ** power)
    .filter((merit) => merit >= LEAST_MERIT);
  if (merits.length < 2) return ranked[0];
  const kept = ranked.slice(0, merits.length);
  const total = merits.reduce((a, b) => a + b);
  const weights = merits.map((merit) => merit / total);
  const heldOut = blend(kept, weights, wanted);
  return {
    members: kept.flatMap(({ members }, k) =>
      members.map((member) => ({ ...member, weight: member.weight * weights[k] })),
    ),
    heldOut,
    error: squaredError(heldOut, wanted),
    refit: kept[0].refit,
  };
}

/**
 * The winner of a search owes part of its held-out error to luck, and would get too much weight and too narrow
 * intervals. As in Akaike's final prediction error (1969), its errors on n cases are enlarged by `optimism`/n.
 */
export function lessOptimistic(model: Refittable, wanted: Matrix, optimism: number): Refittable {
  const extra = optimism / wanted.rows;
  const heldOut = blend([model, { heldOut: wanted }], [1 + extra, -extra], wanted);
  return { ...model, heldOut, error: squaredError(heldOut, wanted) };
}
