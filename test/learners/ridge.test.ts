import fc from "fast-check";
import { Matrix, solve } from "ml-matrix";
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { Algebra } from "../../src/kernels/algebra.js";
import { DualRidge } from "../../src/learners/ridge/dual.js";
import { choosePenalty } from "../../src/learners/ridge/penalty.js";
import { ExactPrimalRidge, PrimalRidge, Sums } from "../../src/learners/ridge/primal.js";
import { range, takeRows } from "../../src/math/matrix.js";

function problem(seed, rows, columns, outputs) {
  const random = new Random(seed);
  const coarse = random.below(columns + 1) & ~3;
  const draw = (k) => (k % columns < coarse ? (random.below(513) - 256) / 64 : 0.5 + random.normal());
  return {
    features: {
      rows,
      columns,
      coarse,
      values: Float32Array.from({ length: rows * columns }, (_, k) => draw(k)),
    },
    targets: {
      rows,
      columns: outputs,
      values: Float32Array.from({ length: rows * outputs }, () => 1 + random.normal()),
    },
  };
}

const asMatrix = ({ rows, columns, values }) => Matrix.from1DArray(rows, columns, [...values]);
const withOnes = (features) => asMatrix(features).addColumn(new Array(features.rows).fill(1));
const meanSquaredLength = (features) => asMatrix(features).norm() ** 2 / features.rows;

/** The normal equations, solved by another library. One column per output; the last row is the bias. */
function textbook(features, targets, penalty) {
  const x = withOnes(features);
  const diagonal = Matrix.diag([...new Array(features.columns).fill(penalty), 0]);
  return solve(x.transpose().mmul(x).add(diagonal), x.transpose().mmul(asMatrix(targets)));
}

function largestGap(ours, theirs) {
  return Math.max(...theirs.map((value, k) => Math.abs(value - ours[k])));
}

const sizes = [
  fc.nat(),
  fc.integer({ min: 6, max: 45 }),
  fc.integer({ min: 1, max: 75 }),
  fc.integer({ min: 1, max: 5 }),
];

// The dual form's bias feels a hundred-thousandth of one case's pull, which sets its tolerance.
test.each([
  ["dual", DualRidge, 1e-4],
  ["primal", ExactPrimalRidge, 1e-5],
])(
  "the %s form matches the normal equations, and refitting without each group",
  async (_name, Form, tolerance) => {
    await fc.assert(
      fc.asyncProperty(...sizes, async (seed, rows, columns, outputs) => {
        const { features, targets } = problem(seed, rows, columns, outputs);
        const penalty = 0.2 * meanSquaredLength(features);
        const ridge = await Form.of(new Algebra(), features, targets);
        const weights = textbook(features, targets, penalty).transpose().to1DArray();
        expect(largestGap((await ridge.solve(0.2)).weights, weights)).toBeLessThan(tolerance);

        const all = range(0, rows);
        const groups = [
          all.filter((i) => i > 1 && i % 2 === 0),
          Int32Array.of(0),
          all.filter((i) => i > 1 && i % 2 === 1),
          Int32Array.of(1),
        ];
        const heldOut = await ridge.leaveOut(0.2, groups);
        for (const group of groups) {
          const others = all.filter((i) => !group.includes(i));
          const refitted = textbook(takeRows(features, others), takeRows(targets, others), penalty);
          const expected = withOnes(takeRows(features, group)).mmul(refitted).to1DArray();
          expect(largestGap(takeRows(heldOut, group).values, expected)).toBeLessThan(tolerance);
        }
      }),
      { numRuns: 25 },
    );
  },
);

test("sums made in parts and merged give the weights of all the cases", async () => {
  const { features, targets } = problem(5, 2500, 70, 3);
  const [algebra, parts] = [new Algebra(), []];
  for (const cases of [range(0, 1301), range(1301, 2500)]) {
    const part = await Sums.of(algebra, 70, 3);
    await part.add({ ...takeRows(features, cases), coarse: features.coarse }, takeRows(targets, cases));
    parts.push(part);
  }
  const weights = textbook(features, targets, meanSquaredLength(features)).transpose().to1DArray();
  expect(largestGap((await new PrimalRidge(parts).solve(1)).weights, weights)).toBeLessThan(1e-6);
});

test("the largest coarse features do not overflow their integer sums", async () => {
  const columns = 9000;
  const features = {
    rows: 2,
    columns,
    coarse: columns,
    values: new Float32Array(2 * columns).fill(4).fill(-4, columns),
  };
  const ridge = await DualRidge.of(new Algebra(), features, {
    rows: 2,
    columns: 1,
    values: Float32Array.of(1, -1),
  });
  const { weights } = await ridge.solve(1);
  // By symmetry each weight is 2·4 / (2·16·columns + penalty), and the penalty is 16·columns.
  expect(weights[0] * columns).toBeCloseTo(8 / 48, 6);
});

test.each([
  [true, -4.5],
  [false, -4],
  [false, 2],
])("the penalty search (cheap: %s) finds a least error at 10^%d", async (cheap, power) => {
  const targets = { rows: 1, columns: 1, values: Float32Array.of(0) };
  const heldOutAt = (penalty) => ({
    ...targets,
    values: Float32Array.of(1 + Math.abs(Math.log10(penalty) - power)),
  });
  const { penalty } = await choosePenalty(heldOutAt, targets, { least: -6, usual: -1, most: 3 }, { cheap });
  expect(Math.log10(penalty)).toBeCloseTo(power, 9);
});
