import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { train } from "../../src/index.js";
import { mean } from "../../src/math/statistics.js";

const options = { seed: 1, threads: 1 };
const list = (length, make) => Array.from({ length }, (_, k) => make(k));

/** The coverage and the mean absolute error, over 30 noisy cycles that each get a model of their own. */
async function backtest(rows) {
  const [held, errors] = [[], []] as number[][];
  for (let seed = 0; seed < 30; seed++) {
    const random = new Random(seed);
    const values = list(
      rows + 12,
      (k) => 100 + 30 * Math.sin((Math.PI * k) / 6 + seed) + 2 * random.normal(),
    );
    const past = { curves: [values.slice(0, rows)] };
    const model = await train(past, { horizon: 12, season: 12, ...options });
    const [{ prediction, lower = [], upper = [] }] = model.forecast(past);
    values.slice(rows).forEach((value, k) => {
      held.push(Number(lower[k] <= value && value <= upper[k]));
      errors.push(Math.abs(value - prediction[k]));
    });
  }
  return { coverage: mean(held), error: mean(errors) };
}

// Repeating the last cycle misses by 2.3, and a forecast without the season by 19.
test.each([18, 24, 27])("%i months show their season, and get intervals that hold", async (rows) => {
  const { coverage, error } = await backtest(rows);
  expect(error).toBeLessThan(rows < 24 ? 6 : 3);
  expect(coverage).toSatisfy((share) => share > 0.8 && share < 0.99);
});

test("a straight line goes on", async () => {
  const past = { curves: [list(40, (k) => 3 * k + 1)] };
  const [{ prediction }] = (await train(past, { horizon: 10, ...options })).forecast(past);
  expect(prediction).toEqual(list(10, (k) => expect.closeTo(3 * (40 + k) + 1, 3)));
});
