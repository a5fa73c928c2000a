import { fromBinary } from "@bufbuild/protobuf";
import fc from "fast-check";
import { ModelProtoSchema } from "onnx-buf";
import { describe, expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { encode } from "../../src/features/encoder.js";
import { exportOnnx, Model, train } from "../../src/index.js";
import { conform } from "../../src/io/conform.js";
import { LINEAR, plane, QUICK, waves } from "../training/cases.js";
import { runOnnx } from "./onnx-runtime.js";

const FEEDFORWARD = { ...QUICK, model: "feedforward" } as const;

/** Gives the same cases to ONNX Runtime and to the model. `curves` holds one list of channels per case. */
async function expectSame(model, { curves, rows }: { curves?; rows? }, options?) {
  const { bytes, layout } = await exportOnnx(model, options);
  const cases = curves ?? rows;
  const outputs = await runOnnx(bytes, {
    input: cases.map((_, i) => [
      ...(curves?.[i].flat() ?? []),
      ...layout.numbers.map((name) => rows[i][name] ?? Number.NaN),
    ]),
    categories: cases.map((_, i) => layout.categories.map((name) => rows[i][name] ?? "")),
  });
  const own = model.predictInDetail({
    curves: curves?.map((values) => ({ t: layout.channels[0].times, values })),
    rows,
  });
  const column = (key) => own.flatMap((prediction) => prediction[key]);
  if (model.task === "classify") {
    expect(outputs.prediction).toEqual(column("prediction").map(String));
    expect(largestGap(outputs.probabilities.flat(), column("probabilities"))).toBeLessThan(1e-3);
    return layout;
  }
  const { scales = [model.data.task.decoder.scale] } = model.data.task.decoder;
  for (const key of ["prediction", "lower", "upper"]) {
    expect(largestGap(outputs[key].flat(), column(key))).toBeLessThan(1e-4 * Math.max(...scales));
  }
  return layout;
}

function largestGap(first, second) {
  expect(first.length).toBe(second.length);
  return Math.max(...first.map((value, k) => Math.abs(value - second[k])));
}

const oneChannel = (curves) => ({ curves: curves.map((curve) => [curve]) });
const { curves, labels, heights } = waves(45);
const unseen = oneChannel(waves(60, 2, 0.5).curves);

function animals(count, seed) {
  const random = new Random(seed);
  const rows = Array.from({ length: count }, () => ({
    island: ["Ünï", "north", "south", null][random.below(4)],
    mass: random.below(5) ? 1e9 + random.normal() : null,
    legs: 4,
    sex: ["f", "m"][random.below(2)],
    length: 1e-9 * random.normal(),
  }));
  const scoreOf = ({ island, mass, sex, length }) =>
    (island?.length ?? 0) + (mass ? mass - 1e9 : 2) + Number(sex === "f") + 1e9 * length;
  return { rows, targets: rows.map(scoreOf) };
}

describe("ONNX Runtime agrees with predict", () => {
  test("for any network, basis, unit and offset", async () => {
    const settings = fc.record({
      hidden: fc.array(fc.integer({ min: 1, max: 9 }), { maxLength: 2 }),
      activation: fc.constantFrom("logsig", "tanh", "relu", "linear", "softmax"),
      basis: fc.constantFrom("legendre", "fourier", "bspline"),
      basisSize: fc.integer({ min: 4, max: 30 }),
    });
    const units = fc.constantFrom([1, 0], [1e-9, 0], [1e9, 0], [1, 1e9], [1e60, 0]);
    const property = fc.asyncProperty(
      settings,
      units,
      fc.boolean(),
      async (own, [unit, offset], classify) => {
        const convert = (values) => values.map((value) => offset + unit * value);
        const data = { curves: curves.map(convert), targets: classify ? labels : convert(heights) };
        const model = await train(data, { ...QUICK, ...own, folds: 2 });
        await expectSame(model, { curves: unseen.curves.map((channels) => channels.map(convert)) });
      },
    );
    await fc.assert(property, { numRuns: 25 });
  });

  test.each(["logsig", "linear"])("for classes with %s outputs", async (outputActivation) => {
    await expectSame(await train({ curves, targets: labels }, { ...QUICK, outputActivation }), unseen);
  });

  test.each([-40, -22, 14, 40])("for log-sigmoid outputs that saturate, with sums near %d", async (bias) => {
    const { data } = await train(
      { curves, targets: labels },
      { ...QUICK, hidden: [], outputActivation: "logsig" },
    );
    const [{ learner, ...member }] = data.members;
    const weights = learner.weights.map((weight, k) => ((k + 1) % (learner.inputs + 1) ? weight : bias));
    await expectSame(
      new Model({ ...data, members: [{ ...member, learner: { ...learner, weights } }] }),
      unseen,
    );
  });

  test.each(["numbers", "two classes", "three classes"])("for trees that predict %s", async (kind) => {
    const { rows, targets } = animals(300, 1);
    const labels = targets.map((score) =>
      score > 5 ? "high" : score > 3 && kind === "three classes" ? "middle" : "low",
    );
    const model = await train(
      { rows, targets: kind === "numbers" ? targets : labels },
      { model: "trees", seed: 1 },
    );
    const unseen = [
      ...animals(60, 2).rows,
      { island: "east", mass: 1e300, legs: null, sex: null, length: null },
    ];
    await expectSame(model, { rows: unseen });
  });

  test.each(["trees", "feedforward"])("for dates, given as seconds, with %s", async (name) => {
    const dates = Array.from({ length: 200 }, (_, i) => new Date(Date.UTC(2021, 0, 1, 61 * i)));
    const data = {
      rows: dates.map((day) => ({ day })),
      targets: dates.map((day) => day.getUTCDay() + day.getUTCMonth() / 3),
    };
    const model = await train(data, { model: name, iterations: 30, seed: 1 });
    const { bytes } = await exportOnnx(model);
    const { prediction } = await runOnnx(bytes, { input: dates.map((day) => [day / 1000]) });
    expect(largestGap(prediction.flat(), model.predict({ rows: data.rows }))).toBeLessThan(1e-3);
  });

  test("for a table with categories, missing and outliers, and unseen categories", async () => {
    const model = await train(animals(80, 1), FEEDFORWARD);
    const { rows } = animals(40, 2);
    rows.push({ island: "east", mass: 1e300, legs: null, sex: null, length: null });
    expect(await expectSame(model, { rows })).toEqual({
      channels: [],
      numbers: ["mass", "legs", "length"],
      categories: ["island", "sex"],
      output: { targets: ["target"] },
    });
  });

  test("for the automatic model of a table", async () => {
    await expectSame(await train(animals(80, 1), { seed: 1, threads: 1 }), animals(40, 2));
  });

  test.each([false, true])("for an RBF member, with squared distances: %s", async (squared) => {
    const data = animals(30, 1);
    const { data: linear } = await train(data, LINEAR);
    const inputs = [{ ...linear.members[0].encoders[0], weight: 1.5 }];
    const centres = encode(inputs, conform(data, linear.schema));
    const weights = Float32Array.from(data.targets, Math.sin);
    const network = { inputs: 30, layers: [{ units: 1, activation: "linear", bias: false }], weights };
    const encoders = [{ kind: "rbf", inputs, centres, squared, decay: 0.2 }];
    await expectSame(
      new Model({
        ...linear,
        members: [{ name: "", encoders, learner: { kind: "network", ...network }, weight: 1 }],
      }),
      animals(40, 2),
    );
  });

  test.each([QUICK, FEEDFORWARD])(
    "for a $model network with inputs that were empty in training",
    async (options) => {
      const targets = heights.with(0, null);
      const rows = targets.map((target) => ({ note: target === null ? "spoilt" : null }));
      const model = await train(
        { curves: curves.map((curve) => [curve, curve.map(() => null)]), rows, targets },
        options,
      );
      const { bytes, layout } = await exportOnnx(model);
      const outputs = await runOnnx(bytes, {
        input: [[...curves[1], ...layout.channels[1].times]],
        categories: [["spoilt"]],
      });
      const [expected] = model.predict({ curves: [[curves[1], curves[1]]], rows: [rows[0]] });
      expect(outputs.prediction).toEqual([[expect.closeTo(expected, 4)]]);
    },
  );

  test("for a table of categories alone", async () => {
    const rows = animals(40, 1).rows.map(({ island, sex }) => ({ island, sex }));
    await expectSame(await train({ rows, targets: rows.map(({ sex }) => sex === "f") }, LINEAR), { rows });
  });

  test("for two channels and plain columns together, with several targets", async () => {
    const { rows, targets } = animals(45, 1);
    const pairs = curves.map((curve, i) => [curve, curves[(i + 7) % 45].map((value) => 100 * value)]);
    const data = { curves: pairs, rows, targets: targets.map((size, i) => ({ size, height: heights[i] })) };
    await expectSame(await train(data, QUICK), data);
  });

  test("for a curve as the target", async () => {
    const model = await train(
      { curves, targets: curves.map((curve) => ({ values: curve.slice(0, 11).reverse() })) },
      QUICK,
    );
    expect((await expectSame(model, unseen)).output).toEqual({ target: "target", times: model.times });
  });

  test("for a target curve so long and rough that it has shapes of its own", async () => {
    const targets = heights
      .slice(0, 12)
      .map((height) => ({ values: Array.from({ length: 700 }, (_, k) => height * Math.sin(k * k)) }));
    const model = await train({ curves: curves.slice(0, 12), targets }, { ...QUICK, folds: 2 });
    expect(model.data.task.decoder.shapes).toBeDefined();
    await expectSame(model, { curves: unseen.curves.slice(0, 5) });
  });

  test("for a blend of networks", async () => {
    const data = { curves, targets: heights };
    const [first, second] = [await train(data, QUICK), await train(data, FEEDFORWARD)];
    const members = [
      { ...first.data.members[0], weight: 0.3 },
      { ...second.data.members[0], weight: 0.7 },
    ];
    await expectSame(new Model({ ...first.data, members }), unseen);
  });

  test.each([QUICK, FEEDFORWARD])(
    "for a $model network trained on uneven times, on any grid",
    async (options) => {
      const uneven = curves.map((values, i) => ({ t: values.map((_, k) => k + ((i * k) % 7) / 10), values }));
      const model = await train({ curves: uneven, targets: heights }, options);
      const { times } = (await exportOnnx(model)).layout.channels[0];
      expect([times.length, times[0], times.at(-1)]).toEqual([101, 0, 23.6]);
      await expectSame(model, oneChannel([times.map(Math.sin), times.map(Math.sqrt)]));
      const grid = curves[0].map((_, k) => k * 1.02 + 0.3);
      expect((await expectSame(model, unseen, { grid })).channels[0].times).toEqual(grid);
    },
  );
});

test("a curve with a gap gets no prediction from a network, and the others in its batch are unharmed", async () => {
  const input = [curves[0].with(5, Number.NaN), curves[1]];
  const run = async (targets) => {
    const model = await train({ curves, targets }, { ...QUICK, activation: "relu" });
    return runOnnx((await exportOnnx(model)).bytes, { input });
  };
  const classes = await run(labels);
  expect(classes.prediction).toEqual(["", labels[1]]);
  expect(classes.probabilities.map((row) => row.every(Number.isNaN))).toEqual([true, false]);
  expect((await run(heights)).prediction.flat().map(Number.isNaN)).toEqual([true, false]);
});

test("the file states its own layout", async () => {
  const { bytes, layout } = await exportOnnx(await train({ curves, targets: labels }, QUICK));
  const [{ key, value }] = fromBinary(ModelProtoSchema, bytes).metadataProps;
  expect([key, JSON.parse(value)]).toEqual(["layout", layout]);
  expect(layout.channels[0].times).toEqual(curves[0].map((_, k) => k));
});

test("a grid is refused if it is unordered, off the model's axis or for a table", async () => {
  const model = await train({ curves, targets: labels }, QUICK);
  await expect(exportOnnx(model, { grid: [0, 2, 1] })).rejects.toThrow("ascending times");
  await expect(exportOnnx(model, { grid: [4000, 5000] })).rejects.toThrow("trained on 0 to 23");
  await expect(exportOnnx(await train(plane(20), LINEAR), { grid: [0, 1] })).rejects.toThrow(
    "only to a model of curves",
  );
});
