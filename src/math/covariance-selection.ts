// Covariance selection (Dempster, 1972): a covariance in which each variable depends directly on only a few others.
import { factorize, solve } from "./cholesky.js";
import { argmax } from "./statistics.js";

/** The t statistic from which one variable is taken to help in predicting another. */
const SIGNIFICANT = 3;
const SWEEPS = 10;

/**
 * The likeliest covariance in which variables are independent, given the rest, unless one is among the `most` that
 * forward selection finds for the other. `covariance` is positive definite, from so many `rows`, and only its lower
 * triangle is read. The fit is algorithm 17.1 of Hastie, Tibshirani and Friedman (2009).
 */
export function selectCovariance(
  covariance: Float64Array,
  size: number,
  rows: number,
  most: number,
): Float64Array {
  const given = covariance.map((_, at) => {
    const [i, j] = [Math.floor(at / size), at % size];
    return covariance[Math.max(i, j) * size + Math.min(i, j)];
  });
  const links = Array.from({ length: size }, () => new Set<number>());
  links.forEach((own, j) => {
    for (const k of predictorsOf(j, given, size, rows, most)) {
      own.add(k);
      links[k].add(j);
    }
  });
  const fitted = given.slice();
  for (let sweep = 0; sweep < SWEEPS; sweep++)
    for (let j = 0; j < size; j++) refit(j, [...links[j]], given, fitted, size);
  return fitted;
}

/** Forward selection, by a Cholesky factorisation that pivots on the variable that explains most of what is left of `target`. */
function predictorsOf(
  target: number,
  covariance: Float64Array,
  size: number,
  rows: number,
  most: number,
): number[] {
  const [chosen, factor]: [number[], Float64Array[]] = [[], []];
  // Given those chosen: each variable's variance, and its covariance with the target.
  const variances = new Float64Array(size).map((_, k) => covariance[k * size + k]);
  const shared = covariance.slice(target * size, (target + 1) * size);
  while (chosen.length < most) {
    const explained = shared.map((entry, k) =>
      k === target || chosen.includes(k) ? 0 : entry ** 2 / (variances[k] * variances[target]),
    );
    const best = argmax(explained);
    if (!(rows * explained[best] > SIGNIFICANT ** 2)) break;
    const column = covariance.slice(best * size, (best + 1) * size);
    for (const earlier of factor) for (let k = 0; k < size; k++) column[k] -= earlier[best] * earlier[k];
    const deviation = Math.sqrt(column[best]);
    for (let k = 0; k < size; k++) column[k] /= deviation;
    for (let k = 0; k < size; k++) {
      variances[k] -= column[k] ** 2;
      shared[k] -= column[target] * column[k];
    }
    chosen.push(best);
    factor.push(column);
  }
  return chosen;
}

/** Makes variable `j`'s fitted covariances those of its regression on its neighbours alone. */
function refit(
  j: number,
  neighbours: number[],
  given: Float64Array,
  fitted: Float64Array,
  size: number,
): void {
  const count = neighbours.length;
  const [system, weights] = [new Float64Array(count * count), new Float64Array(count)];
  for (let a = 0; a < count; a++) {
    weights[a] = given[j * size + neighbours[a]];
    for (let b = 0; b <= a; b++) system[a * count + b] = fitted[neighbours[a] * size + neighbours[b]];
  }
  solve(factorize(system, count), weights);
  for (let k = 0; k < size; k++) {
    if (k === j) continue;
    let sum = 0;
    for (let a = 0; a < count; a++) sum += weights[a] * fitted[k * size + neighbours[a]];
    fitted[j * size + k] = fitted[k * size + j] = sum;
  }
}
