import { describe, expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { InputError, loadModel, train } from "../../src/index.js";
import { LINEAR, plane, QUICK, shareRight, waves } from "./cases.js";

const { curves, labels, heights } = waves(60);
const fresh = waves(60, 2);

describe("learning", () => {
  test.each([
    { trainer: "qpso" },
    { trainer: "pso" },
    { trainer: "backprop", iterations: 300, outputActivation: "logsig" },
    { basis: "fourier" },
    { basis: "bspline", hidden: [6, 4], activation: "tanh" },
    { model: "feedforward", activation: "relu" },
  ])("tells new waves apart with %o", async (options) => {
    const model = await train({ curves, targets: labels }, { ...QUICK, ...options });
    expect(shareRight(model.predict({ curves: fresh.curves }), fresh.labels)).toBeGreaterThan(0.95);
    expect(model.training.history.at(-1)).toBeLessThan(model.training.history[0]);
  });

  test("a linear model recovers the plane, in the user's units", async () => {
    const model = await train(plane(200, 1, 0), LINEAR);
    expect(model.predict({ rows: [{ z: 1, x: 10 }] })[0]).toBeCloseTo(28, 1);
  });

  test("several numbers come back in order, each on its own scale", async () => {
    const { rows } = plane(100);
    const model = await train({ rows, targets: rows.map(({ x, z }) => [1e6 * x, 5 + z / 1e3]) }, LINEAR);
    const [[first, second]] = model.predict({ rows: [{ x: 1, z: 1 }] });
    expect(first / 1e6).toBeCloseTo(1, 2);
    expect(second).toBeCloseTo(5.001, 5);
  });

  test("a curve as output can be read at any time", async () => {
    const { rows } = plane(50);
    const t = Array.from({ length: 41 }, (_, k) => 10 + k / 4);
    const targets = rows.map(({ x, z }) => ({
      t,
      values: [t.map((time) => x * Math.sin(time / 2) + z * time)],
    }));
    const model = await train({ rows, targets }, LINEAR);
    expect(model.times).toEqual(t);
    const [curve] = model.predict({ rows: [{ x: 2, z: 0.5 }] }, { times: [10.1, 17.77] });
    expect(curve[0]).toBeCloseTo(2 * Math.sin(5.05) + 5.05, 1);
    expect(curve[1]).toBeCloseTo(2 * Math.sin(8.885) + 8.885, 1);
  });

  test("curves and plain columns are used together", async () => {
    const rows = labels.map((_, i) => ({ side: i % 2 ? "left" : "right" }));
    const targets = labels.map((label, i) => `${label} ${rows[i].side}`);
    const model = await train({ curves, rows, targets }, QUICK);
    expect(shareRight(model.predict({ curves: fresh.curves, rows }), targets)).toBeGreaterThan(0.95);
  });

  test("a tolerance picks the fewest functions that fit", async () => {
    const cubics = heights.map((height) =>
      Array.from({ length: 50 }, (_, k) => height * (k / 49 - 0.4) ** 3),
    );
    const model = await train({ curves: cubics, targets: heights }, { ...QUICK, basisTolerance: 0.001 });
    expect(model.data.members[0].learner.inputs).toBe(4);
  });
});

describe("awkward data", () => {
  test.each([
    ["× 1e-9", (x) => x * 1e-9],
    ["× 1e9", (x) => x * 1e9],
    ["+ 1e9", (x) => x + 1e9],
  ])("values and times %s give the same predictions", async (_, change) => {
    const run = async (f) => {
      const cases = (all) => ({
        curves: all.map((values) => ({ t: values.map((_, k) => f(k)), values: [values.map(f)] })),
        rows: all.map((values) => ({ last: f(values[23]) })),
      });
      // With decay a linear model has one optimum, which both runs reach.
      const options = { ...QUICK, hidden: [], decay: 0.01, iterations: 500 };
      const model = await train({ ...cases(curves), targets: heights.map(f) }, options);
      return model.predict(cases(fresh.curves));
    };
    const [plain, changed] = [await run((x) => x), await run(change)];
    const unit = change(1) - change(0);
    for (const [i, value] of plain.entries()) expect((changed[i] - change(0)) / unit).toBeCloseTo(value, 2);
  });

  test.each(["process", "feedforward"])(
    "%s: constant, empty and one-point curves give finite predictions",
    async (kind) => {
      const t = curves[0].map((_, k) => k);
      const cases = curves.map((values) => ({ t, values: [values, values.map(() => 7)] }));
      cases[0] = { t: [4], values: [[1], [7]] };
      cases[1] = {
        t: [2, 9],
        values: [
          [null, null],
          [7, 7],
        ],
      };
      const model = await train({ curves: cases, targets: heights }, { ...QUICK, model: kind });
      const wild = { t, values: [t.map(() => 1e300), t.map(() => -3)] };
      for (const value of model.predict({ curves: [...cases, wild] }))
        expect(Math.abs(value)).toBeLessThan(100);
    },
  );

  test("a missing number and an unseen category give finite predictions, and missingness can be learned", async () => {
    const rows = heights.map((height, i) => ({ dose: i % 2 ? height : null, site: "abc"[i % 3] }));
    const model = await train({ rows, targets: rows.map(({ dose }) => dose === null) }, LINEAR);
    const unseen = [
      { dose: null, site: "new" },
      { dose: 1.5, site: null },
    ];
    expect(model.predict({ rows: unseen })).toEqual([true, false]);
  });

  test("labels come back as written, also after reloading", async () => {
    const targets = Array.from({ length: 40 }, (_, i) => ["01", "1", "Ünï", "__proto__"][i % 4]);
    const rows = targets.map((_, i) => ({ kind: "wxyz"[i % 4] }));
    const model = loadModel(JSON.stringify(await train({ rows, targets }, LINEAR)));
    expect(model.predict({ rows })).toEqual(targets);
  });

  test("cases without a target are skipped and counted", async () => {
    const targets = labels.map((label, i) => (i < 7 ? null : label));
    const model = await train({ curves, targets }, QUICK);
    expect(model.training).toMatchObject({ cases: 53, skipped: 7 });
    expect(model.evaluate({ curves, targets })).toMatchObject({ cases: 53, skipped: 7 });
  });

  test("a case is predicted the same alone and in a batch", async () => {
    const ragged = curves.map((values, i) =>
      values.slice(0, 12 + (i % 13)).map((x, k) => (k === i % 9 ? null : x)),
    );
    const model = await train({ curves: ragged, targets: heights }, QUICK);
    expect(ragged.map((curve) => model.predict({ curves: [curve] })[0])).toEqual(
      model.predict({ curves: ragged }),
    );
    expect(model.predict({ curves: [] })).toEqual([]);
  });

  test("and across the blocks that a wide network is predicted in", async () => {
    const options = { ...LINEAR, hidden: [100_000], iterations: 1, calibrate: false };
    const model = await train(plane(4), options);
    const { rows } = plane(90, 2);
    expect(rows.map((row) => model.predict({ rows: [row] })[0])).toEqual(model.predict({ rows }));
  });

  test("so is a table row, tidy or not", async () => {
    const rows = heights.map((x, i) => ({ x, site: "ab"[i % 2] }));
    const model = await train({ rows, targets: rows.map(({ x }, i) => x + (i % 2)) }, LINEAR);
    const given = [
      { site: "b", x: 2 },
      [1, "a"],
      { x: "3", site: "b" },
      { x: null, site: "" },
      { x: 1, site: 7 },
    ];
    expect(given.map((row) => model.predict({ rows: [row] })[0])).toEqual(model.predict({ rows: given }));
    expect(() => model.predict({ rows: [{ x: 1 }] })).toThrow(/lacks "site"/);
    expect(() => model.predict({ rows: [[1, "a", 2]] })).toThrow(/has 3 values/);
  });

  test.each([
    [{ targets: labels.map(() => "ok") }, {}, /only one class, "ok"/],
    [{ targets: labels.map(() => null) }, {}, /None of the 60 cases has a target/],
    [{}, { hidden: [3000, 3000] }, /past the limit of 2,000,000 weights/],
    [{}, { hidden: [4, 0] }, /"hidden.1" must be a whole number/],
    [{}, { hiden: [4] }, /"hiden" is not known/],
    [{}, { model: "feedforward", basisSize: 4 }, /"basisSize" applies only to a process network/],
    [{}, { loss: { sine: { saw: 2 } } }, /a cost for "saw", but the classes are/],
  ])("refuses case %#", async (data, options, message) => {
    const error = await train({ curves, targets: labels, ...data }, { ...QUICK, ...options }).catch((e) => e);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });
});

describe("inputs that give the answer away", () => {
  test("a column and the record length are pointed out, and honest inputs are not", async () => {
    const random = new Random(5);
    const rows = labels.map((_, i) => ({ bill: 100 * (i % 3) + random.uniform(), age: random.normal() }));
    const cut = curves.map((values, i) => values.slice(0, 20 + (i % 3)));
    const { training } = await train({ curves: cut, rows, targets: labels }, QUICK);
    expect(training.warnings).toEqual([
      expect.stringMatching(/"bill" alone/),
      expect.stringMatching(/length of a record/),
    ]);
    expect((await train({ curves, targets: labels }, QUICK)).training.warnings).toEqual([]);
  });

  test("so is a column that is the quantity in other units", async () => {
    const { rows, targets } = plane(80);
    const leaky = rows.map((row, i) => ({ ...row, fahrenheit: 1.8 * targets[i] + 32 }));
    const { training } = await train({ rows: leaky, targets }, LINEAR);
    expect(training.warnings).toEqual([expect.stringMatching(/"fahrenheit" alone/)]);
  });
});

describe("losses without a gradient", () => {
  test("the user's own function sees their units: a pinball loss finds a quantile", async () => {
    const data = plane(150);
    const loss = (predictions, targets) =>
      predictions.reduce((sum, p, i) => sum + Math.max(0.9 * (targets[i] - p), 0.1 * (p - targets[i])), 0);
    const shifted = { rows: data.rows, targets: data.targets.map((y) => 500 + y) };
    const model = await train(shifted, { ...LINEAR, loss, iterations: 80, calibrate: false });
    const below = model.predict({ rows: data.rows }).filter((p, i) => shifted.targets[i] <= p);
    expect(below.length / 150).toBeCloseTo(0.9, 1);
  });

  test("and their labels, with probabilities", async () => {
    let seen = [];
    const loss = (...given) => {
      seen = given;
      return 1 - shareRight(given[0], given[1]);
    };
    await train({ curves, targets: labels }, { ...QUICK, loss, iterations: 2, calibrate: false });
    expect(seen[1]).toEqual(labels);
    expect(seen[0]).toEqual(seen[2].map((row) => ["bump", "ramp", "sine"][row.indexOf(Math.max(...row))]));
  });

  test("a dear mistake is avoided", async () => {
    const { rows, targets: noisy } = plane(200, 1, 4);
    const targets = noisy.map((y) => (y > 0 ? "ill" : "well"));
    const missed = async (loss) =>
      (await train({ rows, targets }, { ...LINEAR, loss, calibrate: false }))
        .predict({ rows })
        .filter((label, i) => label === "well" && targets[i] === "ill").length;
    expect(await missed({ ill: { well: 20 } })).toBeLessThan((await missed("error-rate")) / 3);
  });

  test("a range for each weight holds, although a fold lacks a category", async () => {
    // The rare category's cases share a group, so one fold holds them all out.
    const rows = heights.map((x, i) => ({ x, site: i < 5 ? "rare" : "usual" }));
    const groups = heights.map((_, i) => `${i < 5 ? 0 : i}`);
    const range = [
      [0.25, 0.25],
      [0, 0],
      [0, 0],
      [-1, 1],
    ];
    const model = await train(
      { rows, groups, targets: heights },
      { ...LINEAR, trainer: "pso", range, iterations: 5 },
    );
    expect(Array.from(model.data.members[0].learner.weights.slice(0, 3))).toEqual([0.25, 0, 0]);
  });
});

describe("stopping", () => {
  test("a signal gives the best model so far", async () => {
    const stop = new AbortController();
    const model = await train(
      { curves, targets: labels },
      {
        ...QUICK,
        trainer: "pso",
        iterations: 1e6,
        signal: stop.signal,
        onProgress: ({ loss }) => loss < 0.1 && stop.abort(),
      },
    );
    expect(model.training.interrupted).toBe(true);
    expect(shareRight(loadModel(model.toJSON()).predict({ curves }), labels)).toBeGreaterThan(0.9);
  });

  test("a signal that has already aborted gives its reason", async () => {
    const signal = AbortSignal.abort(new Error("enough"));
    await expect(train({ curves, targets: labels }, { ...QUICK, signal })).rejects.toThrow("enough");
  });
});

test.each([
  { iterations: 200 },
  { maxEvaluations: 200, trainer: "auto" },
  { targetLoss: 0.1, iterations: 5 },
])("the budget %j is refused, since it names no model or trainer", async (options) => {
  const { curves, labels } = waves(12);
  await expect(train({ curves, targets: labels }, options as object)).rejects.toThrow(/`model` or `trainer`/);
});
