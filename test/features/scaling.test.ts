import { expect, test } from "vitest";
import { train } from "../../src/index.js";
import { outlierTest } from "../../src/math/scaling.js";

test("only cases far beyond the rest are wild", () => {
  const wildOnes = (values) => values.filter(outlierTest(values.map((value) => [value])));
  const tame = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 50];
  expect(wildOnes([-9999, ...tame])).toEqual([-9999]);
  const sparse = [...new Array(20).fill(0), 7];
  expect(wildOnes(sparse)).toEqual([]);
});

test.each(["process", "feedforward"] as const)(
  "one wild curve does not blind a %s network",
  async (model) => {
    const curves = Array.from({ length: 40 }, (_, i) =>
      Array.from({ length: 12 }, (_, k) => Math.sin(k / 2 + (i % 2)) + Math.cos(i * k) / 5),
    );
    const targets = curves.map((_, i) => "ab"[i % 2]);
    const training = {
      curves: [curves[0].map((value) => value * 1e6), ...curves],
      targets: ["a", ...targets],
    };
    const trained = await train(training, { model, seed: 1, threads: 1, calibrate: false });
    expect(trained.predict({ curves })).toEqual(targets);
  },
);

test("one wild number does not blind the automatic model to its column", async () => {
  const rows = Array.from({ length: 60 }, (_, i) => ({
    level: (i % 2) + Math.sin(i) / 3,
    other: Math.cos(i * i),
  }));
  const targets = rows.map((_, i) => "ab"[i % 2]);
  const training = { rows: [{ level: 1e6, other: 0 }, ...rows], targets: ["a", ...targets] };
  expect((await train(training, { seed: 1, threads: 1 })).predict({ rows })).toEqual(targets);
});

test("a category that another program respelled is still that category", async () => {
  const cases = (kinds) => ({ rows: kinds.map((kind) => ({ kind })) });
  const model = await train(
    { ...cases(["True", "False", "True", "False"]), targets: [..."abab"] },
    { seed: 1 },
  );
  expect(model.predictInDetail(cases(["TRUE", "0.0"]))).toEqual(
    model.predictInDetail(cases(["True", "False"])),
  );
});
