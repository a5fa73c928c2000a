import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { train } from "../../src/index.js";
import { conform } from "../../src/io/conform.js";
import { toDataset } from "../../src/io/memory.js";
import { measureImportance } from "../../src/report/model/importance.js";
import { bumps } from "./samples.js";

const LINEAR = { seed: 1, threads: 1, hidden: 0, decay: 0, calibrate: false };
const sum = (values) => values.reduce((a, b) => a + b, 0);

function table(count, width, targetOf) {
  const random = new Random(2);
  const rows = Array.from({ length: count }, () => Array.from({ length: width }, () => random.normal()));
  return { rows, targets: rows.map(targetOf) };
}

test("in a linear model of independent inputs, an effect is the input's weight over the norm of all", async () => {
  const data = table(300, 3, ([a, , c]) => 3 * a + 4 * c);
  const { inputs } = await measureImportance((await train(data, LINEAR)).data, toDataset(data));
  expect(inputs.map(({ index }) => index)).toEqual([2, 0, 1]);
  // 150 pairs give each spread to about 6%.
  for (const [k, effect] of [0.8, 0.6, 0].entries())
    expect(Math.abs(inputs[k].effect - effect)).toBeLessThan(0.08);
});

test("among hundreds of columns, those that matter are still found", async () => {
  const data = table(600, 300, (row) => 2 * row[217] + row[5]);
  const { inputs } = await measureImportance((await train(data, LINEAR)).data, toDataset(data));
  expect(inputs.slice(0, 2).map(({ index }) => index)).toEqual([217, 5]);
});

test.each(["auto", "process", "feedforward"])("a planted bump is found in a %s model", async (model) => {
  const { data } = await train(bumps(60, 1), { model, seed: 1, threads: 1, calibrate: false });
  const [{ times, fractions }] = (await measureImportance(data, toDataset(bumps(40, 2)))).overTime;
  expect(Math.abs(times[fractions.indexOf(Math.max(...fractions))] - 42)).toBeLessThan(3);
  expect(sum(fractions.filter((_, k) => Math.abs(times[k] - 42) < 9))).toBeGreaterThan(0.7);
  expect(sum(fractions)).toBeCloseTo(1, 6);
});

test("a level that matters only late, in one of two ragged channels, is credited there", async () => {
  const random = new Random(4);
  const targets = Array.from({ length: 80 }, () => random.normal());
  const curves = targets.map((level) => {
    const t = Array.from({ length: 40 }, (_, k) => (k + random.uniform()) / 4);
    const noise = () => 0.1 * random.normal();
    return {
      t,
      values: [t.map(noise), t.map((time, k) => (k % 9 === 4 ? null : (time > 6 ? level : 0) + noise()))],
    };
  });
  const model = await train({ curves, targets }, { seed: 1, threads: 1 });
  const { inputs, overTime } = await measureImportance(model.data, toDataset({ curves }));
  expect(inputs.map(({ index }) => index)).toEqual([1, 0]);
  expect(inputs[1].effect).toBeLessThan(0.2);
  const [{ times, fractions }] = overTime;
  expect(sum(fractions.filter((_, k) => times[k] > 5.4))).toBeGreaterThan(0.85);
});

test("cases that are all alike give no importance", async () => {
  const model = await train(
    table(20, 2, ([a]) => a),
    LINEAR,
  );
  expect(await measureImportance(model.data, toDataset({ rows: Array(4).fill([1, 2]) }))).toBeUndefined();
});

test("in windows, a target far from 0 is credited to the channel and the time that it is made from", async () => {
  const random = new Random(1);
  const [cause, other] = [0, 1].map(() => Array.from({ length: 600 }, () => random.normal()));
  const effect = cause.map((_, k) => 1e9 + (cause[k - 3] ?? 0));
  const recording = { curves: [{ values: { cause, other, effect } }] };
  const { data } = await train(recording, { target: "effect", window: 4, seed: 1, threads: 1 });
  const { inputs, overTime } = await measureImportance(data, conform(recording, data.schema));
  expect(inputs).toMatchObject([
    { index: 0, effect: expect.closeTo(1, 1) },
    { index: 1, effect: expect.closeTo(0, 1) },
  ]);
  const [{ times, fractions }] = overTime;
  expect(times[fractions.indexOf(Math.max(...fractions))]).toBe(-3);
});
