import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { neuronCount } from "../../src/features/sliding/layer.js";
import { loadModel, train } from "../../src/index.js";

const OPTIONS = { seed: 1, threads: 1 };

/** Noise with a bump or a dip at any time: no fixed weight function can tell which. */
function bumps(seed, count, length = 80) {
  const random = new Random(seed);
  const targets = Array.from({ length: count }, (_, i) => (i % 2 ? "spike" : "notch"));
  const curves = targets.map((label) => {
    const centre = 5 + random.below(length - 10);
    const shape = (u) => (label === "spike" ? 1 : -1) * (1 - u * u) * Math.exp((-u * u) / 2);
    return Array.from({ length }, (_, t) => 2 * shape((t - centre) / 2) + 0.2 * random.normal());
  });
  return { curves, targets };
}

const mapValues = ({ curves, targets }, change) => ({
  curves: curves.map((curve) => curve.map(change)),
  targets,
});
const names = (model) => model.data.members.map(({ name }) => name).join("; ");

test("it finds a pattern that moves in time, says how, and predicts the same after reloading", async () => {
  const model = await train(bumps(1, 40), OPTIONS);
  const unseen = bumps(2, 100);
  expect(model.evaluate(unseen).metrics.accuracy).toBeGreaterThan(0.97);
  expect(names(model)).toMatch(/^1152 sliding neurons/);
  const details = model.predictInDetail(unseen);
  expect(loadModel(JSON.stringify(model)).predictInDetail(unseen)).toEqual(details);
  expect(model.predictInDetail({ curves: [unseen.curves[7]] })).toEqual([details[7]]);
});

test.each([
  [8, 8, 576],
  [9, 1, 1152],
  [4, 9, 1152],
])("cases of %i points in %i channels get %i sliding neurons", async (length, channels, neurons) => {
  const random = new Random(1);
  const curves = Array.from({ length: 12 }, () =>
    Array.from({ length: channels }, () => Array.from({ length }, () => random.normal())),
  );
  const model = await train(
    { curves, targets: curves.map((_, i) => "ab"[i % 2]) },
    { ...OPTIONS, model: "sliding" },
  );
  expect(model.slidingNeurons()).toHaveLength(neurons);
});

test.each([
  ["× 1e-9", (x) => x * 1e-9],
  ["× 1e9", (x) => x * 1e9],
  ["+ 1e9", (x) => x + 1e9],
])("values %s give the same predictions", async (_name, change) => {
  const plain = (await train(bumps(1, 30), OPTIONS)).predict(bumps(2, 60));
  const model = await train(mapValues(bumps(1, 30), change), OPTIONS);
  expect(model.predict(mapValues(bumps(2, 60), change))).toEqual(plain);
});

test("one short spike in a long noisy curve is found, which takes thresholds in the tails", async () => {
  const spikes = (seed, count) => {
    const random = new Random(seed);
    const targets = Array.from({ length: count }, (_, i) => (i % 2 ? "spike" : "none"));
    const curves = targets.map((label) => {
      const at = label === "spike" ? 1 + random.below(998) : Infinity;
      return Array.from({ length: 1000 }, (_, t) => random.normal() + (Math.abs(t - at) <= 1 ? 8 : 0));
    });
    return { curves, targets };
  };
  const model = await train(spikes(1, 60), OPTIONS);
  expect(model.evaluate(spikes(2, 200)).metrics.accuracy).toBeGreaterThan(0.98);
});

test("spectra under scatter are read through scatter correction or a derivative", async () => {
  const spectra = (seed, count) => {
    const random = new Random(seed);
    const targets = Array.from({ length: count }, () => random.uniform());
    const peak = (t, at) => Math.exp(-(((t - at) / 6) ** 2));
    const curves = targets.map((amount) => {
      const [gain, offset] = [Math.exp(0.4 * random.normal()), random.normal()];
      return Array.from(
        { length: 100 },
        (_, t) => offset + gain * (4 * peak(t, 30) + amount * peak(t, 65) + 0.002 * random.normal()),
      );
    });
    return { curves, targets };
  };
  const model = await train(spectra(1, 60), OPTIONS);
  expect(names(model)).toContain("SNV");
  expect(model.evaluate(spectra(2, 100)).metrics.rmse).toBeLessThan(0.005);
});

test("a curve and a plain column that add up are both used", async () => {
  const mixed = (seed, count) => {
    const { curves, targets } = bumps(seed, count);
    const random = new Random(seed + 100);
    const rows = targets.map(() => ({ age: random.normal() }));
    return { curves, rows, targets: targets.map((label, i) => (label === "spike" ? 1 : -1) + rows[i].age) };
  };
  // Either input alone explains half of the variance.
  expect((await train(mixed(1, 120), OPTIONS)).evaluate(mixed(2, 100)).metrics.r2).toBeGreaterThan(0.9);
});

test.each([
  ["a straight line", (a, b) => 2 * a - b, /^linear in the columns/],
  ["a saddle", (a, b) => a * b, /^(RBF|feed-forward)/],
])("a table that holds %s gets a model to suit", async (_name, rule, chosen) => {
  const table = (seed) => {
    const random = new Random(seed);
    const rows = Array.from({ length: 200 }, () => ({ a: random.normal(), b: random.normal() }));
    return { rows, targets: rows.map(({ a, b }) => rule(a, b)) };
  };
  const model = await train(table(1), OPTIONS);
  expect(names(model)).toMatch(chosen);
  expect(model.evaluate(table(2)).metrics.r2).toBeGreaterThan(0.98);
});

test("near-copies of a sample are held out together", async () => {
  const random = new Random(4);
  const samples = Array.from({ length: 30 }, () => ({
    curve: Array.from({ length: 40 }, () => random.normal()),
    target: random.normal(),
  }));
  const scans = samples.flatMap((sample, id) => [0, 1, 2].map(() => ({ ...sample, id })));
  const curves = scans.map(({ curve }) => curve.map((x) => x + 0.01 * random.normal()));
  const model = await train(
    { curves, targets: scans.map(({ target }) => target), ids: scans.map(({ id }) => id) },
    OPTIONS,
  );
  // The targets are standard normal and unrelated to the curves, so a 90% interval spans about 3.3.
  const [{ lower, upper }] = model.predictInDetail({ curves: [curves[0]] });
  expect(upper - lower).toBeGreaterThan(2);
});

test.each([
  ["one-point curves", [[1], [2], [8], [9]]],
  [
    "identical curves",
    [
      [1, 1],
      [1, 1],
      [1, 1],
      [1, 1],
    ],
  ],
  [
    "a constant and an empty channel",
    [1, 2, 8, 9].map((x, i) => ({
      t: [0, 1, 5],
      values: [[x, x + i, 0], [3, 3, 3], i ? [i, 1, 2] : [null, null, null]],
    })),
  ],
])("%s give finite probabilities", async (_name, curves) => {
  const model = await train({ curves, targets: ["a", "a", "b", "b"] }, OPTIONS);
  for (const { probabilities } of model.predictInDetail({ curves }))
    expect(probabilities[0] + probabilities[1]).toBeCloseTo(1, 9);
});

test("many cases are fitted in blocks, to the same model on any number of threads", async () => {
  const data = bumps(1, 3200, 16);
  const [one, two] = [await train(data, OPTIONS), await train(data, { ...OPTIONS, threads: 2 })];
  expect(JSON.stringify(two) === JSON.stringify(one)).toBe(true);
  expect(one.evaluate(bumps(2, 500, 16)).metrics.accuracy).toBeGreaterThan(0.99);
});

test("stopping keeps the base models that are finished", async () => {
  const controller = new AbortController();
  const onProgress = ({ stage, fraction }) =>
    stage === "trying models" && fraction > 0.3 && controller.abort();
  const model = await train(bumps(1, 40), { ...OPTIONS, signal: controller.signal, onProgress });
  expect(model.training.interrupted).toBe(true);
  expect(model.evaluate(bumps(2, 50)).metrics.accuracy).toBeGreaterThan(0.95);
});

test.each([1, 5, 64])("a compact model has at most %d neurons", async (neurons) => {
  const model = await train(bumps(1, 60), { ...OPTIONS, model: "sliding", neurons });
  const [{ layer }] = model.data.members[0].encoders;
  expect(layer.banks.reduce((sum, bank) => sum + neuronCount(bank), 0)).toBeLessThanOrEqual(neurons);
  if (neurons === 64) expect(model.evaluate(bumps(2, 100)).metrics.accuracy).toBeGreaterThan(0.9);
});

test.each(["pso", "qpso"])("%s tunes a few neurons to better than their random start", async (trainer) => {
  const unseen = bumps(2, 200, 40);
  let gain = 0;
  for (let seed = 1; seed <= 5; seed++) {
    const options = { ...OPTIONS, seed, model: "sliding", neurons: 4 };
    const drawn = await train(bumps(1, 200, 40), options);
    const tuned = await train(bumps(1, 200, 40), { ...options, trainer, iterations: 6 });
    const { history } = tuned.training;
    expect([tuned.training.trainer, history.length]).toEqual([trainer, 6]);
    expect(history.at(-1)).toBeLessThan(history[0]);
    gain += tuned.evaluate(unseen).metrics.accuracy - drawn.evaluate(unseen).metrics.accuracy;
  }
  expect(gain).toBeGreaterThan(0);
});

test.each([
  [{ model: "sliding", hidden: [4] }, '"hidden" does not apply to sliding neurons'],
  [{ model: "sliding", trainer: "pso" }, "only with `neurons`"],
  [{ neurons: 8, trainer: "lbfgs" }, "have no gradient"],
  [{ neurons: 8, model: "process" }, "counts sliding neurons"],
])("%j is refused", async (options, message) => {
  await expect(train(bumps(1, 10), options)).rejects.toThrow(message);
});

test("sliding neurons on a table are refused", async () => {
  await expect(
    train({ rows: [{ a: 1 }, { a: 2 }], targets: ["x", "y"] }, { model: "sliding" }),
  ).rejects.toThrow("needs curves");
});

test("labels drawn at random get probabilities near a half", async () => {
  const random = new Random(5);
  const { curves } = bumps(1, 120);
  const model = await train({ curves, targets: curves.map(() => "ab"[random.below(2)]) }, OPTIONS);
  const claims = model.predictInDetail(bumps(2, 100)).map(({ probabilities }) => Math.max(...probabilities));
  expect(claims.reduce((a, b) => a + b) / 100).toBeLessThan(0.62);
});

test("a pattern that only the difference of two channels shows is found", async () => {
  const drowned = (seed, count) => {
    const { curves, targets } = bumps(seed, count);
    const random = new Random(seed + 50);
    const pairs = curves.map((curve) => {
      const hum = curve.map(() => 5 * random.normal());
      return [hum, hum.map((x, t) => x + curve[t])];
    });
    return { curves: pairs, targets };
  };
  expect((await train(drowned(1, 80), OPTIONS)).evaluate(drowned(2, 200)).metrics.accuracy).toBeGreaterThan(
    0.85,
  );
});

test("stopping a swarm that tunes neurons keeps them as they were drawn", async () => {
  const controller = new AbortController();
  const onProgress = ({ stage }) => stage === "tuning neurons" && controller.abort();
  const options = { ...OPTIONS, model: "sliding", neurons: 64, trainer: "pso" };
  const model = await train(bumps(1, 60), { ...options, signal: controller.signal, onProgress });
  expect([model.description, model.training.interrupted]).toEqual(["64 sliding neurons", true]);
});

test("numbers whose sums would overflow are refused, not stored as infinities", async () => {
  const rows = [1, -1, 1, -1].map((sign) => ({ a: sign * 1.7e308 }));
  await expect(train({ rows, targets: [..."abab"] }, OPTIONS)).rejects.toThrow("too large to add up");
});

test("a network that joins the blend keeps its loss history", async () => {
  const random = new Random(6);
  const rows = Array.from({ length: 150 }, () => ({ a: random.normal(), b: random.normal() }));
  const { training } = await train(
    { rows, targets: rows.map(({ a, b }) => (a + b > 0 ? "up" : "down")) },
    OPTIONS,
  );
  expect(training.trainer).toBe("lbfgs");
  expect(training.history.at(-1)).toBeLessThan(training.history[0] / 2);
});
