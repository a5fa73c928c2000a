import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/common/errors.js";
import { conform } from "../../src/io/conform.js";
import { inputOf } from "../../src/io/formats/input.js";
import { toDataset } from "../../src/io/memory.js";
import { readData } from "../../src/io/read.js";
import { count, csv, plain, read, readings, readPlain, savedSchema } from "./support.js";

const noisy = (i) => ((i * 37) % 101) / 8 + 0.0625;
const withColumn = (name, cells) =>
  [[name, "z", "y"], ...cells.map((cell, i) => [cell, noisy(i + 3), noisy(i)])].map(([a, b, c]) => [b, a, c]);
const cycle = (cells, size = 40) => count(size).map((i) => cells[i % cells.length]);

describe("headers and remarks", () => {
  test.each([
    [",0\n2001,0\n2002,37\n2003,74\n", 3],
    [",0,1\n0,0.5,3\n1,0.25,8\n", 2],
    ["0,1,2\n0.5,3.5,1.5\n0.25,8.5,2.5\n", 2],
    ["0,1,2\n1,3,1\n0,8,2\n", 3],
  ])("%j has %i rows", async (text, size) => {
    expect((await read(text, { layout: "table" })).size).toBe(size);
  });

  test("names in levels are joined, without a level that is the same for all", async () => {
    const rows = "2023-01-02,1.5,2.5\n2023-01-03,3.5,4.5\n";
    const names = async (head) =>
      (await read(head + rows, { layout: "table", target: false })).source.roles.map(({ name }) => name);
    expect(await names("Price,Close,High\nTicker,ZZZ,ZZZ\nDate,,\n")).toEqual(["Date", "Close", "High"]);
    expect(await names("Ticker,ZZZ,ZZZ\nPrice,Close,High\nDate,,\n")).toEqual(["Date", "Close", "High"]);
    expect(await names("Price,Close,Close\nTicker,AA,BB\nDate,,\n")).toEqual(["Date", "AA", "BB"]);
  });

  test("annotations and a repeated header are no data", async () => {
    const head = "#group,false,false,true\n#datatype,long,double,string\n#default,,,\n,step,_value,room\n";
    const { size, columns } = await read(`${head},1,2.5,a\n,5,3.5,a\n\n${head},3,4.5,b\n,9,1.5,b\n`, {
      layout: "table",
      target: false,
    });
    expect([size, columns.map(({ name }) => name)]).toEqual([4, ["step", "_value", "room"]]);
  });

  test("a header or a row may start with #", async () => {
    const { columns, target } = await readPlain("# tag,x,y\n#1,1.5,2.5\nb,3.5,4.5\nb,2,1\n", { target: "y" });
    expect([columns.tag, target]).toEqual([
      ["#1", "b", "b"],
      [2.5, 4.5, 1],
    ]);
  });

  test.each([
    ">>>>>End data<<<<<",
    "[EndOfFile]",
    "(3 rows)",
    "Exported today,",
    "End of run\nOperator: none",
  ])("%j after the data is skipped, and refused among them", async (remark) => {
    const rows = "x,y\n1.5,2.5\n3.5,4.5\n0.5,7.5\n";
    const dataset = await read(`${rows}${remark}\n`);
    expect([dataset.size, dataset.source.notes[0]]).toEqual([3, expect.stringMatching(/Skipped lines? 5/)]);
    await expect(read(`${rows}${remark}\n8.5,1.5\n`)).rejects.toThrow(/line 5/);
  });

  test("a last row that is cut short is still refused", async () => {
    await expect(read("id,x,y\na,1.5,2.5\nb,3.5,4.5\nc\n")).rejects.toThrow(/line 4: the row has 1 cell/);
  });

  test('"NA" is a label where only text is quoted', async () => {
    const r = await readPlain('"x","class"\n1.5,"NA"\nNA,"EU"\n2.5,NA\n');
    expect([r.columns.x, r.target]).toEqual([
      [1.5, NaN, 2.5],
      ["NA", "EU", null],
    ]);
    expect((await readPlain('"x","class"\n"1.5","NA"\n"2.5","EU"\n')).target).toEqual([null, "EU"]);
  });

  test("mutated text gives a dataset or an InputError", async () => {
    const sample = '#a,b,c\nPrice,x,y\nTicker,Z,Z\nDate,,\n2024-01-02,5%,"NA"\n2024-01-03,inf,-999\n>>>End\n';
    const edit = fc.tuple(fc.nat(sample.length), fc.nat(12), fc.constantFrom("", ...'\n,;"#%-0 \t$'));
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { maxLength: 6 }), async (edits) => {
        const text = edits.reduce(
          (all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut),
          sample,
        );
        await read(text).catch((error) => expect(error).toBeInstanceOf(InputError));
      }),
      { seed: 1, numRuns: 400 },
    );
  });
});

describe("cases", () => {
  test("row numbers are no axis if the targets are one for each row", async () => {
    const rows = [["", "mass", "width"], ...count(6).map((i) => [i, noisy(i), noisy(i + 9)])];
    const { columns, target } = await readPlain(rows, { targets: { content: "class\na\nb\na\nb\na\nb\n" } });
    expect([Object.keys(columns), target]).toEqual([["mass", "width"], [..."ababab"]]);
  });

  test.each([
    ["Wave;Sample\n", ";", ""],
    ["x;Sample\n", ";", ""],
    ["Pixel,Counts\n", ",", ""],
    ["Exposure: 10 ms\n>>>>>Begin data<<<<<\n", "\t", ">>>>>End data<<<<<\n"],
    [">>>>>Begin data<<<<<\n", " ", ">>>>>End data<<<<<\n"],
  ])("a folder's file that starts with %j has an axis and readings", async (head, separator, end) => {
    const t = count(8).map((k) => 400 + 5 * k);
    const files = count(2).map((i) => {
      const text =
        head +
        csv(
          readings(i).map((value, k) => [t[k], value]),
          separator,
        ) +
        end;
      return { path: `${i}/s.txt`, open: (use) => use(inputOf("s.txt", Buffer.from(text))) };
    });
    const { channels } = plain(await readData({ name: "folder", files }, undefined, {}));
    expect(Object.values(channels)).toEqual([count(2).map((i) => ({ t, values: readings(i) }))]);
  });

  test("a label that occurs once is one more class, but a tail of counts is not", async () => {
    const kind = async (labels) =>
      (await read([["x", "label"], ...labels.map((label, i) => [noisy(i), label])])).target.kind;
    expect(await kind([...cycle([1, 2, 3]), 4])).toBe("classes");
    expect(await kind([...cycle([0, 1, 2, 3, 4, 5], 90), 6, 6, 6, 7, 7, 8, 11])).toBe("numbers");
  });

  test("without a header, one case in each class is classes", async () => {
    const kind = async (label) =>
      (
        await read(
          csv(
            count(18).map((i) => [label(i), ...readings(i)]),
            "\t",
          ),
        )
      ).target.kind;
    expect([await kind((i) => i + 1), await kind((i) => 3 * i + 20)]).toEqual(["classes", "numbers"]);
  });
});

describe("categories", () => {
  test.each([
    ["area", ["01234", "80450", "07184"], "category"],
    ["zip", ["11234", "80450", "97184"], "category"],
    ["hour", ["01", "12", "07"], "number"],
    ["credits", ["1", "1", "1", "1", "2-3", ">= 6"], "category"],
    ["doors", ["2", "4", "more"], "category"],
  ])("%s with %j is a %s", async (name, cells, kind) => {
    const { columns } = await read(withColumn(name, cycle(cells)));
    expect(columns[1]).toMatchObject({ name, kind });
    if (kind === "category") expect(columns[1].values).toEqual(cycle(cells));
  });

  test("levels and codes are categories in memory too", () => {
    const rows = count(12).map((i) => ({ credits: [1, 1, "2-3"][i % 3], zip: ["01234", "80450"][i % 2] }));
    expect(toDataset({ rows }).columns.map(({ kind }) => kind)).toEqual(["category", "category"]);
  });

  test("a slip among whole numbers, or a limit among measurements, is still refused", async () => {
    await expect(read(withColumn("n", cycle([1, 2, 3]).with(7, "tree")))).rejects.toThrow(
      /"tree" is not a number/,
    );
    await expect(read(withColumn("n", cycle([1.5, 2.5, "<1"])))).rejects.toThrow(/"<1" is not a number/);
  });

  test.each(["shop", "shop_id", "item"])(
    "many categories that repeat, named %s, are an input",
    async (name) => {
      const { columns, ids, groups } = await readPlain(
        withColumn(
          name,
          count(1000).map((i) => `k${i % 100}x`),
        ),
      );
      expect([Object.keys(columns), ids, groups]).toEqual([["z", name], undefined, undefined]);
    },
  );

  test("names whose rows share their target stay ids", async () => {
    const rows = [
      ["mouse_id", "x", "class"],
      ...count(200).map((i) => [`m${i % 20}`, noisy(i), "ab"[i % 2]]),
    ];
    expect((await read(rows)).ids.name).toBe("mouse_id");
  });
});

describe("units", () => {
  test.each([
    [["50%", "50", "20%"], /line 3, column 2 \("v"\): "50" and "50%" \(line 2\)/],
    [["50", "7", "20%"], /line 4, column 2 \("v"\): "20%" and "50" \(line 2\)/],
    [["50%", "5%", "20"], /line 4.*"20" and "50%"/],
    [["$5", "7", "¥300"], /line 4.*"¥300" and "\$5" \(line 2\)/],
  ])("%j is refused, naming both cells", async (cells, message) => {
    await expect(read(withColumn("v", cells))).rejects.toThrow(message);
  });

  test("a bare 0 among per cents and a bare amount among dollars are read", async () => {
    expect((await readPlain(withColumn("v", ["50%", "0", ""]))).columns.v).toEqual([0.5, 0, NaN]);
    expect((await readPlain(withColumn("v", ["$5", "7", "$3"]))).columns.v).toEqual([5, 7, 3]);
  });
});

describe("dates as inputs", () => {
  const seconds = (month, day) => Date.UTC(2024, month - 1, day) / 1000;

  test("a table's dates are seconds since 1970, and later files follow their order", async () => {
    const dataset = await read(withColumn("ordered", ["31/01/2024", "", "02/03/2024", "31/01/2024"]));
    const values = Float64Array.of(seconds(1, 31), NaN, seconds(3, 2), seconds(1, 31));
    expect(dataset.columns[1]).toEqual({ kind: "number", name: "ordered", dated: true, values });
    const later = await read("z,ordered\n1,01/02/2024\n1,03/02/2024\n", { schema: savedSchema(dataset) });
    expect(later.columns[1]).toMatchObject({
      dated: true,
      values: Float64Array.of(seconds(2, 1), seconds(2, 3)),
    });
  });

  test("a date that does not exist is refused with its place", async () => {
    await expect(read(withColumn("ordered", ["2024-01-31", "2024-02-30", "2024-01-31"]))).rejects.toThrow(
      /line 3/,
    );
  });

  test("Dates in memory are too, and a model also takes them as JSON writes them", () => {
    const dataset = toDataset({ rows: [{ at: new Date("2024-01-31") }, { at: null }] });
    const column = { kind: "number", name: "at", dated: true, values: Float64Array.of(seconds(1, 31), NaN) };
    expect(dataset.columns).toEqual([column]);
    const later = conform({ rows: [{ at: "2024-01-31T00:00:00.000Z" }, { at: null }] }, savedSchema(dataset));
    expect(later.columns).toEqual([column]);
    expect(() => toDataset({ rows: [{ at: new Date(NaN) }] })).toThrow(/valid date/);
  });
});
