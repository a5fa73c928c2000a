import { describe, expect, test } from "vitest";
import { requireTarget } from "../../src/data/targets.js";
import { count, csv, numbered, plain, read, readings, readPlain } from "./support.js";

const AXIS = count(8).map((k) => 850 + 2 * k);
const label = (i: number) => (i < 4 ? "sound" : "worn");

describe("curves in rows", () => {
  const spectra = [[...AXIS, "fat"], ...count(3).map((i) => [...readings(i), 10.5 + i])];

  test("a header of numbers is the axis, and the only other column is the target", async () => {
    expect(await readPlain(spectra)).toMatchObject({
      channels: { curve: count(3).map((i) => ({ t: AXIS, values: readings(i) })) },
      target: [10.5, 11.5, 12.5],
    });
  });

  test("a descending axis gives the same cases", async () => {
    expect(await readPlain(spectra.map((row) => row.toReversed()))).toEqual(await readPlain(spectra));
  });

  test.each([
    ["units", (time: number) => `${time} nm`, AXIS],
    ["R's prefix", (time: number) => `X${time}.5`, AXIS.map((time) => time + 0.5)],
    ["negative times", (time: number) => `eeg_${time - 856}`, AXIS.map((time) => time - 856)],
    ["exponents", (time: number) => time.toExponential(3), AXIS],
    ["dates", (time: number) => `2024-03-${time - 840}`, count(8).map((k) => 2 * k * 86_400)],
    ["times of day", (time: number) => `09:${time - 840}`, count(8).map((k) => 120 * k)],
  ])("an axis may be written with %s", async (_, name, t) => {
    const { channels } = await readPlain([[...AXIS.map(name), "fat"], ...spectra.slice(1)]);
    expect(Object.values(channels)).toEqual([count(3).map((i) => ({ t, values: readings(i) }))]);
  });

  test("an axis is told from data when the labels are text, or absent", async () => {
    const labelled = await read([[...AXIS, "variety"], ...count(6).map((i) => [...readings(i), label(i)])]);
    expect(plain(labelled).target).toEqual(count(6).map(label));
    expect((await readPlain([AXIS, readings(0)])).channels.curve).toEqual([{ t: AXIS, values: readings(0) }]);
  });

  test("an axis is told from curves that rise as evenly as it does", async () => {
    const ramps = count(6).map((i) => [...count(8).map((k) => k * (1 + (i % 2))), "ab"[i % 2]]);
    expect((await readPlain([[...count(8), "kind"], ...ramps])).target).toEqual([..."ababab"]);
    expect((await read(ramps)).size).toBe(6);
  });

  test("a sample with two targets is refused, but a subject may have several", async () => {
    const scans = (labels: string) => [
      ["id", ...AXIS, "label"],
      ...count(8).map((i) => [`s${i >> 1}`, ...readings(i), labels[i]]),
    ];
    await expect(read(scans("aabbabaa"))).rejects.toThrow(
      /id "s2" has two values.*line 6.*line 7.*`group: "id"`/,
    );
    expect((await read(scans("aabbabaa"), { group: "id" })).size).toBe(8);
    expect((await read(scans("abababab"))).size).toBe(8);
  });

  test("numbered columns are channels, of which one may be the target", async () => {
    const rows = count(3).map((i) => [i + 1, ...readings(i), ...readings(i + 3)]);
    const t = count(8).map((k) => k + 1);
    expect(
      await readPlain([["child", ...numbered("hip_"), ...numbered("knee_")], ...rows], {
        target: "knee",
        id: "child",
      }),
    ).toEqual({
      channels: { hip: count(3).map((i) => ({ t, values: readings(i) })) },
      columns: {},
      target: count(3).map((i) => ({ t, values: readings(i + 3) })),
      ids: ["1", "2", "3"],
    });
  });

  test("channels may be interleaved, or named above a repeated axis", async () => {
    const mixed = count(8).flatMap((k) => [`x${k}`, `y${k}`]);
    const interleaved = await readPlain([mixed, count(8).flatMap((k) => [readings(0)[k], readings(1)[k]])]);
    const groups = ["x", ...new Array(7).fill(""), "y", ...new Array(7).fill("")];
    const stacked = await readPlain([groups, [...count(8), ...count(8)], [...readings(0), ...readings(1)]]);
    expect(interleaved.channels.y).toEqual([{ t: count(8), values: readings(1) }]);
    expect(stacked.channels).toEqual(interleaved.channels);
  });

  test("plain columns and a curve are both inputs, and --ignore leaves either out", async () => {
    const rows = [
      ["age", "sex", ...numbered("ecg_"), "outcome"],
      ...count(8).map((i) => [40 + i, "mf"[i % 2], ...readings(i), label(i)]),
    ];
    const dataset = await readPlain(rows);
    expect([Object.keys(dataset.channels), Object.keys(dataset.columns)]).toEqual([["ecg"], ["age", "sex"]]);
    expect(await readPlain(rows, { ignore: "ecg,sex" })).toEqual({
      channels: {},
      columns: { age: count(8).map((i) => 40 + i) },
      target: count(8).map(label),
    });
  });

  test("two columns that could be the target are listed, and both can be predicted", async () => {
    const rows = [
      [...AXIS, "fat", "protein"],
      [...readings(0), 1.5, 7.5],
      [...readings(1), 2.5, 8.5],
    ];
    await expect(read(rows).then(requireTarget)).rejects.toThrow(/"target" must say.*"protein", "fat"/);
    expect((await readPlain(rows, { target: "fat" })).columns).toEqual({ protein: [7.5, 8.5] });
    expect((await read(rows, { target: "fat,protein" })).target).toEqual({
      kind: "numbers",
      names: ["fat", "protein"],
      values: Float64Array.of(1.5, 7.5, 2.5, 8.5),
    });
    await expect(read(rows, { target: "fatt" })).rejects.toThrow(/names "fatt".*"fat", "protein"/);
  });

  test("repeated scans of a sample share its id", async () => {
    const rows = count(28).map((i) => [`K${i >> 1}`, ...readings(i), i / 3]);
    const { ids, columns } = await readPlain([["code", ...AXIS, "fat"], ...rows]);
    expect([ids, columns]).toEqual([rows.map(([id]) => id), {}]);
  });
});

describe("no header", () => {
  test("the label is first, a trailing NaN is padding and an inner one a gap", async () => {
    expect(await readPlain("1\t0.5\tNaN\t2\tNaN\n-1\t3\t1\t4\t1.5\n", { name: "a.tsv" })).toMatchObject({
      channels: {
        curve: [
          { t: [0, 1, 2], values: [0.5, Number.NaN, 2] },
          { t: [0, 1, 2, 3], values: [3, 1, 4, 1.5] },
        ],
      },
      target: ["1", "-1"],
    });
  });

  test("columns may be lined up with spaces", async () => {
    const { channels, target } = await readPlain(
      "  1.0e+00  -5.0e-01   2.0e+00\n  2.0e+00   1.5e+00  -1.0e+00\n",
      { name: "a.txt" },
    );
    expect([channels.curve[1].values, target]).toEqual([
      [1.5, -1],
      ["1.0e+00", "2.0e+00"],
    ]);
  });

  test("a first curve that only rises is still a case", async () => {
    const rising = count(6).map((i) => [i % 2, ...count(9).map((k) => 2 + i + k * k)]);
    expect((await read(rising)).size).toBe(6);
  });

  test("more than twenty numbered labels are classes, and fractions a quantity", async () => {
    expect((await read(count(60).map((i) => [i % 30, ...readings(i)]))).target?.kind).toBe("classes");
    expect((await read(count(6).map((i) => [i + 0.5, ...readings(i)]))).target?.kind).toBe("numbers");
  });

  test("a label that is plainly last is found, and any other can be named by position", async () => {
    expect((await readPlain(count(8).map((i) => [...readings(i), i % 2]))).target).toEqual([..."01010101"]);
    const flowers = await readPlain("5.1,3.5,setosa\n6.2,2.9,virginica\n");
    expect([Object.keys(flowers.columns), flowers.target]).toEqual([
      ["column 1", "column 2"],
      ["setosa", "virginica"],
    ]);
    expect(
      (
        await readPlain(
          count(2).map((i) => [...readings(i), 7.5]),
          { target: "9" },
        )
      ).target,
    ).toEqual([7.5, 7.5]);
  });

  test("a slip in the first row does not make it a header", async () => {
    const rows = count(4).map((i) => [1, ...readings(i)]);
    await expect(read(csv(rows).replace("-0.875", "x"))).rejects.toThrow(
      /line 1, column 2: "x" is not a number/,
    );
  });
});

describe("tables", () => {
  test("numbers, categories and empty cells", async () => {
    expect(await readPlain("mass,island,class\n3.5,Dream,a\n,Biscoe,b\nNA,,\n")).toMatchObject({
      columns: { mass: [3.5, Number.NaN, Number.NaN], island: ["Dream", "Biscoe", null] },
      target: ["a", "b", null],
    });
  });

  test.each([
    ["a short run", numbered("s", 7)],
    ["an image", count(64).map((k) => `pixel_${k >> 3}_${k % 8}`)],
    ["a year and an age", ["year", "age"]],
  ])("%s stays plain columns", async (_, names) => {
    const dataset = await read([
      [...names, "class"],
      ...count(8).map((i) => [...names.map((_, c) => 2007 + ((i + c) % 3)), label(i)]),
    ]);
    expect([dataset.channels, dataset.columns.map(({ name }) => name)]).toEqual([[], names]);
  });

  test.each([
    ["id", (i: number) => `${i * 7}`],
    ["", (i: number) => `${i}`],
    ["n", (i: number) => `${101 + i + (i >> 2)}`],
    ["bird", (i: number) => `bird ${"abcdefgh"[i]}`],
    ["SampleID", (i: number) => `00${i}`],
  ])("the column %j is an id, never an input", async (name, idOf) => {
    const dataset = await readPlain([
      [name, "mass", "class"],
      ...count(8).map((i) => [idOf(i), readings(i)[1], label(i)]),
    ]);
    expect([dataset.ids, Object.keys(dataset.columns)]).toEqual([count(8).map(idOf), ["mass"]]);
  });

  test("a second id that repeats groups the cases, unless --group names another", async () => {
    const rows = [
      ["scan_id", "patient", "site", "mass", "class"],
      ...count(8).map((i) => [i, `p${i >> 1}`, "ab"[i % 2], i / 3, label(i)]),
    ];
    expect((await readPlain(rows)).groups).toEqual(count(8).map((i) => `p${i >> 1}`));
    const bySite = await readPlain(rows, { group: "site" });
    expect([bySite.groups, Object.keys(bySite.columns)]).toEqual([[..."abababab"], ["mass"]]);
  });

  test("columns that only look like ids stay inputs", async () => {
    const rows = count(40).map((i) => [(i * i) % 13, 1 + (i % 2), i + 1, label(i)]);
    const names = async (options = {}) =>
      Object.keys((await readPlain([["NO", "type_id", "k", "class"], ...rows], options)).columns);
    expect(await names()).toEqual(["NO", "type_id"]);
    expect(await names({ numeric: "k" })).toEqual(["NO", "type_id", "k"]);
    expect((await readPlain([["x", "y"], ...count(8).map((i) => [i, i / 3])])).columns).toEqual({
      x: count(8),
    });
  });

  test.each([
    [[1, 2, 2, 1], "classes"],
    [[1, 2, 2, 3], "numbers"],
    [[1.5, 1.5, 2, 2], "numbers"],
    [count(42).map((i) => i % 21), "numbers"],
    [count(40).map((i) => i % 20), "classes"],
    [["01", "02", "03"], "classes"],
  ])("the target %j is %s", async (values, kind) => {
    expect((await read([["mass", "target"], ...values.map((value) => [0.5, value])])).target?.kind).toBe(
      kind,
    );
  });

  test("--task overrides the guess", async () => {
    const text = "mass,target\n1,1.50\n2,2\n";
    expect((await readPlain(text, { task: "classify" })).target).toEqual(["1.50", "2"]);
    expect((await read("mass,target\n1,1\n2,1\n", { task: "regress" })).target?.kind).toBe("numbers");
  });

  test("labels come back as written", async () => {
    const labels = ["01", "1", "Ünï", "__proto__", "=1+1", "-1", "None", "a", "A"];
    expect((await readPlain([["mass", "label"], ...labels.map((one) => [0.5, one])])).target).toEqual(labels);
  });

  test("a label mistyped once is refused, unless the user vouches for it", async () => {
    const text = "mass,label\n1.5,died\n2,died\n3,Died\n4,lived\n";
    await expect(read(text)).rejects.toThrow(/line 4, column 2 \("label"\): "Died" is "died" elsewhere/);
    expect((await readPlain(text, { task: "classify" })).target).toContain("Died");
  });

  test.each([
    ["a,b,class\n1,2,x\n3,4\n", /data.csv, line 3: the row has 2 cells.*column 3 \("class"\)/],
    ["a,b,class\n1,2,x\n3,4,5,y\n", /line 3: the row has 4 cells/],
    ["a,b,class\n\n1,2,x\n\n3,four,y\n5,6,x\n", /data.csv, line 5, column 2 \("b"\): "four" is not a number/],
    ['a,class\n1,"x\ny"\nfour,z\n2,x\n', /line 4, column 1 \("a"\): "four"/],
    ["a,target\n1,2.5\n2,3.5\n3,4;5\n", /line 4, column 2 \("target"\).*`task: "classify"`/],
    ['a,class\n1,"x\n2,y\n', /line 2: a quoted cell does not end/],
    ["a,a,class\n1,2,x\n", /columns 1 and 2 are both named "a"/],
    [
      csv([["mass", "class"], ...count(8).map((i) => [`${i}.5 kg`, label(i)])]),
      /line 2, column 1 \("mass"\): "0.5 kg"/,
    ],
    ["a,b\n", /has no rows of data/],
    ["", /is empty/],
  ])("%j is refused with its cause", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });

  test("--categorical takes a column of numbers and words as categories", async () => {
    const { columns } = await readPlain("doors,class\n2,a\n04,b\nmore,a\n", { categorical: "doors" });
    expect(columns.doors).toEqual(["2", "04", "more"]);
  });
});

test("a column of labels that is numbered along with the readings is the target", async () => {
  const rows = [numbered("V", 9), ...count(4).map((i) => [...readings(i), "ab"[i % 2]])];
  const { channels, target } = await readPlain(rows);
  expect(channels.V[3].values).toEqual(readings(3));
  expect(target).toEqual([..."abab"]);
});

test.each([
  ["x", ["x", "z"]],
  ["load", ["load", "z"]],
  ["X", ["z"]],
  ["Code", ["z"]],
])("beside a count named %s, the inputs are %j", async (name, inputs) => {
  const rows = [[name, "z", "y"], ...count(8).map((i) => [i + 1, i % 3, i / 7])];
  expect(Object.keys((await readPlain(rows)).columns)).toEqual(inputs);
});

test.each([
  '{"mass":{"7":1.5,"2":2.5},"target":{"7":0.5,"2":0.25}}',
  '{"columns":["mass","target"],"index":[7,2],"data":[[1.5,0.5],[2.5,0.25]]}',
])("the row keys of pandas' JSON are the ids (%#)", async (json) => {
  expect(await readPlain(json, { name: "data.json" })).toMatchObject({
    ids: ["7", "2"],
    columns: { mass: [1.5, 2.5] },
  });
});

test("without a header, classes after whole-number readings are the label", async () => {
  const rows = count(12).map((i) => [...readings(i).map((value) => 8 * value + 100 * i), i % 2]);
  expect((await readPlain(rows)).target).toEqual(count(12).map((i) => `${i % 2}`));
});

test("a count of the rows is no case among curves in columns", async () => {
  const rows = count(8).map((k) => [k, 400 + k, readings(0)[k], readings(1)[k]]);
  expect((await readPlain([["index", "wavelength", "a", "b"], ...rows])).ids).toEqual(["a", "b"]);
});
