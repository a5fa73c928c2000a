import { columnSums } from "../../kernels/column-sums.js";
import { type Matrix, range } from "../../math/matrix.js";
import { DEFAULTS } from "./defaults.js";

/**
 * A factor for each standardised output that grows with its ANOVA F ratio (Fisher, 1925): its variance
 * between the classes over its variance within them. The factors' root mean square is ½.
 */
export function fRatioScales(features: Matrix, classes: Int32Array): Float64Array {
  const { rows, columns } = features;
  const { power, floor } = DEFAULTS.fRatio;
  const [means, between, squares] = [0, 1, 2].map(() => new Float64Array(columns));
  const labels = new Set(classes);
  for (const label of labels) {
    const cases = range(0, rows).filter((i) => classes[i] === label);
    const { sums, squares: own } = columnSums(features, cases);
    for (let j = 0; j < columns; j++) {
      means[j] += sums[j] / rows;
      between[j] += (sums[j] * sums[j]) / cases.length / rows;
      squares[j] += own[j];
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
  const size = Math.sqrt(total / columns);
  for (let j = 0; j < columns; j++) factors[j] = factors[j] / size / 2;
  return factors;
}
