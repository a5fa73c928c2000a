import { type Matrix, rowOf } from "../../math/matrix.js";
import { DEFAULTS } from "./defaults.js";

/**
 * A factor for each standardised output that grows with its ANOVA F ratio (Fisher, 1925): its variance
 * between the classes over its variance within them. The factors' root mean square is ½.
 */
export function fRatioScales(features: Matrix, classes: Int32Array): Float64Array {
  const { rows, columns } = features;
  const { power, floor } = DEFAULTS.fRatio;
  const [means, between, squares, sums] = [0, 1, 2, 3].map(() => new Float64Array(columns));
  const labels = new Set(classes);
  for (const label of labels) {
    let count = 0;
    sums.fill(0);
    for (let i = 0; i < rows; i++) {
      if (classes[i] !== label) continue;
      const row = rowOf(features, i);
      for (let j = 0; j < columns; j++) {
        sums[j] += row[j];
        squares[j] += row[j] * row[j];
      }
      count++;
    }
    for (let j = 0; j < columns; j++) {
      means[j] += sums[j] / rows;
      between[j] += (sums[j] * sums[j]) / count / rows;
    }
  }
  // The variance between classes that is expected by chance is added, so that no factor is 0.
  const chance = Math.max(1, labels.size - 1) / rows;
  const factors = new Float64Array(columns);
  let total = 0;
  for (let j = 0; j < columns; j++) {
    factors[j] = ((between[j] - means[j] ** 2 + chance) / (squares[j] / rows - between[j] + floor)) ** power;
    total += factors[j] ** 2;
  }
  return factors.map((factor) => factor / Math.sqrt(total / columns) / 2);
}
