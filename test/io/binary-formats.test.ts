import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { readDataset } from "../../src/node/datasets.js";
import { cellsOf, fixture, sheetOf, zip } from "./format-support.js";
import { count, csv, npy, plain, read, readPlain, savedSchema } from "./support.js";

const GAP = Number.NaN;
const readFixture = (name: string, options = {}) => readPlain(fixture(name), { name, ...options });

function folderOf(files: Record<string, string | Uint8Array>) {
  const folder = mkdtempSync(join(tmpdir(), "curveswarm-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

describe("a frame that pandas wrote", () => {
  const forms = ["columns", "index", "split", "records", "table"].map((orient) => `${orient}.json`);
  const codecs = ["snappy", "gzip", "brotli", "zstd", "lz4"].map((codec) => `${codec}.parquet`);

  test.each([...forms, ...codecs])("%s has the frame's rows in its order", async (name) => {
    const { columns, target, ids } = await readFixture(name);
    expect(columns).toEqual({ mass: [1.5, GAP, 0.25, 4], region: ["EU", "NA", "AS", "NA"] });
    expect(target).toEqual(["a", "b", "b", "a"]);
    expect(ids).toEqual(name === "records.json" ? undefined : ["3", "0", "2", "1"]);
  });

  test.each([
    "multi-columns.json",
    "multi-index.json",
    "multi-split.json",
    "multi.parquet",
    "multi-unnamed.parquet",
    "multi.xlsx",
  ])("%s has a case for each first level of its index", async (name) => {
    const curve = (first: number) => ({
      t: count(8),
      values: count(8).map((k) => ((first + k) ** 2 % 7) + 0.5),
    });
    expect(await readFixture(name)).toMatchObject({
      channels: { v: [curve(0), curve(8)] },
      target: ["a", "b"],
      ids: ["p", "q"],
    });
  });
});

describe("Parquet", () => {
  test("times, categories, long integers and structs become cells", async () => {
    expect(await cellsOf("types.parquet")).toEqual({
      naive: ["2024-03-30", "2024-03-31T02:30:00.000001"],
      zoned: ["2024-03-31T00:00:00+01:00", "2024-04-01T00:00:00+02:00"],
      day: ["1969-12-31", null],
      elapsed: ["30:00:00", "00:00:01.5"],
      clock: ["09:30:00", "00:00:01"],
      grade: ["1", "2"],
      serial: ["9007199254740993", "9007199254740995"],
      ok: ["true", "false"],
      "site.x": ["1", "2"],
    });
  });

  test("lists are curves, with an infinity as a gap", async () => {
    const dataset = await read(fixture("types.parquet"), { name: "unnamed", target: "ok" });
    expect(plain(dataset).channels.heat).toEqual([
      { t: [0, 2, 5], values: [1, GAP, 3] },
      { t: [1, 3], values: [4, 5] },
    ]);
    expect(dataset.source?.notes).toContain("Read 1 infinite reading as missing.");
  });
});

describe(".xlsx", () => {
  test.each(["times.xlsx", "times-1904.xlsx", "times-iso.xlsx"])(
    "%s has times as the sheet shows them",
    async (name) => {
      expect(await cellsOf(name)).toEqual({
        stamp: ["2024-01-01", "2024-03-31T02:30:00.001"],
        elapsed: ["30:00:00", "72:00:01"],
        clock: ["09:30:00", "00:00:01"],
        length: ["2.5", "3"],
      });
    },
  );

  test("hidden sheets and charts are passed over, but a hidden sheet can be named", async () => {
    expect((await readFixture("sheets.xlsx")).columns).toEqual({ mass: [1.5, 2.5] });
    expect((await readFixture("sheets.xlsx", { sheet: "1" })).target).toEqual(["a", "b"]);
    expect((await cellsOf("sheets.xlsx", undefined, { sheet: "old", header: 0 }))["column 1"]).toHaveLength(
      40,
    );
  });

  test("a name merged over the row of units, and dates around 1900", async () => {
    const text = (at: string, cell: string) => `<c r="${at}" t="str"><v>${cell}</v></c>`;
    const dated = [-1, 59, 61].map((serial) => `<c s="1"><v>${serial}</v></c><c><v>2.5</v></c>`);
    const rows = [text("A1", "day") + text("B1", "mass"), text("B2", "(kg)"), ...dated];
    const content = await sheetOf(
      rows.map((row) => `<row>${row}</row>`).join(""),
      '<mergeCell ref="A1:A2"/>',
    );
    expect((await cellsOf("a.xlsx", content)).day).toEqual(["1899-12-29", "1900-02-28", "1900-03-01"]);
  });

  test("cells without references, prefixes, runs of text, formulas, errors and merges", async () => {
    const text = (inner: string) => `<x:c t="inlineStr"><x:is>${inner}</x:is></x:c>`;
    const rows = [
      text("<t>kind</t>") + text("<r><t>m</t></r><r><t>ass</t></r><rPh><t>no</t></rPh>") + text("<t>ok</t>"),
      `${text("<t>a &amp; b_x0021_</t>")}<c><f>1+1</f><v>2</v></c><c t="b"><v>1</v></c>`,
      '<c/><c t="e"><v>#N/A</v></c><c t="b"><v>0</v></c>',
      '<c r="C4" t="str"><v>TRUE</v></c>',
    ];
    const content = await sheetOf(
      rows.map((row) => `<row>${row}</row>`).join(""),
      '<mergeCells><mergeCell ref="A2:A3"/></mergeCells>',
    );
    expect(await cellsOf("a.xlsx", content)).toEqual({
      kind: ["a & b!", "a & b!", null],
      mass: ["2", "#N/A", null],
      ok: ["TRUE", "FALSE", "TRUE"],
    });
    expect((await readPlain(content, { target: "ok" })).columns.mass).toEqual([2, GAP, GAP]);
  });
});

describe(".npy labels", () => {
  const targetOf = async (size: number, content: Uint8Array) =>
    (
      await readPlain(npy("<f8", [size, 2], Float64Array.from(count(2 * size))), {
        name: "x.npy",
        targets: { content },
      })
    ).target;

  test.each(["unicode.npy", "unicode-big-endian.npy", "bytes.npy"])("%s", async (name) => {
    expect(await targetOf(4, fixture(name))).toEqual(["ok", "👍", "ok", "NA"]);
  });

  test("8,000 wide ones", async () => {
    const codes = new Uint32Array(8000 * 30).map((_, k) => (k % 30 === 0 ? 97 + ((k / 30) % 2) : 0));
    expect(await targetOf(8000, npy("<U30", [8000], codes))).toEqual(count(8000).map((i) => "ab"[i % 2]));
  });
});

describe("WAV", () => {
  const t = [0, 1 / 8000, 2 / 8000];
  const sound = { channel1: [{ t, values: [0, -0.5, -1] }], channel2: [{ t, values: [0.5, 0.25, 0] }] };

  /** The extensible form, which names the encoding in a subformat. */
  function extensible(encoding: number, bits: number, data: Uint8Array) {
    const bytes = Buffer.concat([
      Buffer.from("RIFF....WAVEfmt "),
      Buffer.alloc(44),
      Buffer.from("data...."),
      data,
    ]);
    const fields = [
      [4, bytes.length - 8],
      [16, 40],
      [20, 0x2fffe],
      [24, 8000],
      [28, 2000 * bits],
      [32, (bits << 16) + bits / 4],
      [36, (bits << 16) + 22],
      [44, encoding],
      [64, data.length],
    ];
    for (const [at, value] of fields) bytes.writeUInt32LE(value, at);
    return bytes;
  }

  test.each(["uint8", "int16", "int32", "float32", "float64"])(
    "%s samples give the same curves",
    async (kind) => {
      expect((await readFixture(`${kind}.wav`)).channels).toEqual(sound);
    },
  );

  test("so do extensible floats and 24-bit samples, and compressed ones are refused", async () => {
    const floats = new Uint8Array(Float32Array.of(0, 0.5, -0.5, 0.25, -1, 0).buffer);
    const triples = Uint8Array.from([0, 64, 192, 32, 128, 0].flatMap((high) => [0, 0, high]));
    expect((await readPlain(extensible(3, 32, floats))).channels).toEqual(sound);
    expect((await readPlain(extensible(1, 24, triples))).channels).toEqual(sound);
    await expect(read(extensible(7, 8, triples))).rejects.toThrow(/compressed WAV/);
  });

  test("a folder has a case for each file, and a later file is read alone", async () => {
    const dataset = await readDataset(
      folderOf({ "dull/a.wav": fixture("int16.wav"), "sharp/b.WAV.gz": gzipSync(fixture("float32.wav")) }),
    );
    expect(plain(dataset)).toMatchObject({
      channels: { channel1: [...sound.channel1, ...sound.channel1] },
      target: ["dull", "sharp"],
    });
    expect((await readFixture("uint8.wav", { schema: savedSchema(dataset) })).channels).toEqual(sound);
  });

  test("a window cuts one file into cases", async () => {
    const samples = new Uint8Array(Float32Array.from(count(80), Math.sin).buffer);
    const { size, channels } = await read(extensible(3, 32, samples), {
      window: 10,
      step: 10,
      task: "novelty",
    });
    expect([size, channels.length]).toEqual([4, 2]);
  });
});

describe("gzip", () => {
  test.each(["index.json", "multi.xlsx", "zstd.parquet", "int16.wav"])(
    "%s reads the same packed, named so or not",
    async (name) => {
      const packed = gzipSync(fixture(name));
      expect(await readPlain(packed, { name: `${name}.gz` })).toEqual(await readFixture(name));
      expect(await readPlain(packed, { name: "standard input" })).toEqual(await readFixture(name));
    },
  );

  test("a long file in several members is read whole, and a damaged one is refused", async () => {
    const text = csv([["mass", "target"], ...count(40_000).map((i) => [Math.sin(i), i % 3])]);
    const packed = Buffer.concat([gzipSync(text.slice(0, 99_999)), gzipSync(text.slice(99_999))]);
    expect((await readPlain(packed, { name: "a.csv.gz" })).columns.mass).toEqual(count(40_000).map(Math.sin));
    await expect(read(packed.subarray(0, -9))).rejects.toThrow(/not a readable gzip file/);
    packed[packed.length - 6] ^= 1;
    await expect(read(packed)).rejects.toThrow(/not a readable gzip file/);
  });
});

describe("other files", () => {
  test.each([
    ["\x89PNG\r\n\x1a\n", "a PNG picture"],
    ["\xff\xd8\xff\xe0", "a JPEG picture"],
    ["%PDF-1.7\n", "a PDF document"],
    ["\x00K\x01\x80\x10\x00\x00\x00", "a Galactic SPC spectrum"],
    ["MATLAB 5.0 MAT-file", "a MATLAB MAT file"],
    ["\x89HDF\r\n", "an HDF5 file"],
    ["SQLite format 3\0", "an SQLite database"],
    ["\xd0\xcf\x11\xe0", "an old .xls workbook"],
  ])("%j is named by its content", async (start, kind) => {
    await expect(read(Buffer.from(start, "latin1"))).rejects.toThrow(`data.csv is ${kind}`);
  });

  test.each([
    ["a.csv", "a zip archive"],
    ["x.npy", "a NumPy .npz archive"],
    ["content.xml", "an OpenDocument file"],
  ])("a zip of %s is named by what it holds", async (entry, kind) => {
    await expect(read(await zip({ [entry]: "1" }), { name: "a" })).rejects.toThrow(`a is ${kind}`);
  });

  test.each(["BMI", "PAR1", "RIFF", "ID3", "OK"])("a header that starts with %s is text", async (name) => {
    expect((await readPlain(`${name},class\n1.5,a\n2.5,b\n`)).target).toEqual(["a", "b"]);
  });

  test("a folder with no known extension is read by its commonest", async () => {
    const files = { "a/1.trt": "400 1.5\n402 2.5\n", "b/2.trt": "400 3.5\n402 1.5\n", "b/run.log": "done" };
    expect(plain(await readDataset(folderOf(files)))).toMatchObject({
      ids: ["a/1.trt", "b/2.trt"],
      target: ["a", "b"],
    });
    await expect(readDataset(folderOf({ "a/1.png": "x" }))).rejects.toThrow(/1.png is a picture/);
  });
});
