import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { packChannel } from "../../src/data/channels.js";
import { readingsAt } from "../../src/data/readings.js";
import { encoderSchema } from "../../src/features/encoder.js";
import { exportOnnx, train } from "../../src/index.js";
import { conform } from "../../src/io/conform.js";
import { interpolate } from "../../src/math/interpolation.js";
import { scorerSchema } from "../../src/tasks/novelty/scorers/scorer.js";
import { waves } from "../training/cases.js";
import { SAVED_MODELS } from "./fixtures.js";
import { rowsOf, runOnnx } from "./onnx-runtime.js";

const SEEDED = { seed: 1, threads: 1 };
const DETECTOR = { ...SEEDED, task: "novelty" };
const QUIET = { onWarning: () => {} };

/** Every output must be the library's: the same label, or a number within a thousandth of the largest. */
async function expectSame(model, input, options = {}) {
  const { bytes, layout } = await exportOnnx(model, { ...QUIET, ...options });
  const outputs = await runOnnx(bytes, rowsOf(conform(input, model.data.schema), layout));
  const details = model.predictInDetail(input, QUIET);
  for (const [name, rows] of Object.entries(outputs)) {
    const own = details.flatMap(({ [name]: value }) =>
      name === "contributions" ? layout.output.inputs.map((input) => value[input]) : value,
    );
    if (name === "prediction" && model.task !== "regress") {
      expect(rows).toEqual(own.map(String));
      continue;
    }
    const gaps = rows.flat().map((value, k) => Math.abs(value - own[k]));
    expect(gaps.length).toBe(own.length);
    expect(Math.max(...gaps), name).toBeLessThan(1e-3 * Math.max(...own.map(Math.abs)));
  }
  return { layout, outputs };
}

const withGaps = (values, random, chance = 0.15) =>
  values.map((value) => (random.uniform() < chance ? null : value));

const kindsIn = (value) =>
  typeof value !== "object" || value === null || ArrayBuffer.isView(value)
    ? []
    : [value.kind, ...Object.values(value).flatMap(kindsIn)];

/** A recording of `count` sensors that follow two common causes. */
function plant(rows, count, seed) {
  const random = new Random(seed);
  const causes = Array.from({ length: rows }, () => [random.normal(), random.normal()]);
  return Array.from({ length: count }, (_, c) =>
    causes.map(([a, b]) => 100 * c + a * Math.cos(c) + b * Math.sin(c) + 0.1 * random.normal()),
  );
}

describe("saved models, those of release 0.1.0 too", () => {
  const forecasts = SAVED_MODELS.filter(({ model }) => model.task === "forecast");
  const others = SAVED_MODELS.filter(({ model }) => model.task !== "forecast");

  test.each(others)("$name predicts the same in ONNX Runtime", async ({ model, input }) => {
    const { layout } = await exportOnnx(model, QUIET);
    const cases = conform(input, model.data.schema);
    const channels = cases.channels.map((channel, c) => {
      const times = Float64Array.from(layout.channels[c].times);
      const curves = Array.from(channel.length, (_, i) => ({
        times,
        values: interpolate(readingsAt(channel, i), times),
      }));
      return packChannel(channel.name, curves, String);
    });
    await expectSame(model, { ...cases, channels });
  });

  test.each(["auto-table", "auto-classes", "spectrum", "novelty-relations"])(
    "%s answers an empty batch",
    async (stem) => {
      const { bytes, layout } = await exportOnnx(
        SAVED_MODELS.find(({ name }) => name === `${stem}.json`).model,
        QUIET,
      );
      const input = [[...layout.channels.flatMap(({ times }) => times), ...layout.numbers]];
      expect(
        (await runOnnx(bytes, { input, categories: [layout.categories], age: [[0]] }, 0)).prediction,
      ).toEqual([]);
    },
  );

  test.each(forecasts)("$name is pointed to an export of the same model", async ({ model }) => {
    await expect(exportOnnx(model)).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(
        /forecast cannot be exported.*JavaScript export, which holds this same model\.$/,
      ),
    });
  });

  test("they hold every kind of encoder and scorer, so none goes untested", () => {
    const held = new Set(
      others.flatMap(({ model }) =>
        kindsIn([model.data.members, model.task === "novelty" && model.data.novelty]),
      ),
    );
    const kinds = [...encoderSchema.options, ...scorerSchema.options].flatMap(
      ({ entries: { kind } }) => kind.options ?? kind.literal,
    );
    expect(kinds.filter((kind) => !held.has(kind))).toEqual(["lags"]);
  });

  test("a detector of release 0.1.0 warns that it holds cases", async () => {
    const warnings = [];
    const { model } = SAVED_MODELS.find(({ name }) => name === "novelty.json");
    await exportOnnx(model, { onWarning: (message) => warnings.push(message) });
    expect(warnings).toEqual([expect.stringContaining("holds some training cases")]);
  });
});

describe("the default model of curves", () => {
  const { curves, labels, heights } = waves(45, 1, 0.4);
  const random = new Random(3);
  const later = waves(30, 2, 0.4).curves.map((curve, i) => (i % 2 ? curve : withGaps(curve, random)));

  test.each([
    ["classes", { targets: labels }, SEEDED],
    ["quantities", { targets: heights }, SEEDED],
    ["classes, as a compact model", { targets: labels }, { ...SEEDED, neurons: 16 }],
    ["faults", {}, DETECTOR],
  ])("predicts %s the same in ONNX Runtime, with gaps too", async (_, targets, options) => {
    await expectSame(await train({ curves, ...targets }, options), { curves: later });
  });

  test.each([
    [{ targets: labels }, SEEDED],
    [{}, DETECTOR],
  ])(
    "gives no prediction for an infinite reading, and the rest of the batch is unharmed",
    async (targets, options) => {
      const model = await train({ curves, ...targets }, options);
      const input = [curves[0].with(5, Infinity), curves[1]];
      const { prediction, ...numbers } = await runOnnx((await exportOnnx(model)).bytes, { input });
      expect(prediction).toEqual(["", ...model.predict({ curves: [curves[1]] })]);
      for (const rows of Object.values(numbers))
        expect(rows.map((row) => [row].flat().every(Number.isNaN))).toEqual([true, false]);
    },
  );

  test("takes a channel that was always empty", async () => {
    const pairs = (own) => own.map((curve) => [curve, []]);
    await expectSame(await train({ curves: pairs(curves), targets: labels }, SEEDED), {
      curves: pairs(later),
    });
  });

  test("is given the spacing of training where cases had their own times", async () => {
    const uneven = curves.map((values, i) => ({ t: values.map((_, k) => 2 * k + (i % 2)), values }));
    const model = await train({ curves: uneven, targets: labels }, SEEDED);
    const { times } = (await exportOnnx(model)).layout.channels[0];
    expect([times.length, times[0], times.at(-1)]).toEqual([25, 0, 47]);
    const grid = Array.from({ length: 48 }, (_, k) => k);
    await expectSame(model, { curves: uneven }, { grid });
  });
});

test("a unit's age is an input of its own, and is estimated where it is NaN", async () => {
  const { model, input } = SAVED_MODELS.find(({ name }) => name === "trees-trends-age.json");
  const dated = await expectSame(model, input);
  const bare = await expectSame(model, { curves: input.curves.map(({ values }) => ({ values })) });
  expect(dated.layout.age).toBe(true);
  expect(bare.outputs.prediction).not.toEqual(dated.outputs.prediction);
});

describe("a detector", () => {
  test("of a recording agrees for any window, with gaps, faults and stuck sensors", async () => {
    const settings = fc.record({
      seed: fc.nat(),
      sensors: fc.constantFrom(1, 3, 12),
      window: fc.constantFrom(1, 6, 70),
    });
    const property = fc.asyncProperty(settings, async ({ seed, sensors, window }) => {
      const model = await train(
        { curves: [plant(500, sensors, seed)] },
        { ...DETECTOR, window, step: Math.ceil(window / 10) },
      );
      const random = new Random(seed);
      const [first, ...rest] = plant(200, sensors, seed + 1);
      const faulty = [first.map((value, k) => (k > 150 ? 1 : value + Number(k > 120))), ...rest];
      await expectSame(model, { curves: [faulty.map((values) => withGaps(values, random))] });
    });
    await fc.assert(property, { numRuns: 4, examples: [[{ seed: 1, sensors: 12, window: 6 }]] });
  });

  test("of a table agrees, with missing numbers and with empty and unseen categories", async () => {
    const random = new Random(1);
    const table = (columns) =>
      columns[0].map((_, i) => ({ shift: "ab"[i % 2], ...columns.map((values) => values[i]) }));
    const model = await train({ rows: table(plant(200, 8, 1)) }, DETECTOR);
    const rows = table(plant(60, 8, 2).map((values) => withGaps(values, random, 0.3)));
    const { outputs } = await expectSame(model, {
      rows: [...rows, { ...rows[0], shift: null }, { ...rows[1], shift: "c" }, ...table(plant(9, 8, 3))],
    });
    expect(Object.keys(outputs)).toEqual(["prediction", "novelty", "score", "contributions"]);
    expect(new Set(outputs.prediction)).toEqual(new Set(["normal", "novel"]));
  });
});
