import { describe, expect, test } from "vitest";
import { conform } from "../../src/io/conform.js";
import { toDataset } from "../../src/io/memory.js";
import { type Cell, count, numbered, plain, read, readings, savedSchema } from "./support.js";

const AXIS = count(8).map((k) => 850 + 2 * k);
const without = (rows: Cell[][], name: Cell) => rows.map((row) => row.filter((_, c) => rows[0][c] !== name));

/** A file read with the schema, and read without it and then conformed, must agree. */
async function bothWays(training: Cell[][], later: Cell[][], options = {}) {
  const schema = savedSchema(await read(training, options));
  const { channels, columns } = plain(await read(later, { schema }));
  expect(plain(conform(await read(later), schema))).toMatchObject({ channels, columns });
  return { channels, columns };
}

describe("a later file", () => {
  const mixed = [
    ["age", "ward", ...numbered("ecg_"), "outcome"],
    ...count(4).map((i) => [60 - i * i, ["1", "x", "y", "y"][i], ...readings(i), "ab"[i % 2]]),
  ];

  test("is matched by name, whatever the order, case and extra columns", async () => {
    const { channels, columns } = plain(await read(mixed));
    const later = mixed.map((row, r) =>
      [...row.toReversed(), r ? "z" : "remark"].map((cell) => (r ? cell : `${cell}`.toUpperCase())),
    );
    expect(await bothWays(mixed, without(later, "OUTCOME"))).toEqual({ channels, columns });
  });

  test("keeps each column's kind, even where its few rows suggest another role", async () => {
    expect((await bothWays(mixed, without(mixed.slice(0, 2), "outcome"))).columns).toEqual({
      age: [60],
      ward: ["1"],
    });
    const aged = without(mixed, "ward");
    expect((await bothWays(aged, without(aged, "outcome"))).columns).toEqual({ age: [60, 59, 56, 51] });
  });

  test("is told what it lacks", async () => {
    const schema = savedSchema(await read(mixed));
    await expect(read(without(mixed, "age"), { schema })).rejects.toThrow(/data.csv lacks "age"/);
    await expect(read(without(mixed, "ecg_3"), { schema })).rejects.toThrow(/lacks "ecg_3"/);
    await expect(
      read(
        [
          ["age", "ward"],
          [1, 2],
        ],
        { schema },
      ),
    ).rejects.toThrow(/lacks "ecg"/);
  });

  test("leaves out what training ignored", async () => {
    const spoilt = [
      [...numbered("ecg_", 9), "label"],
      [...readings(0), "bad", "a"],
      [...readings(1), 1, "b"],
    ];
    const schema = savedSchema(await read(spoilt, { ignore: "ecg_9" }));
    expect(plain(await read(spoilt, { schema })).channels.ecg[0].values).toEqual(readings(0));
  });

  test("has its target read as in training", async () => {
    const schema = savedSchema(await read("mass,grade\n1,1\n2,1\n3,2\n4,2\n", { target: "grade" }));
    expect((await read("grade,mass\n2,5\n", { schema })).target).toEqual({
      kind: "classes",
      name: "grade",
      values: ["2"],
    });
    expect((await read("mass,label\n5,x\n", { schema })).target).toBeUndefined();
  });

  test("in long form keeps a channel that happens not to change", async () => {
    const head = ["id", "time", "bili", "chol", "outcome"];
    const training = [head, [1, 0, 1, 5, "a"], [1, 9, 2, 6, "a"], [2, 0, 3, 7, "b"], [2, 5, 4, 8, "b"]];
    const { channels } = await bothWays(training, [head.slice(0, 4), [3, 1, 1.5, 7], [3, 4, 2.5, 7]]);
    expect(channels.chol).toEqual([{ t: [1, 4], values: [7, 7] }]);
    const lone = await read("time,chol,bili\n2,5,1\n", { schema: savedSchema(await read(training)) });
    expect(plain(lone).channels.bili).toEqual([{ t: [2], values: [1] }]);
  });

  test("without a header may have labels or not", async () => {
    const training = count(4).map((i) => [i % 2, ...readings(i)]);
    const expected = plain(await read(training)).channels;
    expect((await bothWays(training, training)).channels).toEqual(expected);
    expect((await bothWays(training, count(4).map(readings))).channels).toEqual(expected);
  });
});

describe("the axis", () => {
  const trained = async () =>
    savedSchema(
      await read([
        [...AXIS, "fat"],
        [...readings(0), 1.5],
      ]),
    );
  const on = (t: number[]) => ({ curves: [{ t, values: t.map(() => 1) }] });

  test("a bare array lies on the training grid if its length matches", async () => {
    const schema = await trained();
    const curves = [readings(1), { t: [851, 860], values: [1, 2] }];
    expect(plain(conform({ curves }, schema)).channels.curve.map(({ t }) => t)).toEqual([AXIS, [851, 860]]);
    expect(plain(conform(toDataset({ curves: [readings(1)] }), schema)).channels.curve[0].t).toEqual(AXIS);
    expect(() => conform({ curves: [[1, 2, 3]] }, schema)).toThrow(/3 values and no times.*grid of 8/);
  });

  test("another axis is refused with both ranges", async () => {
    const schema = await trained();
    expect(() => conform(on(AXIS.map((nm) => 1e7 / nm)), schema)).toThrow(/11574.1 to 11764.7.*850 to 864/);
    expect(() => conform(on(AXIS.map((nm) => nm + 12)), schema)).toThrow(/862 to 876/);
    const seconds = savedSchema(toDataset(on(count(8))));
    expect(() => conform(on(count(8).map((k) => k * 1000)), seconds)).toThrow(/same units/);
    expect(() => conform(on(count(8).map((k) => k / 1000)), seconds)).toThrow(/same units/);
  });

  test.each([[[857]], [[850, 852]], [count(30).map((k) => 849 + k / 2)]])(
    "the times %j are on it",
    async (t) => {
      expect(plain(conform(on(t), await trained())).channels.curve[0].t).toEqual(t);
    },
  );

  test("a model of bare arrays takes a similar length, but not another number of channels", () => {
    const schema = savedSchema(toDataset({ curves: [readings(0)] }));
    expect(conform({ curves: [count(10)] }, schema).channels[0].length).toEqual(Uint32Array.of(10));
    expect(() => conform({ curves: [[[1], [2]]] }, schema)).toThrow(/2 channels, but the model takes 1/);
  });
});

test("rows in memory are matched by name and kept to their kinds", () => {
  const schema = savedSchema(toDataset({ rows: [{ mass: 1, ward: "a" }] }));
  expect(plain(conform({ rows: [{ extra: {}, Ward: 7, mass: null }] }, schema)).columns).toEqual({
    mass: [Number.NaN],
    ward: ["7"],
  });
  expect(() => conform({ rows: [{ mass: 1 }] }, schema)).toThrow(/lacks "ward"/);
  expect(() => conform({ rows: [{ mass: "x", ward: "a" }] }, schema)).toThrow(
    /"mass" in rows\[0\] must be a number/,
  );
  expect(conform({ rows: [] }, schema).size).toBe(0);
});

describe("a model of spectra in rows", () => {
  const training = [[...AXIS, "fat"], ...count(4).map((i) => [...readings(i), i / 3])];
  const curveOf = (i: number) => ({ t: AXIS, values: readings(i) });
  const laterCurves = async (rows: Cell[][]) =>
    plain(await read(rows, { schema: savedSchema(await read(training)) })).channels.curve;

  test("takes a file with a numbered sample in each column", async () => {
    const rows = AXIS.map((nm, k) => [nm, ...count(9).map((i) => readings(i)[k])]);
    expect(await laterCurves([["wavelength", ...numbered("S", 9)], ...rows])).toEqual(count(9).map(curveOf));
  });

  test("takes one spectrum as an axis and readings, with no header", async () => {
    expect(await laterCurves(AXIS.map((nm, k) => [nm, readings(1)[k]]))).toEqual([curveOf(1)]);
  });
});

describe("a bare array among cases with times", () => {
  const timesOf = (curves) => {
    const dataset = toDataset({ curves });
    const { channels } = plain(dataset);
    expect(plain(conform({ curves }, savedSchema(dataset))).channels).toEqual(channels);
    expect(plain(conform({ curves: [curves[0]] }, savedSchema(dataset))).channels.curve[0]).toEqual(
      channels.curve[0],
    );
    return channels.curve[0].t;
  };

  test("takes their grid if it fits, in training and afterwards", () => {
    expect(timesOf([readings(0), { t: AXIS, values: readings(1) }])).toEqual(AXIS);
  });

  test("otherwise lies at 0, 1, 2…, if their times are near those", () => {
    expect(timesOf([[0.1, 0.4, 0.2], { t: [0, 2.5], values: [[1, 3]] }])).toEqual([0, 1, 2]);
    expect(() => timesOf([[0.1, 0.4, 0.2], { t: AXIS, values: readings(1) }])).toThrow(
      /curves\[0\] has no times/,
    );
  });
});
