import { type Matrix, rowOf } from "../../math/matrix.js";

/** An output's factor is its F ratio to this power, but at most this many times the usual one. */
const POWER = 0.75;
const MOST = 3;
/** Added to the variance within classes, which is near 1 for an output that says nothing. */
const FLOOR = 0.05;

/**
 * A factor for each standardised output that grows with how well it alone parts the classes: its variance
 * between them over its variance within them. The factors' root mean square is about ½.
 */
export function fRatioScales(features: Matrix, classes: Int32Array): Float64Array {
  const { rows, columns } = features;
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
  // What chance alone puts between the classes is added, so that no output is silenced.
  const chance = Math.max(1, labels.size - 1) / rows;
  const factors = new Float64Array(columns);
  let total = 0;
  for (let j = 0; j < columns; j++) {
    factors[j] = ((between[j] - means[j] ** 2 + chance) / (squares[j] / rows - between[j] + FLOOR)) ** POWER;
    total += factors[j] ** 2;
  }
  const usual = Math.sqrt(total / columns);
  for (let j = 0; j < columns; j++) factors[j] = Math.min(factors[j] / usual, MOST) / 2;
  return factors;
}
