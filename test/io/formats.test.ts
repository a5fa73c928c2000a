import { describe, expect, test } from "vitest";
import { cellsOf } from "./format-support.js";
import { count, npy, plain, read, readings, readPlain } from "./support.js";

const GAP = Number.NaN;

describe(".ts", () => {
  const ts = (text: string) => read(text, { name: "a.ts" });

  test("tags in any case, comments, gaps, unequal lengths and labels that keep their case", async () => {
    const dataset = await ts(
      "# a\n% b\n@PROBLEMNAME x\n@classlabel TRUE Up up\n@Data\n1,?,3:4,5:Up\n# c\n6:7,8:up\n",
    );
    expect(plain(dataset)).toMatchObject({
      channels: {
        channel1: [
          { t: [0, 1, 2], values: [1, GAP, 3] },
          { t: [0], values: [6] },
        ],
        channel2: [
          { t: [0, 1], values: [4, 5] },
          { t: [0, 1], values: [7, 8] },
        ],
      },
      target: ["Up", "up"],
    });
  });

  test("an unknown tag is named, and a listed label is never missing", async () => {
    const dataset = await ts("@wobble true\n@dimension 1\n@classLabel true EU NA\n@data\n1,2:NA\n3,4:EU\n");
    expect(dataset.source?.notes).toEqual(['Skipped line 1: "@wobble" is not a tag of the .ts format.']);
    expect(plain(dataset).target).toEqual(["NA", "EU"]);
  });

  test("infinite readings are gaps, and are counted", async () => {
    const dataset = await ts("@data\n1,-inf,3\n(0,Infinity),(1,2)\n");
    expect(plain(dataset).channels.curve.map(({ values }) => values)).toEqual([
      [1, GAP, 3],
      [GAP, 2],
    ]);
    expect(dataset.source?.notes).toEqual(["Read 2 infinite readings as missing."]);
  });

  test("@targetLabel makes whole numbers a quantity, and no label tag leaves none", async () => {
    expect((await ts("@targetLabel true\n@data\n1,2:3\n4,5:3\n")).target).toMatchObject({ kind: "numbers" });
    const unlabelled = await ts("@classLabel false\n@data\n1,2:3,4\n");
    expect([unlabelled.target, unlabelled.channels.length]).toEqual([undefined, 2]);
  });

  test("times may be numbers, or dates that hold colons", async () => {
    const head = "@timeStamps true\n@classLabel true a\n@data\n";
    expect(plain(await ts(`${head}(5,1),(2.5,?),(0,3):a\n`)).channels.curve).toEqual([
      { t: [0, 2.5, 5], values: [3, GAP, 1] },
    ]);
    const dated = await ts(
      `${head}(2007-01-01 00:00:00,1),(2007-01-01 00:01:30,2):(2007-01-01 00:01:00,5):a\n`,
    );
    expect(plain(dated).channels).toEqual({
      channel1: [{ t: [0, 90], values: [1, 2] }],
      channel2: [{ t: [60], values: [5] }],
    });
  });

  test.each([
    ["1,2:a\n1,x:a", /a.ts, line 4, channel 1, value 2: "x" is not a number/],
    ["1,2:a\n1,2:3,4:a", /line 4: the case has 2 channels, not 1/],
    ["1,2:a\n1,2", /line 4: the case has no label/],
    ["1,2:3:a\n1,2:3:4", /line 4: the label "4" is not listed/],
    ["(1,2),(1,3):a", /line 3 has two readings at time 1/],
  ])("%j is refused with its line", async (data, message) => {
    await expect(ts(`@classLabel true a\n@data\n${data}\n`)).rejects.toThrow(message);
  });
});

describe(".arff", () => {
  const arff = (text: string) => readPlain(`% c\n@RELATION r\n${text}`, { name: "a.arff" });
  const HEAD = "@attribute mass REAL\n@attribute 'the isle' {1,'b, c'}\n@attribute kind {0,1}\n@data\n";

  test("dense and sparse rows, quotes, gaps and weights", async () => {
    const expected = {
      columns: { mass: [1.5, GAP, 0], "the isle": ["1", "b, c", "1"] },
      target: ["0", "1", "1"],
    };
    expect(await arff(`${HEAD}1.5,1,0 % note\n?, 'b, c', 1, {2}\n0 1 1\n`)).toMatchObject(expected);
    expect(await arff(`${HEAD}{0 1.5}\n{0 ?, 1 'b, c', 2 1}\n{2 1}\n`)).toMatchObject(expected);
  });

  test("only % starts a comment, any spaces part values, and a declared value is never missing", async () => {
    const head = "@attribute line {#1,'b, c'} % {x}\n@attribute class {NA,null} {0.5}\n@data\n";
    expect(await cellsOf("a.arff", `${head}#1,NA\n'b, c'\tnull\n#1\t? % seen, twice\n{} % none\n`)).toEqual({
      line: ["#1", "b, c", "#1", "#1"],
      class: ["NA", "null", null, "NA"],
    });
  });

  test("weights that differ are named as unused", async () => {
    const notesOf = async (rows: string) =>
      (await read(HEAD + rows, { name: "a.arff" })).source?.notes.join();
    expect(await notesOf("1,1,0,{100}\n2,1,1\n")).toMatch(/weights in braces are not used/);
    expect(await notesOf("{0 1},{3}\n2,1,1 {1}\n")).toMatch(/weights in braces are not used/);
    expect(await notesOf("1,1,0,{1}\n2,1,1\n")).not.toMatch(/weights/);
  });

  test.each([
    ["MM.dd.yyyy", "03.02.2024", "2024-03-02"],
    ["yyyyMMddHHmm", "202403310230", "2024-03-31T02:30:00"],
    ["d MMM yy h:mm:ss.SSS a", "1 Feb 99 1:02:03.004 PM", "1999-02-01T13:02:03.004"],
    ["yyyy-MM-dd'T'HH:mm:ssZ", "2024-01-01T01:00:00+0100", "2024-01-01T00:00:00Z"],
    ["yyyy-DDD", "2024-061", "2024-03-01"],
  ])("dates follow their declared format, %s", async (pattern, cell, iso) => {
    const head = `@attribute d date "${pattern}"\n@data\n`;
    expect(await cellsOf("a.arff", `${head}"${cell}"\n?\n`)).toEqual({ d: [iso, null] });
    await expect(cellsOf("a.arff", `${head}soon\n`)).rejects.toThrow(/line 3: "soon" does not fit/);
  });

  test("in Weka's own layout, each inner attribute is a channel", async () => {
    const bag = (...names: string[]) =>
      `@attribute b relational\n${names.map((name) => `@attribute ${name} real\n`).join("")}@end b\n@attribute c {a}\n@data\n"0,7\\n2,8\\n5,9",a\n`;
    expect((await arff(bag("hip", "knee"))).channels).toEqual({
      hip: [{ t: [0, 1, 2], values: [0, 2, 5] }],
      knee: [{ t: [0, 1, 2], values: [7, 8, 9] }],
    });
    expect(Object.keys((await arff(bag("x1", "x2"))).channels)).toEqual(["x1", "x2"]);
    expect((await arff(bag("time", "knee"))).channels).toEqual({
      knee: [{ t: [0, 2, 5], values: [7, 8, 9] }],
    });
  });

  test("numbered attributes are a curve, and a relational one holds channels", async () => {
    const attributes = count(8)
      .map((k) => `@attribute att${k + 1} numeric\n`)
      .join("");
    const flat = await arff(`${attributes}@attribute target {a,b}\n@data\n${readings(0)},b\n`);
    expect([flat.channels.att[0].values, flat.target]).toEqual([readings(0), ["b"]]);
    const nested = await arff(
      `@attribute bag relational\n${attributes}@end bag\n@attribute c {a}\n@data\n'1,2\\n3,?,4',a\n`,
    );
    expect(Object.values(nested.channels).map(([{ values }]) => values)).toEqual([
      [1, 2],
      [3, GAP, 4],
    ]);
  });

  test.each([
    ["1,1", /line 7: the row has 2 values, not 3/],
    ["x,1,0", /line 7, column 1 \("mass"\): "x"/],
    ["1,'b,0", /line 7: a quote is never closed/],
    ["{7 1}", /line 7: "7 1"/],
  ])("%j is refused with its line", async (row, message) => {
    await expect(arff(`${HEAD}${row}\n`)).rejects.toThrow(message);
  });
});

describe(".npy", () => {
  const valuesOf = async (bytes: Uint8Array) =>
    Object.values((await readPlain(bytes, { name: "x.npy" })).channels).map((curves) =>
      curves.map(({ values }) => values),
    );

  test("two axes are cases and times, in either storage order and any number type", async () => {
    const expected = [
      [
        [1, 2, 3],
        [4, 5, 6],
      ],
    ];
    expect(await valuesOf(npy("<f4", [2, 3], Float32Array.of(1, 2, 3, 4, 5, 6)))).toEqual(expected);
    const bigEndian = Uint8Array.of(0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6);
    expect(await valuesOf(npy(">i2", [2, 3], bigEndian))).toEqual(expected);
    expect(await valuesOf(npy("<i8", [2, 3], BigInt64Array.of(1n, 4n, 2n, 5n, 3n, 6n), true))).toEqual(
      expected,
    );
  });

  test("three axes are cases, channels and times", async () => {
    const expected = [
      [
        [0, 1, 2],
        [6, 7, 8],
      ],
      [
        [3, 4, 5],
        [9, 10, 11],
      ],
    ];
    expect(await valuesOf(npy("<f8", [2, 2, 3], Float64Array.from(count(12))))).toEqual(expected);
    expect(
      await valuesOf(npy("<f8", [2, 2, 3], Float64Array.of(0, 6, 3, 9, 1, 7, 4, 10, 2, 8, 5, 11), true)),
    ).toEqual(expected);
  });

  test("an infinite reading is a gap, and is counted", async () => {
    const dataset = await read(npy("<f8", [1, 3], Float64Array.of(1, Number.NEGATIVE_INFINITY, 3)));
    expect(plain(dataset).channels.curve[0].values).toEqual([1, GAP, 3]);
    expect(dataset.source?.notes).toContain("Read 1 infinite reading as missing.");
  });

  test("targets come from a second array, of numbers or text", async () => {
    const x = npy("<f8", [2, 3], Float64Array.from(count(6)));
    const targetOf = async (content: Uint8Array) =>
      (await readPlain(x, { name: "x.npy", targets: { content } })).target;
    expect(await targetOf(npy("<f8", [2], Float64Array.of(0.5, 2)))).toEqual([0.5, 2]);
    expect(await targetOf(npy("<U2", [2], Uint32Array.of(97, 0, 98, 99)))).toEqual(["a", "bc"]);
    expect(await targetOf(npy("<f8", [2, 2], Float64Array.of(1, 2, 3, 4)))).toEqual([1, 2, 3, 4]);
  });

  test.each([
    [npy("<f8", [2, 3], new Float64Array(5)), /shape needs 6 values, and it holds 5/],
    [npy("|O", [1, 1], new Float64Array(1)), /not a whole .npy file of plain numbers/],
    [npy("<c16", [1, 1], new Float64Array(2)), /complex/],
  ])("a file that cannot be used is refused (%#)", async (bytes, message) => {
    await expect(valuesOf(bytes)).rejects.toThrow(message);
  });
});

describe(".json", () => {
  const json = (value: unknown) => readPlain(JSON.stringify(value), { name: "a.json" });

  test("the object that the library takes", async () => {
    const curves = [[1, 2], { t: [0, 2.5], values: [3, null] }];
    expect(
      await json({
        curves,
        rows: [{ age: 3 }, { age: 5 }],
        targets: ["a", "b"],
        ids: [7, 8],
        groups: ["g", "g"],
      }),
    ).toEqual({
      channels: {
        curve: [
          { t: [0, 2.5], values: [1, 2] },
          { t: [0], values: [3] },
        ],
      },
      columns: { age: [3, 5] },
      target: ["a", "b"],
      ids: ["7", "8"],
      groups: ["g", "g"],
    });
  });

  test("arrays in records are curves, on the times of an array named as an axis", async () => {
    const expected = { channels: { heat: [{ t: [2, 4], values: [1, 3] }] }, target: ["a"] };
    expect(await json({ study: "x", data: [{ time: [2, 4], heat: [1, 3], label: "a" }] })).toMatchObject(
      expected,
    );
    expect(await json({ time: [2, 4], heat: [[1, 3]], label: ["a"] })).toMatchObject(expected);
  });

  test("pandas' columns keyed by row, and Python's NaN", async () => {
    const { columns, target } = await readPlain(
      '{"mass": {"0": NaN, "1": 2}, "label": {"0": "NaN b", "1": "c"}}',
      { name: "a.json" },
    );
    expect([columns.mass, target]).toEqual([
      [GAP, 2],
      ["NaN b", "c"],
    ]);
  });

  test("long ids keep their digits, and long times are numbers", async () => {
    const record = (id: string) =>
      `{"id":${id},"t":[1700000000000000000,1700000001000000000],"v":[0.12345678901234567,Infinity],"class":"a"}`;
    const { ids, channels } = await readPlain(
      `[${record("9007199254740993")},${record("9007199254740992")}]`,
      { name: "a.json" },
    );
    expect(ids).toEqual(["9007199254740993", "9007199254740992"]);
    expect(channels.v[0].values).toEqual([Number("0.12345678901234567")]);
  });

  test("without a target or text, keys that count from 0 are the rows", async () => {
    const expected = { index: ["1", "0"], "850": ["1", "3"], "852": ["2", "4"] };
    expect(await cellsOf("a.json", '{"1":{"850":1,"852":2},"0":{"850":3,"852":4}}')).toEqual(expected);
    expect(await cellsOf("a.json", '{"850":{"1":1,"0":3},"852":{"1":2,"0":4}}')).toEqual(expected);
  });

  test("row keys that are dates are the time, and a row that one column lacks is kept", async () => {
    expect(await cellsOf("a.json", '{"a":{"1704067200000":1},"b":{"1704153600000":2}}')).toEqual({
      time: ["2024-01-01", "2024-01-02"],
      a: ["1", null],
      b: [null, "2"],
    });
  });

  test("damage is named", async () => {
    await expect(read('[{"a": 1},]', { name: "a.json" })).rejects.toThrow(/a.json is not valid JSON/);
    await expect(json({ curves: [[1], [2]], targets: [1] })).rejects.toThrow(
      /"curves" has 2, "target" has 1/,
    );
    await expect(json([{ mass: 1 }, { mass: 2 }, { mass: "x" }])).rejects.toThrow(
      /record 3, column 1 \("mass"\)/,
    );
  });
});

test("a format that cannot be read says what can", async () => {
  await expect(read("x", { name: "a.mat" })).rejects.toThrow(
    /a.mat is a MATLAB MAT file, which cannot be read. Export/,
  );
});
