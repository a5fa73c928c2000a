import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { Random } from "../../src/common/random.js";
import { findMisfits } from "../../src/data/misfit.js";
import { comparisonReport, loadModel, minimizeReport, modelReport, train } from "../../src/index.js";
import { conform } from "../../src/io/conform.js";
import { toDataset } from "../../src/io/memory.js";
import { curveswarm, scratch } from "../support/cli.js";
import { count, csv, read, savedSchema } from "./support.js";

const LINEAR = { model: "feedforward", hidden: [], seed: 1, threads: 1 } as const;

/** The schema as release 0.1.0 stored it. */
const firstVersion = (schema) =>
  JSON.parse(JSON.stringify(schema), (key, value) =>
    ["summary", "spacing", "shortest"].includes(key) ? undefined : value,
  );

afterEach(() => vi.restoreAllMocks());

describe("irregular times", () => {
  const visits = (size: number, seed: number, unit = 1) => {
    const random = new Random(seed);
    const curves = count(size).map(() => {
      const t = count(12).map((k) => unit * (k + random.uniform()));
      return { t, values: t.map(() => random.normal()) };
    });
    return { curves };
  };
  const schema = savedSchema(toDataset(visits(30, 1)));

  test.each([
    ["today's", schema],
    ["a version-1", firstVersion(schema)],
  ])("in other units are refused by %s schema, with both ranges", (_, trained) => {
    for (const size of [1, 20]) {
      expect(() => conform(visits(size, 2, 1000), trained)).toThrow(/to 11\d{3}\.?\d*, but.* to 11\.9/);
      expect(() => conform(visits(size, 2, 0.001), trained)).toThrow(/to 0\.011\d*, but.* to 11\.9/);
      expect(conform(visits(size, 2), trained).size).toBe(size);
    }
    expect(conform({ curves: [{ t: [3, 3.01], values: [1, 2] }] }, trained).size).toBe(1);
  });

  test("in smaller units are refused in one case among many", () => {
    const curves = [...visits(20, 2).curves, ...visits(1, 3, 1000).curves];
    expect(() => conform({ curves }, schema)).toThrow(/same units/);
  });

  test("in minutes for seconds are refused, but a longer record at the same pace is not", () => {
    expect(() => conform(visits(20, 2, 1 / 60), schema)).toThrow(/same units/);
    expect(conform({ curves: [{ t: count(500), values: count(500) }] }, schema).size).toBe(1);
  });
});

describe("curves without times", () => {
  const file = (lengthOf: (i: number) => number) =>
    count(6).map((i) => ["ab"[i % 2], ...count(lengthOf(i)).map((k) => Math.sin(i + k))]);
  const bare = (...lengths: number[]) => ({ curves: lengths.map(count) });

  const warningsOf = (cases, schema) =>
    findMisfits(conform(cases, schema), schema).map(({ message }) => message);
  const ofLength = (cases, schema) =>
    warningsOf(cases, schema).filter((message) => /another length/.test(message));
  const accepts = (cases, schema) => {
    try {
      return conform(cases, schema).size > 0;
    } catch (error) {
      expect(error.message).toMatch(/and no times/);
      return false;
    }
  };

  test.each([80, 20])("of %i readings for 40 are refused, alone or among others", async (length) => {
    const schema = savedSchema(await read(file(() => 40)));
    const message = new RegExp(`has ${length} values.*curves of 40`);
    await expect(
      read(
        file(() => length),
        { schema },
      ),
    ).rejects.toThrow(message);
    expect(() => conform(bare(length), schema)).toThrow(message);
    expect(() => conform(bare(40, length, 40), schema)).toThrow(/of case 2 has/);
    const timed = { t: count(40), values: count(40) };
    expect(() => conform({ curves: [timed, count(length)] }, schema)).toThrow(/of case 2 has/);
  });

  test("are refused at double length by a version-1 schema, and named at half, since its lengths may have varied", () => {
    const schema = firstVersion(savedSchema(toDataset(bare(40, 40))));
    expect(() => conform(bare(40, 80, 40), schema)).toThrow(/has 80 values.*curves of up to 40/);
    expect(ofLength(bare(20, 20, 20, 20), schema)).toEqual([
      expect.stringMatching(/about 20 readings, against up to 40/),
    ]);
  });

  test("of varied lengths are refused at half or double the rate", () => {
    const lengths = count(40).map((i) => 60 + i);
    const schema = savedSchema(toDataset(bare(...lengths)));
    for (const rate of [0.5, 2])
      expect(accepts(bare(...lengths.map((n) => Math.ceil(n * rate))), schema)).toBe(false);
    expect(ofLength(bare(45), schema)).toHaveLength(1);
    expect(ofLength(bare(...lengths), schema)).toEqual([]);
  });

  test.each([70, 140])("of %i readings for 100 are named", (length) => {
    const schema = savedSchema(toDataset(bare(100, 100)));
    expect(ofLength(bare(length, length, 100), schema)).toEqual([
      expect.stringContaining(`66% of the cases: about ${length} readings, against 100.`),
    ]);
    expect(ofLength(bare(length, 100, 104), schema)).toEqual([]);
  });

  test("take a lone short training curve again, and name a batch of such", () => {
    const training = bare(50, ...count(39).map(() => 100));
    const schema = savedSchema(toDataset(training));
    expect(ofLength(training, schema)).toEqual([]);
    expect(ofLength(bare(50, 50, 50), schema)).toHaveLength(1);
  });

  test("are accepted together exactly if each is alone", () => {
    const lengths = fc.array(fc.integer({ min: 20, max: 90 }), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(lengths, lengths, (trained, later) => {
        const today = savedSchema(toDataset(bare(...trained)));
        for (const schema of [today, firstVersion(today)])
          expect(accepts(bare(...later), schema)).toBe(
            later.every((length) => accepts(bare(length), schema)),
          );
      }),
      { seed: 1 },
    );
  });

  test("are judged alike when their columns are numbered from 1", async () => {
    const schema = savedSchema(await read(file(() => 40)));
    const headed = (length: number) => [
      ["label", ...count(length).map((k) => `x${k + 1}`)],
      ...file(() => length),
    ];
    expect((await read(headed(40), { schema })).size).toBe(6);
    await expect(read(headed(20), { schema })).rejects.toThrow(/has 20 values.*curves of 40/);
  });

  test("must each have the length of a model's grid, with any gaps at their end", () => {
    const schema = savedSchema(
      toDataset({ curves: [{ t: count(8).map((k) => 400 + k), values: count(8) }] }),
    );
    const read = (...curves) => ({ ...toDataset({ curves }), source: { name: "a.ts", reading: {} } });
    expect(accepts(read(count(8), count(4)), schema)).toBe(false);
    expect(accepts(read([...count(7), null]), schema)).toBe(true);
  });

  test("may be a little longer or shorter, or end in gaps", () => {
    const schema = savedSchema(toDataset(bare(40, 40)));
    const gappy = count(40).map((k) => (k < 5 ? k : null));
    for (const curve of [count(36), count(44), gappy])
      expect(conform({ curves: [curve] }, schema).size).toBe(1);
  });

  test("of unequal lengths are each taken alone", () => {
    fc.assert(
      fc.property(fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1, maxLength: 19 }), (lengths) => {
        const schema = savedSchema(toDataset(bare(...lengths)));
        for (const length of lengths)
          for (const trained of [schema, firstVersion(schema)])
            expect(conform(bare(length), trained).size).toBe(1);
      }),
      { seed: 1 },
    );
  });
});

describe("an input that does not fit", async () => {
  const birds = (size: number, seed: number) => {
    const random = new Random(seed);
    const rows = count(size).map((i) => ({
      bill: 35 + 25 * random.uniform(),
      island: ["Dream", "Biscoe"][i % 2],
      ring: i % 4 === 0 ? random.uniform() : null,
    }));
    return { rows, targets: rows.map(({ bill }) => (bill > 47 ? "long" : "short")) };
  };
  const saved = JSON.stringify(await train(birds(80, 1), LINEAR));
  const later = birds(40, 2);
  const changed = (change, cases = later) => ({
    ...cases,
    rows: cases.rows.map((row, i) => ({ ...row, ...change(row, i) })),
  });
  const inCm = changed(({ bill }) => ({ bill: bill / 10 }));
  const warningsOf = (model, cases) => {
    const warnings: string[] = [];
    model.predict(cases, { onWarning: (warning) => warnings.push(warning) });
    return warnings;
  };

  test.each([
    [inCm, /^"bill" is far from its training range in every case: about 4\.\d+, against 35\.\d+ to 59\.\d+/],
    [changed(({ bill }) => ({ bill: bill * 10 })), /^"bill" is far/],
    [changed((row, i) => ({ bill: i < 30 ? null : row.bill })), /^"bill" is empty in 75% of the cases/],
    [changed(() => ({ island: null })), /^"island" is empty in every case/],
    [changed(() => ({ ring: null })), /^"ring" is empty in every case/],
    [changed(() => ({ island: "DRM" })), /^"island" holds categories.*"DRM", against "Biscoe", "Dream"/],
  ])("is named by predict and evaluate (%#)", (cases, message) => {
    const model = loadModel(saved);
    const onWarning = vi.fn();
    const expected = [expect.stringMatching(message)];
    expect(warningsOf(model, cases)).toEqual(expected);
    expect(model.evaluate(cases, { onWarning }).warnings).toEqual(expected);
    model.predictInDetail(cases, { onWarning });
    expect(onWarning.mock.calls).toEqual([expected, expected]);
  });

  test("is not named in cases like the training ones, in a few rows, or for its spelling", () => {
    const model = loadModel(saved);
    const few = changed((_, i) => (i < 15 ? { bill: 9999, island: "Anvers" } : {}));
    const respelt = changed(({ island }) => ({ island: island.toUpperCase() }));
    for (const cases of [later, few, respelt, ...later.rows.map((row) => ({ rows: [row] }))])
      expect(warningsOf(model, cases)).toEqual([]);
  });

  test("is shown on the console once, however many single rows have it", () => {
    const shown = vi.spyOn(console, "warn").mockImplementation(() => {});
    const model = loadModel(saved);
    for (const { bill, island } of inCm.rows) model.predict({ rows: [{ bill, island, ring: 0.5 }] });
    expect(shown.mock.calls).toEqual([[expect.stringMatching(/"bill" is far.*in this case/)]]);
  });

  test("gives the same prediction when the callback predicts too", () => {
    const model = loadModel(saved);
    const one = (bill: number) => ({ rows: [{ bill, island: "Dream", ring: 0.5 }] });
    expect(model.predict(one(4), { onWarning: () => model.predict(one(58)) })).toEqual(["short"]);
  });

  test("is named on the command's standard error", () => {
    const lines = inCm.rows.map((row, i) => [...Object.values(row), inCm.targets[i]]);
    const cwd = scratch({ "m.json": saved, "cm.csv": csv([["bill", "island", "ring", "target"], ...lines]) });
    for (const command of ["predict", "evaluate"]) {
      const { status, stdout, stderr } = curveswarm([command, "m.json", "cm.csv"], { cwd });
      expect(status).toBe(0);
      expect(stderr).toMatch(/^warning: "bill" is far from its training range[^\n]*\n$/);
      expect(stdout).not.toContain("training range");
    }
  });

  const waves = (size: number, gain: number) =>
    count(size).map((i) => count(24).map((k) => gain * (1 + i / size / 4) * Math.sin(i + k / 2)));

  test.each([10, 0.1])(
    "is named when it is a curve %f times as large, and a detector still answers",
    async (gain) => {
      const detector = await train({ curves: waves(60, 1) }, { task: "novelty", seed: 1, threads: 1 });
      expect(warningsOf(detector, { curves: waves(7, 1) })).toEqual([]);
      expect(warningsOf(detector, { curves: waves(7, gain) })).toEqual([
        expect.stringMatching(/^"curve" is far[^?]*$/),
      ]);
      expect(detector.predict({ curves: waves(7, gain) }, { onWarning() {} })).toEqual(
        count(7).map(() => "novel"),
      );
    },
  );

  test("is named by a forecast", async () => {
    const series = (gain: number) => ({ curves: [count(200).map((k) => gain * (20 + Math.sin(k / 3)))] });
    const model = await train(series(1), { ...LINEAR, window: 12, horizon: 2 });
    const onWarning = vi.fn();
    for (const gain of [1, 10]) model.forecast(series(gain), { onWarning });
    expect(onWarning.mock.calls).toEqual([[expect.stringMatching(/^"curve" is far/)]]);
  });

  test.each([
    ["a rising", (k) => 315 + k / 8 + Math.sin(k / 2), 500],
    ["a falling", (k) => 110 - k / 8 + Math.sin(k / 2), 500],
    ["a growing", (k) => Math.exp(k / 200) * (10 + Math.sin(k / 2)), 300],
  ])("is not %s series that follows its trend, unless in other units", async (_, valueAt, from) => {
    const series = (start, end, convert = (value) => value) => ({
      curves: [count(end - start).map((k) => convert(valueAt(start + k)))],
    });
    const model = await train(series(0, 300), { ...LINEAR, window: 14, horizon: 2 });
    const onWarning = vi.fn();
    model.forecast(series(from, 800), { onWarning });
    expect(model.evaluate(series(from, 800), { onWarning }).warnings).toEqual([]);
    expect(onWarning).not.toHaveBeenCalled();
    for (const convert of [(x) => x * 10, (x) => x / 10, (x) => x * 2.54, (x) => x + 273])
      expect(warningsOf(model, series(250, 350, convert))).toEqual([expect.stringMatching(/same units/)]);
  });

  test("a misspelled option is refused", async () => {
    const model = loadModel(saved);
    const unknown = /Option "levle" is not known/;
    for (const method of ["predict", "predictInDetail", "forecast", "evaluate"])
      expect(() => model[method](later, { levle: 0.5 })).toThrow(unknown);
    const options = { levle: 0.5 } as never;
    expect(() => model.weightFunctions(options)).toThrow(unknown);
    await expect(modelReport(model, options)).rejects.toThrow(unknown);
    await expect(comparisonReport({} as never, options)).rejects.toThrow(unknown);
    await expect(minimizeReport({} as never, { trials: [], levle: 0.5 } as never)).rejects.toThrow(unknown);
  });
});

test("a schema keeps no category that a single case had", () => {
  const rows = count(20).map((i) => ({ who: i < 4 ? "common" : `patient ${i}` }));
  expect(savedSchema(toDataset({ rows })).columns[0].summary).toEqual({
    categories: ["common"],
    outside: 0.8,
  });
});
