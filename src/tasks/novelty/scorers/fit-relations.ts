import { yieldToEventLoop } from "../../../common/pauses.js";
import { OUTLYING } from "../../../features/centroids.js";
import { withoutRareColumns } from "../../../features/principal-components.js";
import { type Algebra, type Block, transposed } from "../../../kernels/algebra.js";
import { selectCovariance } from "../../../math/covariance-selection.js";
import { type Matrix, range, rowOf, spreadCases, takeRows, zeros } from "../../../math/matrix.js";
import { argmax, dot, FEWEST_SUMMARISED } from "../../../math/statistics.js";
import type { FitTo, ScorerProblem } from "./problem.js";
import { fillGaps, pool, type RelationsScorer, shifted } from "./relations.js";

/** What may be added to every variance, of features whose variance is about 1. */
const SHRINKAGES = [1e-5, 1e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1];
/** A covariance is taken from a row for each case, or from this many for each sensor if that is more. */
const ROWS_PER_SENSOR = 40;
/** The most rows to try a shrinkage on in each fold. */
const TRIED_ROWS = 128;
/** Shrinkages are compared by the likelihood of Student's t with these degrees of freedom, so that no spike decides. */
const FREEDOM = 4;
/** Gaps in training are filled so many times, each time by the covariance that the last gave, with this shrinkage. */
const FILLING = { rounds: 3, shrinkage: 0.01, rowsAtOnce: 256 };
/**
 * A fold's variance is at least this fraction of that of all cases. A valve that moved only in the held-out stretch
 * would otherwise get scores that the whole fit never gives, and lift the limit above every fault.
 */
const LEAST_VARIANCE = 0.25;
/** Few of the windows' means are independent, so this multiple of the rows' covariance is added to theirs. */
const ROW_WEIGHT = 0.3;

/**
 * Makes the function that fits a shrunk covariance to some of the cases, whose `features` are `steps` centred rows
 * each. All fits share the shrinkage that is likeliest on the folds, so that their scores can be compared.
 */
export async function relationsFitter(
  kind: RelationsScorer["kind"],
  { algebra, features, steps, folds, predictors }: ScorerProblem,
): Promise<FitTo> {
  const width = features.columns / steps;
  const enough = (cases: number): number => Math.max(cases, ROWS_PER_SENSOR * width);
  const gapped = { rows: features.rows * steps, columns: width, values: features.values };
  const rows = await filled(algebra, gapped, enough(features.rows));
  await yieldToEventLoop();
  const means = meansOf(rows, steps);
  /** At most `most` of the rows that `matrix` holds for the cases. */
  const sampleOf = (matrix: Matrix, cases: Int32Array, most: number): Matrix => {
    const each = matrix.rows / features.rows;
    const places = spreadCases(cases.length * each, most);
    return takeRows(
      matrix,
      places.map((k) => cases[Math.floor(k / each)] * each + (k % each)),
    );
  };
  await yieldToEventLoop();
  const least = variancesOf(rows).map((variance) => LEAST_VARIANCE * variance);
  const covarianceAbout = (centre: Float32Array, cases: Int32Array): Float64Array => {
    const ofRows = covarianceOf(algebra, shifted(sampleOf(rows, cases, enough(cases.length)), centre), least);
    if (kind === "relations") return ofRows;
    const ofMeans = covarianceOf(algebra, shifted(takeRows(means, cases), centre));
    return ofMeans.map((entry, at) => entry + ROW_WEIGHT * ofRows[at]);
  };
  const overall = meanOf(means, range(0, features.rows));
  const fits = new Map<Int32Array, { centre: Float32Array; covariance: Float64Array }>();
  const likelihoods = new Float64Array(SHRINKAGES.length);
  for (const { training, heldOut } of folds) {
    await yieldToEventLoop();
    // Centred on all cases, a fold would know which way its held-out stretch has wandered.
    const centre = meanOf(means, training).map((mean, k) => mean - overall[k]);
    const covariance = covarianceAbout(centre, training);
    fits.set(training, { centre, covariance });
    const tried = shifted(sampleOf(kind === "levels" ? means : rows, heldOut, TRIED_ROWS), centre);
    for (const [k, shrinkage] of SHRINKAGES.entries())
      likelihoods[k] += logLikelihood(algebra, covariance, shrinkage, tried);
  }
  const shrinkage = SHRINKAGES[argmax(likelihoods)];
  return (cases) => {
    const fit = fits.get(cases);
    const covariance = fit?.covariance ?? covarianceAbout(new Float32Array(width), cases);
    const count = Math.min(cases.length * steps, enough(cases.length));
    const blend = towardSparse(covariance, shrinkage, count, predictors);
    const precision = precisionOf(algebra, blend, width, shrinkage);
    return { kind, steps, precision, ...(steps === 1 && { norm: 4 }), ...(fit && { centre: fit.centre }) };
  };
}

/**
 * A covariance from so many `rows`, moved half way to a sparse one. Most sensors are not directly related, and a
 * sample's chance correlations between them would blur the relations that are real.
 */
function towardSparse(
  covariance: Float64Array,
  shrinkage: number,
  rows: number,
  predictors: number,
): Float64Array {
  if (predictors === 0) return covariance;
  const width = Math.sqrt(covariance.length);
  const shrunk = covariance.map((entry, at) => entry + (at % (width + 1) === 0 ? shrinkage : 0));
  const sparse = selectCovariance(shrunk, width, rows, predictors);
  return covariance.map((entry, at) => entry + (sparse[at] - shrunk[at]) / 2);
}

function meanOf({ columns, values }: Matrix, cases: Int32Array): Float32Array {
  const sums = new Float64Array(columns);
  for (const i of cases) for (let k = 0; k < columns; k++) sums[k] += values[i * columns + k];
  return Float32Array.from(sums, (sum) => sum / cases.length);
}

function meansOf({ rows, columns, values }: Matrix, steps: number): Matrix {
  const means = zeros(rows / steps, columns);
  const own = new Float32Array(steps * columns);
  for (let i = 0; i < means.rows; i++) {
    own.set(values.subarray(i * own.length, (i + 1) * own.length));
    pool(own, columns, steps);
    means.values.set(own.subarray(0, columns), i * columns);
  }
  return means;
}

/** The rows with their gaps filled, by expectation–maximisation without its correction of the variance. */
async function filled(algebra: Algebra, rows: Matrix, most: number): Promise<Matrix> {
  if (!rows.values.includes(Number.NaN)) return rows;
  const { columns } = rows;
  const whole = { ...rows, values: rows.values.map((value) => value || 0) };
  for (let round = 0; round < FILLING.rounds; round++) {
    const covariance = covarianceOf(algebra, takeRows(whole, spreadCases(rows.rows, most)));
    const precision = precisionOf(algebra, covariance, columns, FILLING.shrinkage);
    whole.values.set(rows.values);
    for (let i = 0; i < rows.rows; i++) {
      fillGaps(precision, whole.values, i * columns);
      if (i % FILLING.rowsAtOnce === 0) await yieldToEventLoop();
    }
  }
  return whole;
}

function variancesOf({ rows, columns, values }: Matrix): Float64Array {
  const variances = new Float64Array(columns);
  for (let at = 0; at < values.length; )
    for (let k = 0; k < columns; k++, at++) variances[k] += (values[at] * values[at]) / rows;
  return variances;
}

/**
 * The lower triangle of the rows' covariance about 0. So that it shows no case, the outermost rows are winsorised in
 * place, and a column that hardly ever leaves its usual value has a variance alone.
 */
function covarianceOf(algebra: Algebra, rows: Matrix, least?: Float64Array): Float64Array {
  const width = rows.columns;
  const norms = Float64Array.from(range(0, rows.rows), (i) => {
    const row = rowOf(rows, i);
    return Math.sqrt(dot(row, row));
  });
  const farthest = OUTLYING * (norms.toSorted().at(-FEWEST_SUMMARISED) || Infinity);
  norms.forEach((norm, i) => {
    if (norm > farthest)
      for (let at = i * width; at < (i + 1) * width; at++) rows.values[at] *= farthest / norm;
  });
  const covariance = algebra.workspace.scoped(() => {
    const gram = algebra.zeros(width, width);
    algebra.addGram(gram, algebra.widen(transposed(algebra.store(withoutRareColumns(rows)))), 1 / rows.rows);
    return entriesOf(algebra, gram, width);
  });
  for (const [k, variance] of variancesOf(rows).entries())
    covariance[k * width + k] = Math.max(variance, least?.[k] ?? 0);
  return covariance;
}

/** The Cholesky factor of the covariance plus `shrinkage` times the identity, which also fills the block's padding. */
function factorOf(algebra: Algebra, covariance: Float64Array, width: number, shrinkage: number): Block {
  const factor = algebra.zeros(width, width);
  const [values, stride] = [algebra.values(factor), factor.ld / 8];
  for (let k = 0; k < width; k++) values.set(covariance.subarray(k * width, k * width + k + 1), k * stride);
  for (let k = 0; k < factor.rows; k++) values[k * stride + k] += shrinkage;
  algebra.factorize(factor);
  return factor;
}

function logLikelihood(algebra: Algebra, covariance: Float64Array, shrinkage: number, rows: Matrix): number {
  const width = rows.columns;
  return algebra.workspace.scoped(() => {
    const factor = factorOf(algebra, covariance, width, shrinkage);
    const whitened = algebra.widen(algebra.store(rows));
    algebra.solveForward(whitened, factor);
    const values = algebra.values(factor);
    let sum = 0;
    for (let k = 0; k < width; k++) sum -= rows.rows * Math.log(values[(k * factor.ld) / 8 + k]);
    for (let i = 0; i < rows.rows; i++)
      sum -= ((width + FREEDOM) / 2) * Math.log1p(algebra.squaredLength(whitened, i) / FREEDOM);
    return sum;
  });
}

function precisionOf(algebra: Algebra, covariance: Float64Array, width: number, shrinkage: number): Matrix {
  return algebra.workspace.scoped(() => {
    const factor = factorOf(algebra, covariance, width, shrinkage);
    const inverse = algebra.zeros(width, width);
    const values = algebra.values(inverse);
    for (let k = 0; k < width; k++) values[(k * inverse.ld) / 8 + k] = 1;
    algebra.solveForward(inverse, factor);
    algebra.solveBackward(inverse, factor);
    const precision = zeros(width, width);
    precision.values.set(entriesOf(algebra, inverse, width));
    return precision;
  });
}

function entriesOf(algebra: Algebra, block: Block, width: number): Float64Array {
  const [values, entries] = [algebra.values(block), new Float64Array(width * width)];
  for (let k = 0; k < width; k++)
    entries.set(values.subarray((k * block.ld) / 8, (k * block.ld) / 8 + width), k * width);
  return entries;
}
