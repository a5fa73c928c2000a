import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { train } from "../../src/index.js";
import { LINEAR, plane, QUICK, waves } from "../training/cases.js";

const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
const confidence = (predictions) => mean(predictions.map(({ probabilities }) => Math.max(...probabilities)));

test("an overfitted network is about as sure as it is right, and picks the same classes", async () => {
  const [known, fresh] = [waves(240, 1, 2.5), waves(1500, 2, 2.5)];
  const data = { curves: known.curves, targets: known.labels };
  const options = { ...QUICK, hidden: [16], decay: 0, iterations: 150 };
  const [model, raw] = [await train(data, options), await train(data, { ...options, calibrate: false })];
  const { metrics, predictions } = model.evaluate({ curves: fresh.curves, targets: fresh.labels });
  expect(confidence(raw.predictInDetail({ curves: fresh.curves })) - metrics.accuracy).toBeGreaterThan(0.1);
  expect(Math.abs(confidence(predictions) - metrics.accuracy)).toBeLessThan(0.07);
  const likeliest = predictions.map(({ probabilities: p }) => model.labels[p.indexOf(Math.max(...p))]);
  expect(likeliest).toEqual(raw.predict({ curves: fresh.curves }));
});

test("thirty right answers out of thirty vouch for about 61/62", async () => {
  const { curves, labels } = waves(30);
  const predictions = (await train({ curves, targets: labels }, QUICK)).predictInDetail({ curves });
  expect(confidence(predictions)).toBeGreaterThan(0.97);
  expect(confidence(predictions)).toBeLessThan(0.995);
  for (const { probabilities } of predictions) expect(3 * mean(probabilities)).toBeCloseTo(1, 12);
});

test.each([
  [0.9, 1.645],
  [0.5, 0.674],
])("under unit normal noise the %f interval is ±%f", async (level, quantile) => {
  const model = await train(plane(2500), LINEAR);
  const details = model.predictInDetail({ rows: plane(200, 3).rows }, { level });
  // A quantile of 500 held-out errors has a standard error of about 5%.
  for (const end of ["lower", "upper"]) {
    const margin = mean(details.map((own) => Math.abs(own[end] - own.prediction)));
    expect(Math.abs(margin / quantile - 1)).toBeLessThan(0.12);
  }
  expect(Math.abs(model.evaluate(plane(3000, 2), { level }).metrics.coverage - level)).toBeLessThan(0.05);
});

test("a curve's interval widens where its errors do", async () => {
  const random = new Random(2);
  const { rows } = plane(300);
  const targets = rows.map(({ x }) => ({
    values: Array.from({ length: 10 }, (_, k) => x + (1 + k) * random.normal()),
  }));
  const model = await train({ rows, targets }, LINEAR);
  const [{ prediction, upper }] = model.predictInDetail({ rows: [rows[0]] }, { times: [0, 4.5, 9] });
  for (const [k, noise] of [1, 5.5, 10].entries()) {
    expect(Math.abs((upper[k] - prediction[k]) / (1.645 * noise) - 1)).toBeLessThan(0.15);
  }
});

test("a level outside 0 to 1 is refused", async () => {
  const model = await train(plane(20), LINEAR);
  expect(() => model.predictInDetail(plane(1), { level: 90 })).toThrow(/"level" must be between 0 and 1/);
});
