import { expect, onTestFinished, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { train } from "../../src/index.js";
import { DEFAULTS } from "../../src/tasks/supervised/defaults.js";

test.each([1, 2, 3, 4])("a class of four cases survives tuning on a sample (seed %d)", async (seed) => {
  // Sampling starts early, and takes a tenth, so that a few hundred cases stand for many thousands.
  const usual = { ...DEFAULTS };
  Object.assign(DEFAULTS, { exactCases: 500, sampleCases: 80, fRatioCases: 0, keptOutputs: 300 });
  onTestFinished(() => void Object.assign(DEFAULTS, usual));
  const random = new Random(seed);
  const shapes = {
    slow: (t) => Math.sin(t / 4),
    fast: (t) => Math.sin(t / 3),
    square: (t) => (t % 10 < 5 ? 2 : -2),
  };
  const curveOf = (label) => Array.from({ length: 40 }, (_, t) => shapes[label](t) + 0.3 * random.normal());
  const targets = Array.from({ length: 800 }, (_, i) => (i % 200 === 7 ? "square" : i % 2 ? "slow" : "fast"));
  const model = await train({ curves: targets.map(curveOf), targets }, { seed, threads: 1 });
  const unseen = new Array(10).fill("square");
  expect(model.predict({ curves: unseen.map(curveOf) })).toEqual(unseen);
});
