import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/common/errors.js";
import { fixture, partsOf, sheetOf, zip } from "./format-support.js";
import { count, csv, npy, numbered, read, readings, workbook } from "./support.js";

const RUNS = Number(process.env.MUTATIONS ?? 150);
const TOKENS = [
  ..."\"',;:()[]{}<>/\\\n\t \0?%#@-.09é",
  "NaN",
  "1e999",
  "null",
  "__proto__",
  "99999999999999999999",
  "@data\n",
  "\\n",
];

/** Cuts, repeats and replaces short stretches of the content. */
function mutations(content: Uint8Array | string) {
  const inserted = fc.oneof(
    fc.constantFrom(...TOKENS).map((token) => Buffer.from(token)),
    fc.uint8Array({ maxLength: 2 }),
  );
  const edit = fc.record({
    at: fc.noBias(fc.nat(content.length)),
    cut: fc.nat(6),
    inserted,
    kind: fc.nat(4),
  });
  return fc.array(edit, { minLength: 1, maxLength: 4 }).map((edits) =>
    edits.reduce((bytes, { at, cut, inserted, kind }) => {
      // Binary files are mostly damaged in place, since a shift spoils every offset at once.
      const end =
        kind === 0
          ? Math.max(0, at - cut)
          : at + (kind === 1 || typeof content === "string" ? cut : inserted.length);
      return Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(end)]);
    }, Buffer.from(content)),
  );
}

async function expectResultOrInputError(name: string, content: Uint8Array) {
  const outcome = await read(content, { name }).catch((error) => error);
  if (outcome instanceof Error && !(outcome instanceof InputError)) throw outcome;
  expect(outcome instanceof InputError ? outcome.message.length : outcome.size).toBeGreaterThan(0);
}

describe("a damaged file gives a result or an InputError", () => {
  const bag = "@attribute bag relational\n@attribute t numeric\n@attribute hip numeric\n@end bag\n";
  const samples: Record<string, string | Uint8Array> = {
    "wide.csv": csv([
      ["id", ...numbered("x"), "class"],
      ...count(4).map((i) => [`"s ${i}"`, ...readings(i), "ab"[i % 2]]),
    ]),
    "long.csv": csv(
      [
        ["id", "time", "v", "class"],
        ...count(12).map((i) => [`p${i % 3}`, `2024-01-${10 + i}`, `${i},5`, i % 3]),
      ],
      ";",
    ),
    "a.ts": "@problemName p\n@classLabel true a b\n@data\n1,2,?:3,4:a\n(0,1),(2,3):(1,5):b\n",
    "dated.ts": "@targetLabel true\n@data\n(2024-01-01 00:00:00,1),(2024-01-01 00:01:00,2):3.5\n",
    "a.arff": `@relation r\n@attribute d date "dd.MM.yy"\n@attribute 'm n' real\n@attribute c {a,'b c',NA}\n@data\n01.02.24,1,a,{2}\n{1 2, 2 NA}\n? 3 'b c' % x\n`,
    "bag.arff": `@relation r\n${bag}@attribute c {a,b}\n@data\n"0,1\\n1,2",a\n"0,3\\n2,?",b\n`,
    "cases.json":
      '{"curves":[[1,2],{"t":[0,2],"values":{"a":[3,null]}}],"rows":[{"a":3},{"a":5}],"targets":[[1,2],[3,4]],"ids":[7,8]}',
    "a.jsonl":
      '{"time":["2024-01-01","2024-01-02"],"v":[1,NaN],"k":{"a":1},"class":"a"}\n{"id":9007199254740993,"class":"b"}\n',
    "rows.json": '[["mass","class"],[1.5,"a"],[2.5,"b"]]',
    "a.npy": npy(">i2", [2, 2, 3], Int16Array.from(count(12)), true),
    "a.csv.gz": gzipSync("mass,class\n1.5,a\n2.5,b\n"),
  };
  const written = [
    "index.json",
    "columns.json",
    "multi-split.json",
    "unicode.npy",
    "bytes.npy",
    "int16.wav",
    "float32.wav",
    "times.xlsx",
    "types.parquet",
    "zstd.parquet",
  ];

  test.each([...Object.keys(samples), ...written])("%s", async (name) => {
    const property = fc.asyncProperty(mutations(samples[name] ?? fixture(name)), (bytes) =>
      expectResultOrInputError(name, bytes),
    );
    await fc.assert(property, { seed: 1, numRuns: RUNS });
  });

  const parts = partsOf(
    '<row r="1"><c r="A1" t="str"><v>date</v></c><c t="inlineStr"><is><t>class</t></is></c></row>' +
      '<row><c s="1"><v>45000.5</v></c><c r="B2" t="b"><v>1</v></c></row><row r="3"><c r="A3" t="d"><v>2024-01-01</v></c></row>',
    '<mergeCells><mergeCell ref="B2:B3"/></mergeCells>',
  );
  test.each(Object.entries(parts))("%s within a workbook", async (path, xml) => {
    const property = fc.asyncProperty(mutations(xml), async (bytes) =>
      expectResultOrInputError("a.xlsx", await zip({ ...parts, [path]: `${bytes}` })),
    );
    await fc.assert(property, { seed: 1, numRuns: RUNS / 3 });
  });
});

describe("a small file that would fill memory is refused", () => {
  const SPARSE = /limit of 50 cells for each value/;
  const PACKED = /limit of unpacking to 50 times its size/;

  test("JSON whose records, or columns, have keys of their own", async () => {
    const records = count(5000).map((i) => ({ [`k${i}`]: i }));
    await expect(read(JSON.stringify(records), { name: "a.json" })).rejects.toThrow(SPARSE);
    await expect(read(JSON.stringify({ ...records }), { name: "a.json" })).rejects.toThrow(SPARSE);
  });

  test("sparse ARFF of empty rows", async () => {
    const attributes = count(5000).map((k) => `@attribute a${k} real\n`);
    await expect(
      read(`${attributes.join("")}@data\n${"{}\n".repeat(5000)}`, { name: "a.arff" }),
    ).rejects.toThrow(SPARSE);
  });

  test("a workbook of far cells, or of blanks", async () => {
    await expect(read(await sheetOf('<row><c r="XFD1"><v>1</v></c></row>'.repeat(5000)))).rejects.toThrow(
      SPARSE,
    );
    await expect(read(await sheetOf(`<row>${"<c/>".repeat(1000)}</row>`.repeat(9000)))).rejects.toThrow(
      PACKED,
    );
  });

  test("a workbook that unpacks to more than it declares", async () => {
    const bytes = Buffer.from(await sheetOf("<row><c><v>1</v></c></row>".repeat(5000)));
    // The last entry of the zip's directory is the sheet's, and its unpacked size is 24 bytes in.
    bytes.writeUInt32LE(100, bytes.lastIndexOf("PK\x01\x02") + 24);
    await expect(read(bytes)).rejects.toThrow(/not a readable .xlsx workbook/);
  });

  test("gzip and Parquet of one value repeated", async () => {
    const member = gzipSync(Buffer.alloc(10_000_000, "0\n"));
    await expect(read(Buffer.concat(count(500).map(() => member)))).rejects.toThrow(PACKED);
    const small = Buffer.from(
      parquetWriteBuffer({
        columnData: [{ name: "a", data: new Int32Array(2 ** 20) }],
        rowGroupSize: 2 ** 20,
      }),
    );
    // The row count is a zigzag varint, whose last byte counts in units of 2^20.
    const enlarged = small.toString("latin1").replaceAll("\x80\x80\x80\x01", "\x80\x80\x80\x14");
    await expect(read(Buffer.from(enlarged, "latin1"))).rejects.toThrow(PACKED);
  });

  test("but one cell in the far corner of a sheet costs only its row", async () => {
    const rows = ["target", 1.5, 2.5].map(
      (cell) => `<row><c t="str"><v>${cell}</v></c><c t="str"><v>${cell}5</v></c></row>`,
    );
    const { target } = await read(
      await sheetOf(`${rows.join("")}<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>`),
    );
    expect(target).toMatchObject({ values: Float64Array.of(1.5, 2.5, Number.NaN) });
  });
});

describe("reading can be watched and stopped", () => {
  const rows = count(3000).map((i) => [i / 7, i % 3]);
  const columnData = ["mass", "target"].map((name, c) => ({
    name,
    data: rows.map((row) => row[c]),
    type: "DOUBLE" as const,
  }));
  const files = {
    "a.json": () => JSON.stringify(rows.map(([mass, target]) => ({ mass, target }))),
    "a.arff": () => `@attribute mass real\n@attribute target real\n@data\n${csv(rows)}`,
    "a.ts": () => `@targetLabel true\n@data\n${csv(rows, ":")}`,
    "a.xlsx": () => workbook({ data: [["mass", "target"], ...rows] }),
    "a.parquet": () => new Uint8Array(parquetWriteBuffer({ columnData })),
  };

  test.each(Object.entries(files))("%s", async (name, write) => {
    const [content, fractions] = [await write(), [] as number[]];
    await read(content, { name, onProgress: ({ fraction }) => fractions.push(fraction) });
    expect(fractions.length).toBeGreaterThan(4);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    const stop = new AbortController();
    const onProgress = ({ fraction }) => fraction > 0 && stop.abort(new RangeError("stopped"));
    await expect(read(content, { name, signal: stop.signal, onProgress })).rejects.toThrow(/^stopped$/);
  });
});
