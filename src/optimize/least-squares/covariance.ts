import { dot } from "../../math/statistics.js";
import { addScaled, norm, rotate } from "../samplers/local/algebra.js";

/** A singular value of the scaled Jacobian below this is within the error of its finite differences. */
const LEAST_SINGULAR_VALUE = 1e-8;
/** A parameter with more than this part in such a direction is undetermined. */
const LEAST_PART = 1e-4;
const MOST_SWEEPS = 30;

/**
 * The square roots of the diagonal of (JᵀJ)⁻¹, with Infinity for a parameter that the residuals do not determine. The
 * singular values come from one-sided Jacobi rotations (Hestenes 1958), since forming JᵀJ would lose half the digits.
 */
export function unitStandardErrors(jacobian: readonly Float64Array[]): number[] {
  const norms = jacobian.map((column) => norm(column) || 1);
  const columns = jacobian.map((column, j) => column.map((value) => value / norms[j]));
  const directions = norms.map((_, j) => Float64Array.from(norms, (_, k) => Number(j === k)));
  for (let sweep = 0, rotated = true; rotated && sweep < MOST_SWEEPS; sweep++) {
    rotated = false;
    for (let j = 0; j < columns.length; j++) {
      for (let k = 0; k < j; k++) {
        const [a, b] = [columns[j], columns[k]];
        const [aa, bb, ab] = [dot(a, a), dot(b, b), dot(a, b)];
        if (Math.abs(ab) <= 1e-13 * Math.sqrt(aa * bb)) continue;
        const angle = 0.5 * Math.atan((2 * ab) / (aa - bb));
        const [cos, sin] = [Math.cos(angle), -Math.sin(angle)];
        rotate(a, b, cos, sin);
        rotate(directions[j], directions[k], cos, sin);
        rotated = true;
      }
    }
  }
  const singularValues = columns.map(norm);
  return norms.map((scale, j) => {
    let variance = 0;
    for (const [k, value] of singularValues.entries()) {
      if (value > LEAST_SINGULAR_VALUE) variance += (directions[k][j] / value) ** 2;
      else if (Math.abs(directions[k][j]) > LEAST_PART) return Infinity;
    }
    return Math.sqrt(variance) / scale;
  });
}

/** By how much a Gauss–Newton step would change the residuals: the length of their projection on the Jacobian's columns. */
export function projectedLength(jacobian: readonly Float64Array[], residuals: readonly number[]): number {
  const basis: Float64Array[] = [];
  for (const column of jacobian) {
    const rest = column.slice();
    for (const unit of basis) addScaled(rest, -dot(rest, unit), unit);
    const length = norm(rest);
    if (length > LEAST_SINGULAR_VALUE * norm(column)) basis.push(rest.map((value) => value / length));
  }
  const given = Float64Array.from(residuals);
  return Math.hypot(...basis.map((unit) => dot(unit, given)));
}
