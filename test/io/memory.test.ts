import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { requireTarget } from "../../src/data/targets.js";
import { train } from "../../src/index.js";
import { conform } from "../../src/io/conform.js";
import { type Cases, toDataset } from "../../src/io/memory.js";
import { count, npy, numbered, plain, read, readings, savedSchema } from "./support.js";

test("a curve is an array, an array for each channel, or values with times", () => {
  const curves = [
    [[1, 2], Float32Array.of(3, 4)],
    {
      t: [2.5, 0],
      values: [
        [1, 3],
        [null, 7],
      ],
    },
  ];
  expect(plain(toDataset({ curves })).channels).toEqual({
    channel1: [
      { t: [0, 2.5], values: [1, 2] },
      { t: [0, 2.5], values: [3, 1] },
    ],
    channel2: [
      { t: [0, 2.5], values: [3, 4] },
      { t: [0], values: [7] },
    ],
  });
});

test("channels may be named, and dates count from the case's start", () => {
  const t = [new Date(5000), new Date(6500)];
  const curves = [
    { t, values: { hip: [1, 2], knee: [3, 4] } },
    { t, values: { knee: [7, 8], hip: [5, 6] } },
  ];
  expect(plain(toDataset({ curves })).channels.hip[1]).toEqual({ t: [0, 1.5], values: [5, 6] });
});

test("rows hold numbers, categories and gaps", () => {
  const rows = [
    { id: 4, mass: 3.7, island: "A", tagged: true },
    { id: 9, mass: "4.5", island: null },
  ];
  expect(plain(toDataset({ rows }))).toMatchObject({
    columns: { id: [4, 9], mass: [3.7, 4.5], island: ["A", null], tagged: ["true", null] },
    ids: undefined,
  });
});

test("every position of an array is an input, in memory and in a file", async () => {
  const cases = { rows: count(8).map((i) => [i, ...readings(i)]), targets: [..."aaaabbbb"] };
  expect(toDataset(cases).columns).toHaveLength(9);
  expect(plain(await read(JSON.stringify(cases), { name: "a.json" }))).toEqual(plain(toDataset(cases)));
});

test.each([
  [[1, 2, 2, 1], { kind: "classes", values: [1, 2, 2, 1] }],
  [["1", "2", "3", null], { kind: "classes", values: ["1", "2", "3", null] }],
  [[true, false, true, Number.NaN], { kind: "classes", values: [true, false, true, null] }],
  [[1, 2, 3, 3], { kind: "numbers", values: Float64Array.of(1, 2, 3, 3) }],
  [count(4).map((i) => [i, -1]), { kind: "numbers", values: Float64Array.of(0, -1, 1, -1, 2, -1, 3, -1) }],
  [count(4).map((i) => ({ fat: i, protein: 1 })), { kind: "numbers", names: ["fat", "protein"] }],
  [count(4).map(readings), { kind: "numbers", names: numbered("target ") }],
  [count(4).map((i) => ({ values: readings(i) })), { kind: "curve" }],
])("the targets %j", (targets, expected) => {
  expect(toDataset({ curves: count(4).map(readings), targets }).target).toMatchObject(expected);
});

test("the task can be overridden, in memory and after reading", async () => {
  const curves = [[1], [2]];
  expect(toDataset({ curves, targets: [3, 4] }, "classify").target).toMatchObject({ values: [3, 4] });
  expect(toDataset({ curves, targets: [3, 3] }, "regress").target).toMatchObject({
    values: Float64Array.of(3, 3),
  });
  expect(toDataset(await read("mass,target\n1,3\n2,4\n"), "classify").target).toMatchObject({
    values: ["3", "4"],
  });
  expect(() => toDataset({ curves, targets: ["a", "b"] }, "regress")).toThrow(/must hold numbers.*"a"/);
});

test.each([
  [null, /must be a dataset, or an object/],
  [{ curves: [[1]], labels: [1] }, /has the field "labels"/],
  [{ curves: [[1], [2]], targets: [1] }, /"curves" has 2 cases but "targets" has 1/],
  [{ curves: [1, 2] }, /curves\[0\] must be an array of numbers/],
  [{ curves: [[1, "2"]] }, /curves\[0\]\[1\] must be a finite number.*"2"/],
  [{ curves: [[1, 1 / 0]] }, /curves\[0\]\[1\] must be a finite number/],
  [{ curves: [{ t: [0], values: [1, 2] }] }, /curves\[0\] has 1 time but 2 values/],
  [{ curves: [{ times: [0], values: [1] }] }, /has the field "times"/],
  [{ curves: [{ t: [1, 1], values: [1, 2] }] }, /curves\[0\] has two readings at time 1/],
  [{ curves: [[1], [[1], [2]]] }, /curves\[1\] has 2 channels, but curves\[0\] has 1/],
  [{ rows: [{ mass: 1 }, { mass: "heavy" }] }, /"mass" in rows\[1\] must be a number/],
  [{ rows: [[1, 2], [3]] }, /rows\[1\] has 1 value, but 2 are expected/],
  [{ rows: [[1], [2]], targets: [count(9), count(8)] }, /targets\[1\] has 8 values.*curve as \{ values \}/],
  [{ rows: [{ a: 1 }], targets: [1 / 0] }, /targets\[0\] must be a label/],
])("%j is refused with its cause", (cases, message) => {
  expect(() => toDataset(cases as Cases)).toThrow(message);
});

test("past a limit, the refusal names it", () => {
  expect(() => toDataset({ curves: [count(2001).map(() => [1])] })).toThrow(/limit of 2,000 channels/);
  expect(() => toDataset({ curves: [new Float32Array(1_000_001)] })).toThrow(/limit of 1,000,000 readings/);
  const named = toDataset({ curves: count(1001).map(() => [1]), targets: count(1001).map(String) });
  expect(() => requireTarget(named)).toThrow(/limit of 1,000 classes/);
});

test("measurements left as strings are a quantity, and repeated ones are classes", () => {
  const kindOf = (targets, task?) =>
    toDataset({ curves: targets.map(() => [1]), targets }, task).target?.kind;
  expect(kindOf(["0.5", "1.25", "3"])).toBe("numbers");
  expect(kindOf(["0.5", "1.25", "3"], "classify")).toBe("classes");
  expect(kindOf(["0.5", "1.5", "0.5", "1.5"])).toBe("classes");
});

test("no field of a row is dropped or merged, whatever its name and values", () => {
  const name = fc.constantFrom("case", "sample", "id", "name", "x", "index", "target", "time", "patient_id");
  const cell = fc.constantFrom(
    (i) => i,
    (i) => i % 3,
    (i) => `s${i}`,
    (i) => i / 7,
  );
  fc.assert(
    fc.property(fc.dictionary(name, cell), (fields) => {
      const all = [...Object.entries(fields), ...numbered("s", 9).map((key) => [key, Math.sqrt] as const)];
      const rows = count(12).map((i) => Object.fromEntries(all.map(([key, cellOf]) => [key, cellOf(i)])));
      const dataset = toDataset({ rows, targets: [..."aaaaaabbbbbb"] });
      expect(plain(dataset)).toMatchObject({ channels: {}, ids: undefined });
      expect(plain(dataset).columns).toEqual(
        Object.fromEntries(all.map(([key, cellOf]) => [key, count(12).map(cellOf)])),
      );
    }),
    { seed: 1 },
  );
});

test("an input named target or id is never confused with the targets or the ids", () => {
  const cases = { rows: count(4).map((i) => ({ target: i / 3, id: i / 5 })), targets: [0.5, 1, 2, 4] };
  const schema = savedSchema(toDataset(cases));
  expect(plain(conform(cases, schema))).toEqual(plain(toDataset(cases)));
  const without = { ...cases, rows: count(4).map(() => ({})), ids: count(4) };
  expect(() => conform(without, schema)).toThrow(/lacks "target", "id"/);
});

describe("eight targets of very different sizes", () => {
  const rows = count(60).map((i) => ({ u: Math.sin(i), v: Math.cos(3 * i) }));
  const targets = rows.map(({ u, v }) => count(8).map((k) => (k === 3 ? 1e-4 * v : 1e4 * (k + 1) * u)));
  const options = { model: "feedforward", hidden: [], seed: 1, threads: 1 } as const;

  test("each keep their own scale and score", async () => {
    const { metrics, warnings } = (await train({ rows, targets }, options)).evaluate({ rows, targets });
    expect(metrics.targets.map(({ r2 }) => r2 > 0.99)).toEqual(count(8).map(() => true));
    expect(warnings).toEqual([]);
  });

  test("are numbers in a file too", async () => {
    const lines = rows.map(({ u, v }, i) => [u, v, ...targets[i]]);
    for (const names of [[..."abcdefgh"], numbered("y")]) {
      const { target } = await read([["u", "v", ...names], ...lines], { target: names.join() });
      expect(target).toMatchObject({ kind: "numbers", names });
    }
    const content = npy("<f8", [60, 8], Float64Array.from(targets.flat()));
    const inputs = [["u", "v"], ...rows.map(Object.values)];
    expect((await read(inputs, { targets: { name: "y.npy", content } })).target.kind).toBe("numbers");
    const json = JSON.stringify({ rows, targets });
    const saved = await read(json, { name: "a.json" });
    expect(saved.target).toEqual(toDataset(JSON.parse(json)).target);
    expect((await read(json, { name: "a.json", schema: savedSchema(saved) })).target).toEqual(saved.target);
  });

  test("do not hide one that is badly predicted", async () => {
    const noisy = targets.map((row, i) => row.with(3, Math.sin(i * i)));
    const model = await train({ rows, targets: noisy }, options);
    const { metrics, warnings } = model.evaluate({ rows, targets: noisy }, { onWarning() {} });
    expect(metrics.r2).toBeGreaterThan(0.85);
    expect(warnings).toEqual([expect.stringMatching(/mean over 8 targets.*"target 4" \(-?0\.\d+\)/)]);
  });
});
