import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import type { Windows } from "../../src/data/windows/windowing.js";
import { crossValidate, exportOnnx, loadModel, train } from "../../src/index.js";

import { studyOf } from "../../src/training/train.js";

function series(count, valueAt, seed = 1) {
  const random = new Random(seed);
  const values: number[] = [];
  for (let k = 0; k < count; k++) values.push(valueAt(k, random.normal(), values));
  return values;
}
const walk = (count, seed) => series(count, (k, noise, past) => (past[k - 1] ?? 0) + noise, seed);
const rising = (k) => 0.5 * k + 4 * Math.sin(k / 2);
const skill = ({ metrics, baseline }) => metrics.rmse / baseline.rmse;

describe("splits", () => {
  test("of a forecast go forward in every series, and train on nothing after an origin", async () => {
    const lengths = fc.array(fc.integer({ min: 30, max: 90 }), { minLength: 1, maxLength: 4 });
    await fc.assert(
      fc.asyncProperty(lengths, fc.integer({ min: 1, max: 6 }), async (own, horizon) => {
        const { folds, job } = await studyOf(
          { curves: own.map((length) => walk(length, length)) },
          { horizon },
        );
        const { units, rows } = job.dataset.windows as Required<Windows>;
        expect(folds.length).toBeGreaterThan(3);
        for (const { training, heldOut } of folds) {
          expect(new Set(Array.from(heldOut, (i) => units[i])).size).toBe(own.length);
          for (const i of heldOut) {
            expect(rows[i] + horizon).toBeLessThan(own[units[i]]);
            expect(training.every((k) => units[k] !== units[i] || rows[k] <= rows[i])).toBe(true);
          }
        }
      }),
      { numRuns: 20 },
    );
  });

  test("leave drifting sensors no skill at labels drawn per block", async () => {
    const random = new Random(3);
    const labels = Array.from({ length: 60 }, () => new Array(30).fill("ab"[random.below(2)])).flat();
    const data = { curves: [[1, 2, 3].map((seed) => walk(labels.length, seed))], targets: [labels] };
    const { metrics } = await crossValidate(data, { window: 10, step: 3, model: "process", seed: 1 });
    // Thirty blocks are held out, so chance has a standard deviation of about 0.09.
    expect(metrics).toMatchObject({ balancedAccuracy: expect.toSatisfy((share) => share < 0.68) });
  });

  test("keep later readings from earlier forecasts", async () => {
    const values = series(300, (k, noise) => rising(k) + noise);
    const changed = values.map((value, k) => (k < 280 ? value : 1e6));
    const [plain, other] = await Promise.all(
      [values, changed].map((own) =>
        crossValidate({ curves: [own] }, { window: 8, horizon: 2, season: 25, seed: 1 }),
      ),
    );
    const early = ({ predictions }) =>
      predictions.filter(({ index }) => index + 7 < 280).map(({ prediction }) => prediction);
    expect(early(plain).length).toBeGreaterThan(40);
    expect(early(other)).toEqual(early(plain));
  });
});

describe("a forecast", () => {
  test("of Mackey–Glass one row ahead finds the little that is not linear", async () => {
    const values = series(2200, (k, _, x) =>
      k < 18 ? 1.2 : 0.9 * x[k - 1] + (0.2 * x[k - 18]) / (1 + x[k - 18] ** 10),
    );
    const model = await train({ curves: [values.slice(200, 1700)] }, { window: 10, horizon: 1, seed: 1 });
    // A ridge autoregression has 0.009 of the error of persistence.
    expect(skill(model.evaluate({ curves: [values.slice(1700)] }))).toBeLessThan(0.0055);
  });

  test("from uneven readings holds at both ends of its horizon", async () => {
    const random = new Random(1);
    const hours = series(800, (k, _, past) => (past[k - 1] ?? 0) - Math.log(1 - random.uniform()));
    const past = { curves: [{ t: hours.map((hour) => new Date(3.6e6 * hour)), values: hours }] };
    const model = await train(past, { window: "12h", horizon: "6h", seed: 1 });
    const [{ times, prediction }] = model.forecast(past);
    expect(prediction).toEqual(times.map((time) => expect.closeTo(Number(time) / 3.6e6, 1)));
  });

  test.each([30, 370])("is not spoilt by an error code in row %i", async (row) => {
    const wave = (k, noise) => 20 + 5 * Math.sin(k / 4) + 0.3 * noise;
    const values = series(400, wave).with(row, -9999);
    const model = await train({ curves: [values] }, { window: 24, horizon: 6, seed: 1 });
    const { metrics } = model.evaluate({ curves: [series(300, wave, 2)] });
    expect(metrics).toMatchObject({ rmse: expect.closeTo(0.33, 1), coverage: expect.closeTo(0.9, 0.8) });
  });

  test("follows compound growth to many times the training range", async () => {
    const values = series(700, (k, noise) => 1.01 ** k * (1 + 0.005 * noise));
    const model = await train({ curves: [values.slice(0, 400)] }, { window: 20, horizon: 10, seed: 1 });
    // Persistence misses by about 6% and the noise is 0.5%.
    expect(skill(model.evaluate({ curves: [values.slice(400)] }))).toBeLessThan(0.2);
  });

  test.each([{}, { model: "process" }, { model: "sliding" }])(
    "follows a trend far past the training range, with %j",
    async (options) => {
      const noisy = (from, count) => series(count, (k, noise) => 1e9 + rising(from + k) + 0.05 * noise);
      const model = await train(
        { curves: [noisy(0, 300)] },
        { window: 14, horizon: 3, seed: 1, ...(options as object) },
      );
      const [{ times, prediction }] = model.forecast({ curves: [noisy(1000, 20)] });
      expect(times).toEqual([20, 21, 22]);
      prediction.forEach((value, k) => {
        expect(value - 1e9).toBeCloseTo(rising(1020 + k), 0);
      });
    },
  );

  test("of a random walk is its last value, within intervals that widen as the root of the lead", async () => {
    // One walk's width is uncertain by 8%, since it follows the latest errors.
    const widths = [0, 0, 0, 0];
    for (let seed = 1; seed <= 4; seed++) {
      const values = walk(2000, seed);
      const model = await train({ curves: [values] }, { window: 10, horizon: 4, seed: 1 });
      const [{ prediction, upper = [] }] = model.forecast({ curves: [values] });
      expect(model.description).toMatch(/^persistence/);
      expect(prediction).toEqual(new Array(4).fill(values[1999]));
      // 1.645 standard deviations hold 90% of a normal distribution.
      for (let k = 0; k < 4; k++) widths[k] += (upper[k] - values[1999]) / Math.sqrt(k + 1) / 1.645 / 4;
    }
    expect(widths).toEqual(new Array(4).fill(expect.closeTo(1, 1)));
  });

  test("of a drifting walk keeps its pace, however far the level has gone", async () => {
    for (let seed = 1; seed <= 5; seed++) {
      const values = walk(400, seed).map((value, k) => value + k);
      const model = await train({ curves: [values] }, { window: 4, horizon: 1, seed: 1 });
      const [[next]] = model.predict({ curves: [[1e4, 1e4 + 1, 1e4 + 2, 1e4 + 3]] }) as number[][];
      expect(next).toBeCloseTo(1e4 + 4, 0);
    }
  });

  test("of a first-order autoregression returns to the mean at its rate", async () => {
    const values = series(3000, (k, noise, past) => 0.6 * (past[k - 1] ?? 0) + noise);
    const model = await train({ curves: [values] }, { window: 5, horizon: 2, seed: 1 });
    const later = series(2000, (k, noise, past) => 0.6 * (past[k - 1] ?? 0) + noise, 2);
    const curves = Array.from({ length: 400 }, (_, k) => later.slice(5 * k, 5 * k + 5));
    const forecasts = model.predict({ curves }) as number[][];
    const misses = [0.6, 0.36].map(
      (rate, lead) => Math.hypot(...curves.map((own, k) => forecasts[k][lead] - rate * own[4])) / 20,
    );
    // Persistence would be 0.5 and 0.8 from the best forecast.
    expect(Math.max(...misses)).toBeLessThan(0.2);
  });

  test("of the logistic map, which no line can make, is nearly exact", async () => {
    const values = series(800, (k, _, past) => (k === 0 ? 0.3 : 3.99 * past[k - 1] * (1 - past[k - 1])));
    const model = await train({ curves: [values.slice(0, 600)] }, { window: 16, horizon: 1, seed: 1 });
    expect(skill(model.evaluate({ curves: [values.slice(600)] }))).toBeLessThan(0.02);
  });

  test("uses a channel that leads its target, and is the same after saving and in any channel order", async () => {
    const cause = series(400, (_, noise) => noise);
    const effect = cause.map((_, k) => (k % 37 === 5 ? null : 3 * (cause[k - 2] ?? 0)));
    const model = await train(
      { curves: [{ values: { cause, effect } }] },
      { target: "effect", window: 4, horizon: 2, seed: 1 },
    );
    const forecast = loadModel(JSON.stringify(model)).forecast({ curves: [{ values: { effect, cause } }] });
    expect(forecast).toEqual(model.forecast({ curves: [[cause, effect]] }));
    expect(forecast[0].prediction).toEqual([398, 399].map((k) => expect.closeTo(3 * cause[k], 0)));
    await expect(exportOnnx(model)).rejects.toThrow(/forecast cannot be exported to ONNX/);
  });

  test.each([
    ["too short to hold any out", [1, 3, 2, 6], 6],
    ["constant", new Array(60).fill(7), 7],
  ])("of a recording that is %s is persistence", async (_, values, last) => {
    const model = await train({ curves: [values] }, { window: 4, horizon: 2 });
    expect(model.forecast({ curves: [values] })[0].prediction).toEqual([last, last]);
  });

  test("shows a loss of the user's own its values, not its changes", async () => {
    const seen: unknown[] = [];
    const loss = (predictions, targets) => seen.push(predictions[0][0], targets[0][0]) && 0;
    await train(
      { curves: [walk(40, 1).map((value) => value + 1e6)] },
      { window: 3, horizon: 1, loss, iterations: 1, seed: 1 },
    );
    expect(seen.slice(0, 2)).toEqual([expect.closeTo(1e6, -3), expect.closeTo(1e6, -3)]);
  });
});
