import { describe, expect, test } from "vitest";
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
    [npy("<f8", [2, 1], Float64Array.of(1, Number.POSITIVE_INFINITY)), /row 2: a value is infinite/],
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
  await expect(read("x", { name: "a.mat" })).rejects.toThrow(/\.mat files cannot be read/);
});
