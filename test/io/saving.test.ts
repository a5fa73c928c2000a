import { describe, expect, test } from "vitest";
import { parseNumber } from "../../src/data/numbers.js";
import { type Cell, count, csv, numbered, read, readings, readPlain, workbook } from "./support.js";

const label = (i: number) => (i % 2 ? "wörn" : "sound");

const LAYOUTS: Record<string, Cell[][]> = {
  spectra: [
    ["sample", ...count(8).map((k) => 850 + 2.5 * k), "fat"],
    ...count(4).map((i) => [`s${i}`, ...readings(i), i + 0.5]),
  ],
  mixed: [
    ["age", "sex", ...numbered("ecg_"), "outcome"],
    ...count(4).map((i) => [50 - i * i, "mf"[i >> 1], ...readings(i), label(i)]),
  ],
  long: [
    ["id", "date", "bili", "chol", "outcome"],
    ...count(6).map((r) => [`p${r >> 1}`, `2024-03-${13 + r}`, ...readings(r).slice(0, 2), label(r >> 1)]),
  ],
  stacked: [
    ["id", "time", "channel", "value", "label"],
    ...count(8).map((r) => [r >> 2, (r & 2) / 4, "xz"[r % 2], readings(r)[0], label(r >> 2)]),
  ],
  table: [
    ["mass", "island", "label"],
    ...count(4).map((i) => [readings(i)[0], i < 2 ? "Dream" : "Biscoe", label(i)]),
  ],
  columns: [["wavelength", "a", "b"], ...count(4).map((k) => [900 + k, ...readings(k).slice(0, 2)])],
};

const each = (rows: Cell[][], change: (cell: Cell) => Cell) => rows.map((row) => row.map(change));
const commas = (rows: Cell[][]) =>
  each(rows, (cell) => (typeof cell === "number" ? `${cell}`.replace(".", ",") : cell));
const padded = (row: Cell[], width: number) => [...row, ...new Array(width - row.length).fill("")];
const records = ([names, ...rows]: Cell[][]) =>
  rows.map((row) => Object.fromEntries(row.map((cell, c) => [names[c], cell])));

const SAVINGS: Record<string, (rows: Cell[][]) => string | Uint8Array | Promise<Uint8Array>> = {
  tabs: (rows) => csv(rows, "\t"),
  bars: (rows) => csv(rows, "|"),
  spaces: (rows) => csv(rows, "   "),
  "semicolons and decimal commas": (rows) => csv(commas(rows), ";"),
  "spaces and decimal commas": (rows) => csv(commas(rows), " "),
  "quoted decimal commas": (rows) => csv(each(commas(rows), (cell) => `"${cell}"`)),
  "quotes after spaces": (rows) =>
    csv(
      each(rows, (cell) => `"${cell}"`),
      ", ",
    ),
  "padded cells": (rows) => csv(each(rows, (cell) => ` ${cell}\u00a0`)),
  "a byte-order mark and CRLF": (rows) => `\ufeff${csv(rows).replaceAll("\n", "\r\n")}`,
  "mixed line ends": (rows) => csv(rows).replace("\n", "\r").replace("\n", "\r\n").trimEnd(),
  "UTF-16": (rows) => Buffer.from(`\ufeff${csv(rows, "\t")}`, "utf16le"),
  "decomposed accents": (rows) => csv(rows).normalize("NFD"),
  "a sep= line": (rows) => `sep=;\n${csv(rows, ";")}`,
  "a title": (rows) => `Results, spring 2024\n\n${csv(rows)}`,
  "a padded title": (rows) => csv([padded(["Results"], rows[0].length), padded([], rows[0].length), ...rows]),
  "export details": (rows) => `Operator,Kim\nPoints,8\nDate,2024-01-31\n\n${csv(rows)}`,
  comments: (rows) => `# made by, a logger\n# version 2\n${csv(rows)}`,
  "a row of units": ([names, ...rows]) => csv([names, names.map((_, c) => (c ? "[mg]" : "-")), ...rows]),
  "empty rows": (rows) => `${csv(rows).replaceAll("\n", "\n \n")},,\n`,
  "a trailing separator": (rows) => csv(rows.map((row) => [...row, ""])),
  "a row of totals": (rows) => csv([...rows, padded(["Total", 12], rows[0].length)]),
  "a Markdown table": ([names, ...rows]) =>
    csv(
      [names, names.map(() => "---"), ...rows].map((row) => ["", ...row, ""]),
      " | ",
    ),
  "JSON records": (rows) => JSON.stringify(records(rows)),
  "JSON Lines": (rows) =>
    records(rows)
      .map((record) => JSON.stringify(record))
      .join("\n"),
  "JSON rows": (rows) => JSON.stringify(rows),
  "JSON columns": ([names, ...rows]) =>
    JSON.stringify(Object.fromEntries(names.map((name, c) => [name, rows.map((row) => row[c])]))),
  "JSON split by pandas": ([columns, ...data]) =>
    JSON.stringify({ columns, index: count(data.length), data }),
  "a workbook": (rows) =>
    workbook({ Data: each(rows, (cell) => (/^2024/.test(`${cell}`) ? new Date(`${cell}`) : cell)) }),
  "a workbook with a cover and a title": (rows) =>
    workbook({ Cover: [["Study"]], Data: [[null, "Results"], [], ...rows.map((row) => [null, ...row])] }),
};

describe.each(Object.entries(LAYOUTS))("a %s file", (_, rows) => {
  test.each(Object.entries(SAVINGS))("reads the same when saved with %s", async (_, save) => {
    expect(await readPlain(await save(rows), { name: "data" })).toEqual(await readPlain(rows));
  });

  test("reads the same with its names in capitals", async () => {
    const [names, ...data] = rows;
    const shouted = await readPlain([names.map((name) => `${name}`.toUpperCase()), ...data]);
    expect(JSON.stringify(shouted).toLowerCase()).toBe(JSON.stringify(await readPlain(rows)).toLowerCase());
  });
});

test("a workbook's times are whole seconds, and its table may start anywhere", async () => {
  const log = count(8).map((k) => [1, new Date(Date.UTC(2024, 2, 13 + k, k, 30)), readings(0)[k], "a"]);
  const { channels } = await readPlain(await workbook({ Log: [["id", "time", "heat", "label"], ...log] }));
  expect(channels.heat[0].t).toEqual(count(8).map((k) => k * 90_000));
  const bare = count(4).map((i) => [i % 2, ...readings(i)]);
  expect(await readPlain(await workbook({ Data: [[], ...bare.map((row) => [null, ...row])] }))).toEqual(
    await readPlain(bare),
  );
});

describe("what is ambiguous", () => {
  const mass = async (text: string | Uint8Array, options = {}) =>
    (await readPlain(text, options)).columns.mass;

  test("1,234 asks for the decimal mark unless something else settles it", async () => {
    await expect(read("mass\tlabel\n1,234\ta\n")).rejects.toThrow(/"decimal" must be.*"1,234".*line 2/);
    expect(await mass("mass\tlabel\n1,234\ta\n", { decimal: "," })).toEqual([1.234]);
    expect(await mass("mass\tsize\tlabel\n1,234\t2.5\ta\n")).toEqual([1234]);
    expect(await mass("mass;size;label\n1.234;2,5;a\n")).toEqual([1234]);
    expect(await mass("mass;label\n1,234;a\n")).toEqual([1.234]);
  });

  test("bytes that are not UTF-8 ask for the encoding", async () => {
    const bytes = Buffer.from("mass,label\n1,\x80 caf\xe9\n", "latin1");
    await expect(read(bytes)).rejects.toThrow(/data.csv is not utf-8 text.*`encoding: /);
    expect((await readPlain(bytes, { encoding: "windows-1252" })).target).toEqual(["€ café"]);
    await expect(read(Buffer.from("mass,label\n1,a\n", "utf16le"))).rejects.toThrow(/`encoding: "utf-16le"`/);
    await expect(read(bytes, { encoding: "morse" })).rejects.toThrow(/"encoding" must be/);
  });

  test("two sheets of data ask for one", async () => {
    const bytes = await workbook({
      Spring: [
        ["mass", "label"],
        [1, "a"],
      ],
      Autumn: [
        ["mass", "label"],
        [2, "b"],
      ],
    });
    await expect(read(bytes)).rejects.toThrow(/"sheet" must say.*"Spring", "Autumn"/);
    expect(await mass(bytes, { sheet: "autumn" })).toEqual([2]);
  });

  test("--header and --delimiter override the guesses", async () => {
    expect(await mass("a:b\nmass:label\n1:x\n", { header: 2, delimiter: ":" })).toEqual([1]);
    expect((await read([count(9), [1, ...readings(0)]], { header: 0 })).size).toBe(2);
  });

  test("R's row names have no name of their own", async () => {
    expect(await readPlain('"mass" "label"\n"1" 2.5 "a"\n"2" 3.5 "b"\n')).toMatchObject({
      columns: { mass: [2.5, 3.5] },
      ids: ["1", "2"],
    });
  });
});

test.each([
  ["1,234.5", ".", 1234.5],
  ["1.234,5", ",", 1234.5],
  ["1\u202f234,5", ",", 1234.5],
  ["−2,5e-3", ",", -0.0025],
  ["(3.5)", ".", -3.5],
  ["3.5-", ".", -3.5],
  ["$12.50", ".", 12.5],
  ["12.5 %", ".", 0.125],
  ["１２", ".", 12],
  ["1,5", ".", Number.NaN],
  ["0x1A", ".", Number.NaN],
  ["1e999", ".", Number.NaN],
  ["1-2", ".", Number.NaN],
  ["10²", ".", Number.NaN],
  ["-", ".", Number.NaN],
] as const)("%s with the mark %s is %s", (cell, mark, value) => {
  expect(parseNumber(cell, mark)).toBe(value);
});

test("a file of many pieces keeps its rows, quotes, characters and line numbers", async () => {
  const rows = count(30_000).map((i) => [i / 8, `"é${i % 3}\r\n€"`]);
  const text = csv([["mass", "label"], ...rows]).replaceAll('"\n', '"\r\n');
  const { columns, target } = await readPlain(text);
  expect(columns.mass).toEqual(rows.map(([mass]) => mass));
  expect(target).toEqual(rows.map((_, i) => `é${i % 3}\n€`));
  await expect(read(`${text}x,y\n`)).rejects.toThrow(/line 60002, column 1/);
});

test.each([
  ["groups above the names", "Details,Values\ndate,sales", {}],
  ["groups above a name that is given", "Inputs,Output\nday,sales", { target: "sales" }],
  ["units below the names", "day,sales\nd,EUR", {}],
])("two columns with %s", async (_, head, options) => {
  const lines = count(8).map((i) => `${(i * 5) % 8}.25,${i}.5`);
  const { source } = await read([head, ...lines].join("\n"), { ...options, layout: "table" });
  expect(source.roles[1].name).toBe("sales");
});
