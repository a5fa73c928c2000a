import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { findGroups } from "../../src/data/groups.js";
import { makeFolds, splitInWords, timelineOf } from "../../src/data/splits.js";
import { exportJs } from "../../src/export/index.js";
import { crossValidate, loadModel, train } from "../../src/index.js";
import { studyOf } from "../../src/training/train.js";

const random = new Random(1);
const series = (count, at) => Array.from({ length: count }, (_, k) => at(k));
const noise = () => random.uniform() - 0.5;
const options = { seed: 1, threads: 1 };

/** A machine whose one sensor says a little about its age, and whose wear is that age. */
function machine(life) {
  const t = series(life, (k) => k + 1);
  return { t, values: t.map((age) => age / 100 + noise()) };
}
const fleetOf = (curves) => ({ curves, targets: curves.map(({ t }) => t.map((age) => age + 0.5)) });
const fleet = fleetOf(series(12, (k) => machine(40 + 8 * k)));
const logs = { ...options, window: 5, task: "regress" };
const usesAge = (model) => JSON.stringify(model).includes('"age"');

test("age is read from the times of a later recording that starts in mid-life, also by the export", async () => {
  const model = loadModel(JSON.stringify(await train(fleet, logs)));
  expect(usesAge(model)).toBe(true);
  const { t, values } = machine(90);
  const part = (from, to) => ({ curves: [{ t: t.slice(from, to), values: values.slice(from, to) }] });
  const whole = model.predict(part(0, 90));
  // Neither the rows before a window nor those after it count.
  const [alone] = model.predict(part(65, 70));
  expect(alone).toBeCloseTo(whole[65], 3);
  expect(Math.abs(alone - 70.5)).toBeLessThan(2);
  const source = Buffer.from(await exportJs(model)).toString("base64");
  const exported = await import(`data:text/javascript;base64,${source}`);
  expect(exported.predict(part(65, 70))).toEqual([alone]);
  // Without times the sensor gives the age, and the five rows are not taken for a new machine's.
  const [guessed] = model.predict({ curves: [series(5, () => 0.7)] });
  expect(Math.abs(guessed - 70)).toBeLessThan(15);
});

test("a calendar that all machines share is not taken for their age", async () => {
  expect(usesAge(await train(fleetOf(series(8, () => machine(60))), logs))).toBe(false);
});

/** Noise through a broad resonance. */
function hum(period, length = 4096) {
  const pull = 1.2 * Math.cos((2 * Math.PI) / period);
  let [last, before] = [0, 0];
  return series(length, () => {
    [last, before] = [pull * last - 0.36 * before + noise(), last];
    return last;
  });
}
const periods = [3, 4, 6];
const bearings = { curves: periods.map((period) => hum(period)), targets: ["a", "b", "c"] };
const windows = { ...options, window: 256, step: 128 };

test("with one recording for each class, every class is learned and scored", async () => {
  expect((await crossValidate(bearings, windows)).metrics.accuracy).toBeGreaterThan(0.95);
  const model = await train(bearings, windows);
  expect(model.description).toMatch(/spectral bands/);
  const faster = { ...bearings, curves: periods.map((period) => hum(0.98 * period)) };
  expect(model.evaluate(faster).metrics.accuracy).toBeGreaterThan(0.95);
});

test("only a class's sole recording is parted, with a gap, whatever the lengths", async () => {
  const lengths = [4096, 1500, 2000, 2000, 2000, 2000];
  const input = { curves: lengths.map((length) => hum(5, length)), targets: [..."abcccc"] };
  const { dataset } = await studyOf(input, windows);
  const { units, ends } = dataset.windows;
  const groups = findGroups(dataset);
  const folds = makeFolds({ groups, timeline: timelineOf(dataset, groups, 2), seed: 1 }, 2);
  expect(splitInWords(dataset)).toMatch(/only recording/);
  expect(folds).toHaveLength(2);
  for (const { training, heldOut } of folds) {
    for (const side of [training, heldOut])
      expect(new Set(Array.from(side, (i) => dataset.target.values[i])).size).toBe(3);
    for (const i of heldOut)
      for (const j of training)
        if (units[i] === units[j]) expect(units[i] < 2 && ends[j] <= ends[i] - 256).toBe(true);
  }
});
