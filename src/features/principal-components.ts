import type { Random } from "../common/random.js";
import { type Algebra, type Block, transposed } from "../kernels/algebra.js";
import { type Matrix, rowOf, zeros } from "../math/matrix.js";
import { dot, FEWEST_SUMMARISED } from "../math/statistics.js";
import { addProducts, store, widen } from "../parallel/algebra.js";

/** Among few rows, more iterations cost little and each component matters more. */
const ITERATIONS = { usual: 3, few: 8, fewRows: 100 };
const CASES_PER_COMPONENT = 3;
/** A component that owes this fraction of its variance to one case would point at that case, and is dropped. */
const LARGEST_PART = 0.6;
/** A direction that orthogonalisation shrinks to this fraction of its length is rounding error. */
const VANISHED = 1e-10;

export interface PrincipalComponents {
  /** Orthonormal rows. */
  components: Matrix;
  /** The variance along each component. */
  variances: Float64Array;
}

/**
 * At most `most` leading components of centred rows, by randomised subspace iteration (Halko, Martinsson and
 * Tropp, 2011). They are too few to span the rows, and none describes a single case.
 */
export async function principalComponents(
  algebra: Algebra,
  rows: Matrix,
  most: number,
  random: Random,
): Promise<PrincipalComponents> {
  if (rows.rows < FEWEST_SUMMARISED || rows.columns === 0)
    return { components: zeros(0, rows.columns), variances: new Float64Array() };
  const count = Math.min(most, rows.columns, Math.floor(rows.rows / CASES_PER_COMPONENT));
  return algebra.workspace.scopedAsync(async () => {
    const source = await store(algebra, withoutRareColumns(rows));
    const [cases, columns] = [await widen(algebra, source), await widen(algebra, transposed(source))];
    let scores = algebra.zeros(count, rows.rows);
    for (const row of rowsOf(algebra, scores, count, rows.rows))
      for (let i = 0; i < row.length; i++) row[i] = random.uniform() - 0.5;
    let basis = scores;
    const iterations = rows.rows > ITERATIONS.fewRows ? ITERATIONS.usual : ITERATIONS.few;
    for (let iteration = 0; iteration < iterations; iteration++) {
      basis = await addProducts(algebra, algebra.zeros(count, rows.columns), scores, columns);
      orthonormalise(rowsOf(algebra, basis, count, rows.columns));
      scores = await addProducts(algebra, algebra.zeros(count, rows.rows), basis, cases);
    }
    const directions = rowsOf(algebra, basis, count, rows.columns);
    const kept = rowsOf(algebra, scores, count, rows.rows)
      .map((own, k) => ({ direction: directions[k], ...spreadOver(own) }))
      .filter(({ largestPart }) => largestPart < LARGEST_PART);
    const components = zeros(kept.length, rows.columns);
    for (const [k, { direction }] of kept.entries()) rowOf(components, k).set(direction);
    return { components, variances: Float64Array.from(kept, ({ variance }) => variance) };
  });
}

/** Zeroes the columns that hardly ever leave their usual value. A rare category's covariances are its cases' rows. */
export function withoutRareColumns({ rows, columns, values }: Matrix): Matrix {
  let kept = values;
  const voters = Math.min(values.length, 2 * FEWEST_SUMMARISED * columns);
  for (let k = 0; k < columns; k++) {
    // The Boyer–Moore vote finds the value that most of the first rows have, as a usual one must.
    let [usual, lead, others] = [0, 0, 0];
    for (let at = k; at < voters; at += columns) {
      if (lead === 0) usual = values[at];
      lead += values[at] === usual ? 1 : -1;
    }
    for (let at = k; at < values.length && others < FEWEST_SUMMARISED; at += columns)
      if (values[at] !== usual) others++;
    if (others === FEWEST_SUMMARISED) continue;
    if (kept === values) kept = values.slice();
    for (let at = k; at < values.length; at += columns) kept[at] = 0;
  }
  return { rows, columns, values: kept };
}

/** Centred scores' variance, and the largest fraction of it that one case gives. */
function spreadOver(scores: Float64Array): { variance: number; largestPart: number } {
  const squares = dot(scores, scores);
  const largest = scores.reduce((most, score) => Math.max(most, score ** 2), 0);
  return { variance: squares / scores.length, largestPart: largest / squares };
}

function rowsOf(algebra: Algebra, block: Block, count: number, length: number): Float64Array[] {
  const values = algebra.values(block);
  return Array.from({ length: count }, (_, k) =>
    values.subarray((k * block.ld) / 8, (k * block.ld) / 8 + length),
  );
}

/** Modified Gram–Schmidt, in place. A vector that depends on the earlier ones becomes 0. */
export function orthonormalise(vectors: Float64Array[]): void {
  vectors.forEach((vector, k) => {
    const before = Math.sqrt(dot(vector, vector));
    for (const earlier of vectors.slice(0, k)) {
      const projection = dot(vector, earlier);
      for (let i = 0; i < vector.length; i++) vector[i] -= projection * earlier[i];
    }
    const length = Math.sqrt(dot(vector, vector));
    const scale = length > VANISHED * before ? 1 / length : 0;
    for (let i = 0; i < vector.length; i++) vector[i] *= scale;
  });
}
