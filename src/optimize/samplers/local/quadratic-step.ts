import { factorizeInto, solve } from "../../../math/cholesky.js";
import { dot } from "../../../math/statistics.js";
import { addScaled } from "./algebra.js";

/** Requires value + normal·step ≤ 0. The normal has unit length. */
export interface HalfSpace {
  normal: Float64Array;
  value: number;
}

/** Keeps the equations solvable when half-spaces repeat or contradict each other. */
const RIDGE = 1e-9;
const TOLERANCE = 1e-14;
const MAX_ROUNDS = 20;

/**
 * The step that minimises gradient·step + ½ stepᵀ·H⁻¹·step within the half-spaces, and their Lagrange
 * multipliers, by an active-set method on the dual. Half-spaces with no common point give a compromise.
 */
export function quadraticStep(
  gradient: Float64Array,
  timesH: (vector: Float64Array) => Float64Array,
  spaces: readonly HalfSpace[],
): { step: Float64Array; multipliers: Float64Array } {
  const step = timesH(gradient).map((value) => -value);
  const multipliers = new Float64Array(spaces.length);
  const directions: Float64Array[] = [];
  const excess = (k: number): number => spaces[k].value + dot(spaces[k].normal, step);

  for (let round = 0; round < MAX_ROUNDS; round++) {
    let active = [...spaces.keys()].filter((k) => multipliers[k] > 0 || excess(k) > TOLERANCE);
    if (active.every((k) => Math.abs(excess(k)) <= TOLERANCE)) break;
    for (const k of active) directions[k] ??= timesH(spaces[k].normal);
    const coupling: number[][] = [];
    for (const i of active) {
      coupling[i] = [];
      for (const j of active) if (j <= i) coupling[i][j] = dot(spaces[i].normal, directions[j]);
    }
    // Moves towards the multipliers that make every active half-space tight, dropping each that reaches 0.
    for (let stepSize = 0; stepSize < 1; ) {
      const changes = solveCoupled(coupling, active, Float64Array.from(active, excess));
      if (!changes) return { step, multipliers };
      const room = active.map((k, i) => (changes[i] < 0 ? multipliers[k] / -changes[i] : Infinity));
      stepSize = Math.min(1, ...room);
      for (const [i, k] of active.entries()) {
        multipliers[k] = room[i] <= stepSize ? 0 : multipliers[k] + stepSize * changes[i];
        addScaled(step, -stepSize * changes[i], directions[k]);
      }
      active = active.filter((_, i) => room[i] > stepSize);
    }
  }
  return { step, multipliers };
}

function solveCoupled(coupling: number[][], active: number[], right: Float64Array): Float64Array | undefined {
  const n = active.length;
  const matrix = new Float64Array(n * n);
  for (let i = 0; i < n; i++) {
    for (let j = 0; j <= i; j++)
      matrix[i * n + j] = coupling[active[i]][active[j]] * (i === j ? 1 + RIDGE : 1);
  }
  if (!factorizeInto(matrix, n, matrix)) return undefined;
  solve(matrix, right);
  return right;
}
