import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { schemaOf } from "../../src/data/schema.js";
import { conform } from "../../src/io/conform.js";
import { toDataset } from "../../src/io/memory.js";
import { recordingOf } from "../../src/io/recordings.js";
import { asOneRow } from "../../src/model/one-row.js";
import { count, csv, numbered, plain, read, readings, readPlain, savedSchema, workbook } from "./support.js";

const level = (i) => 20 + ((i * 7) % 30) / 4;
/** Thirty rows, in which `x` and `y` replace the cells of some. */
const table = (x = {}, y = {}) => [
  ["x", "z", "y"],
  ...count(30).map((i) => [x[i] ?? level(i), (i % 7) / 2, y[i] ?? level(i) / 2]),
];

describe("spellings", () => {
  test.each([
    "inf",
    "-Inf",
    "Infinity",
    "1.#INF",
    "#DIV/0!",
    "#N/A",
    "#VALUE!",
    "#NAME?",
    "#WERT!",
    "Err:502",
  ])("%s is a gap, and is counted", async (cell) => {
    const dataset = await read(table({ 0: cell, 9: cell }, { 4: cell }));
    expect(plain(dataset)).toEqual(await readPlain(table({ 0: "", 9: "" }, { 4: "" })));
    expect(dataset.source.notes).toEqual([`Read as missing: "${cell}" in 3 cells.`]);
  });

  test("among categories inf is one, and a formula's error is not", async () => {
    const { columns } = await readPlain("side,y\nsup,1.5\ninf,2.5\n#REF!,3.5\nsup,4.5\n", { target: "y" });
    expect(columns.side).toEqual(["sup", "inf", null, "sup"]);
  });

  test("a word among numbers is refused, naming the option that makes it a gap", async () => {
    await expect(read(table({ 3: "unavailable" }))).rejects.toThrow(
      /"unavailable" is not a number.*`missing: "unavailable"`/,
    );
    const named = await readPlain(table({ 3: "Unavailable", 5: "21.0" }), { missing: "21,unavailable" });
    expect(named.columns.x).toEqual(
      count(30).map((i) => (i === 3 || i === 5 || level(i) === 21 ? NaN : level(i))),
    );
  });

  test("a named number leaves ids and times alone", async () => {
    const rows = [
      ["id", "time", "v", "class"],
      ...count(8).map((k) => [k >> 2, k % 4, k === 1 ? 0 : k + 1, "ab"[k >> 2]]),
    ];
    const { channels, ids } = await readPlain(rows, { missing: 0 });
    expect(ids).toEqual(["0", "1"]);
    expect(channels.v[0]).toEqual({ t: [0, 1, 2, 3], values: [1, NaN, 3, 4] });
  });

  test("a model reads the named spellings in later files and rows", async () => {
    const schema = savedSchema(await read(table(), { missing: [-1, "off"] }));
    expect((await readPlain("x,z\noff,-1\n", { schema })).columns).toEqual({ x: [NaN], z: [NaN] });
    expect(plain(conform({ rows: [{ x: "off", z: -1 }] }, schema)).columns).toEqual({ x: [NaN], z: [NaN] });
    expect(asOneRow({ rows: [{ x: 20, z: -1 }] }, schema)).toBeUndefined();
  });
});

describe("fill values", () => {
  test("a conventional code reads as an empty cell does, wherever it is", async () => {
    const code = fc.constantFrom(-999, -9999, -999.9, -999.25, 999, 9999.9, -32768, 65535, 9.96921e36);
    const rows = fc.uniqueArray(fc.nat(29), { minLength: 1, maxLength: 20 });
    const fill = (at, value) => Object.fromEntries(at.map((i) => [i, value]));
    await fc.assert(
      fc.asyncProperty(code, code, rows, rows, async (a, b, xs, ys) => {
        const filled = await readPlain(table(fill(xs, a), fill(ys, b)));
        expect(filled).toEqual(await readPlain(table(fill(xs, ""), fill(ys, ""))));
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test("they are gaps in curves, in classes and at the end of a series", async () => {
    const curves = (cell) => [
      [...numbered("v"), "class"],
      ...count(9).map((i) => [...readings(i).with(i % 8, i < 8 ? cell : 0), i === 2 ? cell : i % 2]),
    ];
    expect(await readPlain(curves(-999))).toEqual(await readPlain(curves("")));
    const series = (cell) => [["time", "y"], ...count(40).map((i) => [i, i > 36 ? cell : level(i)])];
    const cut = { target: "y", window: 5, horizon: 2 };
    expect(await readPlain(series(-999), cut)).toEqual(await readPlain(series(""), cut));
  });

  test.each([
    ["zeros", (i) => (i % 3 ? 1000 + i : 0)],
    ["a cap", (i) => (i % 3 ? i * 1400 : 99999)],
    ["a price", (i) => [19, 49, 199, 999][i % 4]],
    ["a flag", (i) => (i % 3 ? 0 : 999)],
    ["minus one beside days", (i) => (i % 3 ? i * 9 : -1)],
    ["a pressure", (i) => (i % 9 ? 1012 + i / 30 : 999)],
    ["a loss", (i) => (i % 9 ? (i - 15) * 90 : -999)],
  ])("%s stays", async (_, value) => {
    const values = count(30).map(value);
    const dataset = await read(table(values));
    expect(plain(dataset).columns.x).toEqual(values);
    const later = await readPlain(table(values), { schema: savedSchema(dataset) });
    expect(later.columns.x).toEqual(values);
  });

  test("another repeated value far outside is a gap in an input, and is asked about in a target", async () => {
    const codes = { 1: -200, 8: -200, 9: -200 };
    const dataset = await read(table(codes));
    expect(plain(dataset).columns.x[8]).toBeNaN();
    expect(dataset.source.notes[0]).toMatch(/-200 in "x" \(3 times\)/);
    expect((await readPlain("x,z\n-200,1\n", { schema: savedSchema(dataset) })).columns.x).toEqual([NaN]);
    await expect(read(table({}, codes))).rejects.toThrow(/"missing" must name -200/);
    expect((await readPlain(table({}, codes), { missing: -200 })).target[8]).toBeNaN();
  });

  test("missing: false keeps every number, also later", async () => {
    const dataset = await read(table({ 1: -999 }), { missing: false });
    expect(plain(dataset).columns.x[1]).toBe(-999);
    expect((await readPlain("x,z\n-999,1\n", { schema: savedSchema(dataset) })).columns.x).toEqual([-999]);
  });

  test("a code that training never had is a gap in a single later case, except to a detector", async () => {
    const schema = savedSchema(await read(table()));
    const cases = { rows: [{ x: -9999, z: 1 }] };
    expect((await readPlain("x,z\n-9999,1\n", { schema })).columns.x).toEqual([NaN]);
    expect(asOneRow(cases, schema)).toBeUndefined();
    expect(plain(conform(cases, schema)).columns.x).toEqual([NaN]);
    const detector = savedSchema(await read(table(), { target: false, ignore: "y" }));
    expect(plain(conform(cases, detector)).columns.x).toEqual([-9999]);
  });

  test("cases in memory lose them too, and the caller's arrays are untouched", () => {
    const targets = Float64Array.from(count(30), (i) => (i === 4 ? -999 : level(i)));
    const curves = count(30).map((i) => Float64Array.from(readings(i).with(2, i === 1 ? -999 : 0)));
    const { target, channels } = plain(toDataset({ curves, targets }));
    expect([target[4], Object.values(channels)[0][1].values[2]]).toEqual([NaN, NaN]);
    expect([targets[4], curves[1][2]]).toEqual([-999, -999]);
  });
});

describe("a model remembers how its file was read", () => {
  const text = "angle (°),y\n1.5,2.5\n3.5,4.25\n";
  const expected = { "angle (°)": [1.5, 3.5] };

  test("its encoding, unless the later file is UTF-8", async () => {
    const latin = Buffer.from(text, "latin1");
    const schema = savedSchema(await read(latin, { encoding: "windows-1252" }));
    for (const later of [latin, Buffer.from(text), Buffer.from(`\ufeff${text}`, "utf16le")])
      expect((await readPlain(later, { schema })).columns).toEqual(expected);
  });

  test("its header, wherever the later file has it", async () => {
    const title = "7,8\n";
    const schema = savedSchema(await read(title + text, { header: 2 }));
    for (const titles of [0, 1, 4])
      expect((await readPlain(title.repeat(titles) + text, { schema })).columns).toEqual(expected);
  });

  test("that it had no header", async () => {
    const rows = "red,big,yes\nblue,small,no\nred,small,no\n";
    const schema = savedSchema(await read(rows, { header: 0, target: "3" }));
    expect((await read(rows, { schema })).size).toBe(3);
  });

  test("its separator and decimal mark, unless the later file has others", async () => {
    const saved = "x~y\n1.500~2\n2.250~7\n";
    const schema = savedSchema(await read(saved, { delimiter: "~", decimal: "," }));
    for (const later of [saved, "x,y\n1500,2\n2250,7\n", "x;y\n1500,0;2\n2250,0;7\n"])
      expect((await readPlain(later, { schema })).columns.x).toEqual([1500, 2250]);
    expect((await readPlain("x,y\n1.500,2\n", { schema })).columns.x).toEqual([1.5]);
  });

  test("its sheet, if the later workbook has it", async () => {
    const small = table().slice(0, 4);
    const both = await workbook({ large: table(), small });
    const schema = savedSchema(await read(both, { name: "a.xlsx", sheet: "small" }));
    expect((await read(both, { name: "a.xlsx", schema })).size).toBe(3);
    expect((await read(await workbook({ other: table() }), { name: "a.xlsx", schema })).size).toBe(30);
    expect((await read(table(), { schema })).size).toBe(30);
  });
});

test("reading reports its progress, and stops when asked", async () => {
  const large = csv([["x", "y"], ...count(60_000).map((i) => [i / 8, i / 4])]);
  const fractions = [];
  await read(large, { onProgress: ({ fraction }) => fractions.push(fraction) });
  expect(fractions.length).toBeGreaterThan(4);
  expect(fractions).toEqual([...new Set([0, ...fractions, 1])].sort((a, b) => a - b));
  const stop = new AbortController();
  const onProgress = ({ fraction }) => fraction > 0 && stop.abort(new Error("enough"));
  await expect(read(large, { signal: stop.signal, onProgress })).rejects.toThrow("enough");
});

test.each([1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10])(
  "a round amount such as %d is a reading",
  async (amount) => {
    const { columns, target } = await readPlain(table({ 3: amount }, { 4: -amount }));
    expect([columns.x[3], target[4]]).toEqual([amount, -amount]);
  },
);

test("a later 99 is a reading, as a lone one is in training", () => {
  const schema = schemaOf(
    toDataset({ rows: count(30).map((i) => ({ rain: i / 3 })), targets: count(30).map(level) }),
  );
  const later = conform({ rows: [99, 99.9, -99, 9999].map((rain) => ({ rain })) }, schema);
  expect(plain(later).columns.rain).toEqual([99, 99.9, Number.NaN, Number.NaN]);
});

test("in memory, a fill value among the targets of each reading is a gap", () => {
  const values = count(30).map(level);
  const { targets } = recordingOf({ curves: [values], targets: [values.with(7, -999)] });
  expect(Array.from(targets[0].values)).toEqual(values.with(7, Number.NaN));
});
