import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { crossValidate, loadModel, train } from "../../src/index.js";
import { detectionMetrics } from "../../src/tasks/novelty/task.js";

function pulses(count, seed, change = (value, _k) => value) {
  const random = new Random(seed);
  return Array.from({ length: count }, () => {
    const height = 1 + 0.1 * random.normal();
    return Array.from({ length: 40 }, (_, k) => change(height * Math.sin(k / 4) + 0.05 * random.normal(), k));
  });
}
const scores = (model, input) => model.predictInDetail(input).map(({ novelty }) => novelty);
const shareAbove = (values, level) => values.filter((value) => value > level).length / values.length;

test("a detector keeps to its stated false-alarm rate, and finds faults of several kinds", async () => {
  const options = { task: "novelty", falseAlarmRate: 0.1, seed: 1 } as const;
  const model = loadModel(JSON.stringify(await train({ curves: pulses(400, 1) }, options)));
  // The rate is estimated from 400 cases and checked on 1000: a standard error of 0.018.
  expect(model.evaluate({ curves: pulses(1000, 2) }).metrics).toEqual({
    falseAlarmRate: expect.closeTo(0.1, 1),
  });
  const faults = [
    (value) => value + 0.3,
    (value, k) => (k === 17 ? value + 1 : value),
    (value, k) => (k > 30 ? 0 : value),
  ];
  for (const fault of faults)
    expect(model.predict({ curves: pulses(10, 3, fault) })).toEqual(new Array(10).fill("novel"));
});

test("overlapping windows do not vouch for each other", async () => {
  const recording = (seed) => {
    const random = new Random(seed);
    let level = 0;
    return Array.from({ length: 3000 }, () => {
      level = 0.8 * level + random.normal();
      return level;
    });
  };
  const options = { task: "novelty", window: 20, step: 2, falseAlarmRate: 0.1, seed: 1 } as const;
  const model = await train({ curves: [recording(1)] }, options);
  expect(model.evaluate({ curves: [recording(2)] }).metrics).toEqual({
    falseAlarmRate: expect.closeTo(0.1, 0.9),
  });
});

test.each([{ model: "process" }, { neurons: 8 }])(
  "the novelty of a classifier with %j is a share, and rises with the fault",
  async (options) => {
    const curves = pulses(200, 1);
    const targets = curves.map((curve) => (curve[6] > 1 ? "high" : "low"));
    const model = await train({ curves, targets }, { seed: 1, calibrate: false, ...(options as object) });
    const fresh = scores(model, { curves: pulses(500, 2) });
    expect(shareAbove(fresh, 0.5)).toBeCloseTo(0.5, 0.5);
    expect(shareAbove(fresh, 0.9)).toBeCloseTo(0.1, 0.9);
    const rising = scores(model, {
      curves: [1, 3, 10].map((shift) => curves[0].map((value) => value + shift)),
    });
    expect(rising[0]).toBeGreaterThan(0.99);
    expect(rising[0] < rising[1] && rising[1] < rising[2] && rising[2] <= 1).toBe(true);
  },
);

test("in a table, a change in a column that never varied is novel", async () => {
  const rows = pulses(60, 1).map(([, a, b]) => ({ a, b, volts: 230 }));
  const model = await train({ rows }, { task: "novelty", seed: 1 });
  expect(model.predict({ rows: [rows[0], { ...rows[0], volts: 200 }] })).toEqual(["normal", "novel"]);
});

test("labels unseen in training count as faults, and several in training are pointed out", async () => {
  const options = { task: "novelty", seed: 1 } as const;
  const model = await train({ curves: pulses(30, 1), targets: new Array(30).fill("ok") }, options);
  const test = {
    curves: [...pulses(2, 2), ...pulses(2, 3, (value) => -value)],
    targets: ["ok", null, "bent", "torn"],
  };
  expect(model.evaluate(test)).toMatchObject({
    task: "novelty",
    cases: 3,
    skipped: 1,
    metrics: { auc: 1, detectionRate: 1 },
  });
  expect(model.training.warnings).toEqual([]);
  expect((await train(test, options)).training.warnings).toEqual([
    expect.stringMatching(/all are taken to be healthy/),
    expect.stringMatching(/too few to vouch/),
  ]);
  expect(await crossValidate({ curves: pulses(30, 1) }, options)).toMatchObject({
    task: "novelty",
    cases: 30,
    folds: 5,
  });
});

test.each([
  [{ task: "novelty", hidden: [3] }, /hidden.* does not apply to the task novelty/],
  [{ task: "novelty", falseAlarmRate: 5 }, /between 0 and 1/],
  [{ falseAlarmRate: 0.1 }, /applies only to the task novelty/],
])("%j is refused", async (options, message) => {
  await expect(train({ curves: pulses(4, 1), targets: [0, 1, 0, 1] }, options as object)).rejects.toThrow(
    message,
  );
});

test("the AUC is the share of pairs in the right order", () => {
  const side = fc.array(fc.integer({ min: 0, max: 5 }), { minLength: 1 });
  fc.assert(
    fc.property(side, side, (healthy, faulty) => {
      const casesOf = (values, actual) =>
        values.map((novelty) => ({ index: 0, actual, prediction: actual, novelty }));
      const pairs = faulty.flatMap((far) => healthy.map((near) => (Math.sign(far - near) + 1) / 2));
      const { auc } = detectionMetrics([...casesOf(healthy, "normal"), ...casesOf(faulty, "novel")]);
      expect(auc).toBeCloseTo(pairs.reduce((a, b) => a + b) / pairs.length, 12);
    }),
  );
});

test("repeated scans of one sample do not vouch for each other", async () => {
  const random = new Random(1);
  const scans = (samples, seed) =>
    pulses(samples, seed).flatMap((curve) =>
      [1, 2, 3].map(() => curve.map((value) => value + 0.005 * random.normal())),
    );
  const curves = scans(60, 1);
  const model = await train({ curves }, { task: "novelty", seed: 1 });
  expect(shareAbove(scores(model, { curves: scans(100, 2) }), 0.95)).toBeLessThan(0.15);
  expect(shareAbove(scores(model, { curves: pulses(20, 3, (value) => value + 0.3) }), 0.95)).toBe(1);
});

test("a cycle without noise raises no alarm by its rounding, even after an error code in training", async () => {
  const cycle = (from, offset = 0) =>
    Array.from({ length: 400 }, (_, k) => offset + Math.sin(((from + k) * Math.PI) / 12));
  const model = await train({ curves: [cycle(0).with(99, -9999)] }, { task: "novelty", window: 20, seed: 1 });
  expect(model.predict({ curves: [cycle(5007)] })).not.toContain("novel");
  expect(model.predict({ curves: [cycle(5007, 0.05)] })).not.toContain("normal");
});
