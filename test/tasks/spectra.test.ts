import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { train } from "../../src/index.js";
import { fitAdaptiveRidge } from "../../src/learners/ridge/adaptive.js";
import { withAlgebra } from "../../src/parallel/with-algebra.js";
import { averageOf, lessOptimistic } from "../../src/tasks/supervised/average.js";

const random = new Random(1);
const series = (count, at) => Array.from({ length: count }, (_, k) => at(k));
const noise = () => random.uniform() - 0.5;
const column = (values) => ({ rows: values.length, columns: 1, values: Float32Array.from(values) });

test("two wavelengths among 64 are found from 60 spectra", async () => {
  const spectra = (count) => {
    const curves = series(count, () => series(64, noise));
    return { curves, targets: curves.map((values) => values[20] + values[21]) };
  };
  const model = await train(spectra(60), { seed: 1, threads: 1 });
  expect(model.description).toMatch(/adaptive/);
  // The target's standard deviation is 0.41, and least squares of least norm would leave √(5/64) of it: 0.11.
  expect(model.evaluate(spectra(200)).metrics.rmse).toBeLessThan(0.04);
});

test("adaptive ridge regression holds out both of its fits", async () => {
  const features = { rows: 40, columns: 200, values: Float32Array.from(series(8000, noise)) };
  const cases = Int32Array.from(series(40, (i) => i));
  const folds = series(4, (f) => ({
    training: cases.filter((i) => i % 4 !== f),
    heldOut: cases.filter((i) => i % 4 === f),
  }));
  const targets = series(40, noise);
  const firstOutput = (values) =>
    withAlgebra(async (algebra) => {
      const data = { features, targets: column(values) };
      const only = { least: 0, usual: 0, most: 0 };
      return (await fitAdaptiveRidge(algebra, data, { folds, cases }, 1, only)).heldOut.values[0];
    });
  expect(await firstOutput(targets.with(0, 100))).toBe(await firstOutput(targets));
});

test("near equals are averaged, a poor model is left out, and optimism enlarges errors", () => {
  const wanted = column([0, 0]);
  const model = (miss) => ({ members: [{ weight: 1 }], heldOut: column([miss, miss]), error: miss ** 2 });
  const average = averageOf([model(3), model(1), model(-1)], wanted);
  expect(average.members).toEqual([{ weight: 0.5 }, { weight: 0.5 }]);
  expect(average.error).toBe(0);
  expect(lessOptimistic(model(1), wanted, 1).error).toBe(1.5 ** 2);
});
