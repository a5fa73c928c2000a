import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { crossValidate, loadModel, parseDataset, train } from "../../src/index.js";
import { mean } from "../../src/math/statistics.js";
import { type ForecastTask, forecast } from "../../src/tasks/forecast/task.js";

const options = { seed: 1, threads: 1 };

function series(count, valueAt, seed = 1) {
  const random = new Random(seed);
  return Array.from({ length: count }, (_, k) => valueAt(k, random));
}
const seasonal = (k) => 1 + 0.3 * Math.sin((2 * Math.PI * k) / 12);
const day = (k) => new Date(Date.UTC(2023, 0, 1 + k)).toISOString().slice(0, 10);

describe("series of very different sizes", async () => {
  const sizes = series(40, (k) => 2 * 1.3 ** k);
  const all = sizes.map((size, seed) =>
    series(84, (k, random) => size * seasonal(k) * (1 + 0.05 * random.normal()), seed),
  );
  const past = { curves: all.map((values) => values.slice(0, 72)) };
  const model = await train(past, { horizon: 12, ...options });

  test("get their season untold, and intervals in proportion that hold", () => {
    const forecasts = loadModel(JSON.stringify(model)).forecast(past, { quantiles: [0.05, 0.5, 0.95] });
    const held = forecasts.map(({ prediction, lower = [], upper = [], quantiles = [] }, unit) => {
      const errors = prediction.map((value, k) => Math.abs(value / sizes[unit] / seasonal(72 + k) - 1));
      expect(mean(errors)).toBeLessThan(0.05);
      // The noise alone needs 2 × 1.645 × 5%.
      expect(mean(upper.map((high, k) => (high - lower[k]) / prediction[k]))).toSatisfy(
        (width) => width > 0.12 && width < 0.26,
      );
      expect([quantiles[0], quantiles[2]]).toEqual([lower, upper]);
      return mean(all[unit].slice(72).map((value, k) => Number(lower[k] <= value && value <= upper[k])));
    });
    expect(mean(held)).toSatisfy((share) => share > 0.85 && share < 0.95);
  });

  test("serve series that are new, short, constant or of one row", () => {
    const curves = [
      series(30, (k) => 7e6 * seasonal(k)),
      [5.5, 5.6, 5.4],
      new Array(40).fill(3.5),
      [8.5],
      new Array(9).fill(0),
    ];
    const firsts = model
      .forecast({ curves }, { onWarning() {} })
      .map(({ prediction, lower = [], upper = [] }) => {
        expect(prediction.every((value, k) => 0 <= lower[k] && lower[k] <= value && value <= upper[k])).toBe(
          true,
        );
        return prediction[0];
      });
    const wanted = [7e6 * seasonal(30), 5.5, 3.5, 8.5];
    expect(wanted.map((value, k) => firsts[k] / value)).toEqual(wanted.map(() => expect.closeTo(1, 0.7)));
    expect(firsts[4]).toBeLessThan(0.1);
  });

  test("are scored by MASE, with the worst named", () => {
    const broken = all.map((values, unit) =>
      values.map((value, k) => (unit === 7 && k >= 78 ? 3 * value : value)),
    );
    const { metrics, baseline, predictions, worstSeries } = model.evaluate(
      { curves: broken },
      { onWarning() {} },
    );
    expect(worstSeries[0].id).toBe("8");
    expect(metrics.mase).toBeLessThan(0.85 * baseline.mase);
    const { length } = predictions;
    const origins = length / all.length;
    // Origins run from a full window of 24 rows to the last that has a horizon, and the scale is of the first 36 rows.
    expect(origins).toBe(84 - 12 - 23);
    const byHand = broken.map((values, unit) => {
      const errors = predictions
        .slice(unit * origins, (unit + 1) * origins)
        .flatMap(({ prediction }, origin) =>
          (prediction as number[]).map((value, k) => Math.abs(value - values[24 + origin + k])),
        );
      return mean(errors) / mean(values.slice(12, 36).map((value, k) => Math.abs(value - values[k])));
    });
    expect(metrics.mase).toBeCloseTo(mean(byHand), 9);
  });
});

test("six exact years of a cycle go on", async () => {
  const year = [10, 12, 15, 20, 30, 45, 60, 55, 35, 22, 14, 11];
  const past = { curves: [series(72, (k) => year[k % 12])] };
  const model = await train(past, { horizon: 12, ...options });
  expect(model.forecast(past)[0].prediction).toEqual(year.map((value) => expect.closeTo(value, 6)));
});

test("intermittent demand has its mean as the prediction, 0 as its median, and nothing negative", async () => {
  const demand = (_, random) => (random.uniform() < 0.2 ? 1 + random.below(9) : 0);
  const past = { curves: series(60, (seed) => series(80, demand, seed)) };
  const forecasts = (await train(past, { horizon: 6, ...options })).forecast(past, { quantiles: [0.5] });
  expect(mean(forecasts.flatMap(({ prediction }) => prediction))).toBeCloseTo(0.2 * 5, 0.6);
  expect(new Set(forecasts.flatMap(({ lower = [] }) => lower))).toEqual(new Set([0]));
  expect(mean(forecasts.flatMap(({ quantiles = [] }) => quantiles[0]))).toBeLessThan(0.1);
});

test("a series that goes negative is not held at 0 by a positive window", async () => {
  const model = await train(
    { curves: [series(300, (k) => 10 * Math.sin(k / 5))] },
    { window: 8, horizon: 4, ...options },
  );
  const [prediction] = model.predict({ curves: [series(8, (k) => 10 * Math.sin((k + 7) / 5))] });
  expect(prediction[3]).toBeCloseTo(10 * Math.sin(18 / 5), 0);
});

describe("a planned promotion", async () => {
  const promotions = series(207, (k, random) => Number(k >= 200 ? k === 202 : random.uniform() < 0.15));
  const sales = series(
    207,
    (k, random) => (100 + 20 * (k % 7 === 5 ? 1 : 0)) * (1 + 0.8 * promotions[k]) + random.normal(),
  );
  const file = (rows) =>
    ["date,promo,y", ...series(rows, (k) => `${day(k)},${promotions[k]},${k < 200 ? sales[k] : ""}`)].join(
      "\n",
    );
  const planned = await parseDataset(file(207), { target: "y", horizon: 7 });
  const model = await train(planned, options);

  test("is followed", () => {
    const [{ prediction }] = model.forecast(planned);
    expect(prediction.map((value, k) => value / sales[200 + k])).toEqual(
      prediction.map(() => expect.closeTo(1, 1)),
    );
  });

  test.each([
    ["window", ({ design }) => (design.window *= 2)],
    ["seasons", ({ design }) => design.seasons.push(28)],
    ["known inputs", ({ design }) => design.known.pop()],
    ["effects", ({ design }) => design.effects.spans.push(9)],
    ["target", ({ design }) => design.target++],
    ["weights", ({ forecasters }) => forecasters.pop()],
  ])("is refused on loading if the rest does not fit its %s", (_, damage) => {
    const task = structuredClone(model.data.task) as ForecastTask;
    expect(v.is(forecast.schema, task)).toBe(true);
    damage(task.blends?.[0]);
    expect(v.is(forecast.schema, task)).toBe(false);
  });

  test("is not guessed at where the file lacks it", async () => {
    const partly = await parseDataset(file(203), { schema: model.schema });
    expect(() => model.forecast(partly)).toThrow(/lacks "promo" at 2023-07-23/);
    expect((model.predict(partly).at(-1) as number[]).map(Number.isNaN)).toEqual([
      false,
      false,
      false,
      true,
      true,
      true,
      true,
    ]);
  });
});

test("several targets are forecast each in its own units, and one may lead another", async () => {
  const cause = series(300, (_, random) => random.normal());
  const text = [
    "step,a,b",
    ...cause.map((value, k) => `${k},${value},${1000 + 50 * (cause[k - 1] ?? 0)}`),
  ].join("\n");
  const past = await parseDataset(text, { target: ["a", "b"], time: "step", horizon: 1 });
  const [a, b] = (await train(past, options)).forecast(past);
  expect([a.target, b.target]).toEqual(["a", "b"]);
  expect(Math.abs(a.prediction[0])).toBeLessThan(0.6);
  expect(Math.abs(b.prediction[0] - 1000 - 50 * cause[299])).toBeLessThan(10);
});

test("random walks show no skill in a backtest", async () => {
  const curves = series(20, (seed) => {
    let level = 0;
    return series(150, (_, random) => (level += random.normal()), seed);
  });
  const { metrics, baseline } = await crossValidate({ curves }, { horizon: 5, ...options });
  expect(metrics.mase / baseline.mase).toSatisfy((ratio) => ratio > 0.99 && ratio < 1.02);
});
