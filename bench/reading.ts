/**
 * Reading speed and memory beside the bare CSV and Parquet parsers, on generated files.
 * Usage: npx tsx bench/reading.ts [megabytes, default 200] [shape…]
 */
import { execFileSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, statSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parquetWriteFile } from "hyparquet-writer";
import { Random } from "../dist/common/random.js";
import { figure, printTable } from "./support/table.js";

interface Shape {
  header: string;
  row(index: number, random: Random): string;
}

const numbers = (count: number, random: Random, places: number): string =>
  Array.from({ length: count }, () => random.normal().toFixed(places)).join(",");
const names = (count: number, name: (k: number) => string | number): string =>
  Array.from({ length: count }, (_, k) => name(k)).join(",");
const label = (index: number): string => ["sound", "worn", "cracked"][index % 3];

const SHAPES: Record<string, Shape> = {
  wide: {
    header: `id,${names(500, (k) => 850 + k)},label`,
    row: (i, random) => `s${i},${numbers(500, random, 5)},${label(i)}`,
  },
  long: {
    header: "id,time,x,y,z,label",
    row: (i, random) => `p${i >> 7},${i % 128},${numbers(3, random, 5)},${label(i >> 7)}`,
  },
  shuffled: {
    header: "id,time,x,y,z,label",
    row: (_, random) => {
      const id = random.below(40_000);
      return `p${id},${(100 * random.uniform()).toFixed(6)},${numbers(3, random, 5)},${label(id)}`;
    },
  },
  stacked: {
    header: "id,time,channel,value,label",
    row: (i, random) => `p${i >> 9},${(i >> 2) % 128},c${i % 4},${numbers(1, random, 5)},${label(i >> 9)}`,
  },
  dated: {
    header: "id,timestamp,x,y,z,label",
    row: (i, random) =>
      `p${i >> 7},${new Date(1.7e12 + 1000 * i).toISOString()},${numbers(3, random, 5)},${label(i >> 7)}`,
  },
  table: {
    header: `id,${names(12, (k) => `m${"abcdefghijkl"[k]}`)},site,label`,
    row: (i, random) => `${i},${numbers(12, random, 4)},site ${random.below(20)},${label(i)}`,
  },
};

/** Each program reads the file named by its argument. */
const OURS = `const { readDataset } = await import("${new URL("../dist/node/datasets.js", import.meta.url)}");
  const read = () => readDataset(process.argv[1]);`;
const BARE = `const { default: Papa } = await import("papaparse");
  const { createReadStream } = await import("node:fs");
  const read = () => new Promise((complete) => Papa.parse(createReadStream(process.argv[1], "utf8"), { chunk() {}, complete }));`;
const BARE_PARQUET = `const { asyncBufferFromFile, parquetRead } = await import("hyparquet");
  const read = async () => parquetRead({ file: await asyncBufferFromFile(process.argv[1]), onChunk() {} });`;

/** Runs a reader in a process of its own, so that the peak memory is that reader's alone. */
function measure(program: string, path: string): { seconds: number; bytes: number } {
  const script = `${program}
    const start = performance.now();
    await read();
    console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, bytes: process.resourceUsage().maxRSS * 1024 }));`;
  const options = { encoding: "utf8", cwd: new URL("..", import.meta.url) } as const;
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", script, path], options));
}

/** Writes rows until the file has `bytes`, or else `rows` of them. Returns how many it wrote. */
function write(path: string, shape: Shape, limit: { bytes?: number; rows?: number }): number {
  const { bytes = Number.POSITIVE_INFINITY, rows = Number.POSITIVE_INFINITY } = limit;
  const random = new Random(1);
  const file = openSync(path, "w");
  let [written, count] = [writeSync(file, `${shape.header}\n`), 0];
  while (written < bytes && count < rows) {
    let text = "";
    while (text.length < 1 << 16 && count < rows) text += `${shape.row(count++, random)}\n`;
    written += writeSync(file, text);
  }
  closeSync(file);
  return count;
}

/** Writes the rows of a CSV file as Parquet with Snappy, with its numbers and dates as such. */
function writeParquet(from: string, to: string): void {
  const [names, ...rows] = readFileSync(from, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => line.split(","));
  const columnData = names.map((name, c) => {
    const cells = rows.map((row) => row[c]);
    if (name === "timestamp") return { name, data: cells.map((cell) => new Date(cell)) };
    return Number.isNaN(Number(cells[0]))
      ? { name, data: cells }
      : { name, data: Float64Array.from(cells, Number) };
  });
  parquetWriteFile({ filename: to, columnData, rowGroupSize: 1_000_000 });
}

const given = process.argv.slice(2);
const megabytes = Number(given.find(Number) ?? 200);
const chosen = Object.entries(SHAPES).filter(([name]) => given.includes(name) || given.every(Number));
const folder = mkdtempSync(join(tmpdir(), "curveswarm-"));
try {
  const parquetRows: (string | number)[][] = [];
  const rows = chosen.map(([name, shape]) => {
    const [large, small] = [join(folder, "large.csv"), join(folder, "small.csv")];
    const count = write(large, shape, { bytes: megabytes * 1e6 });
    write(small, shape, { rows: Math.round(count / 10) });
    const { size } = statSync(large);
    const [ours, bare, tenth] = [measure(OURS, large), measure(BARE, large), measure(OURS, small)];
    const ratios = [bare.seconds / ours.seconds, ours.bytes / size, ours.seconds / tenth.seconds];
    const speeds = [ours, bare].map(({ seconds }) => size / 1e6 / seconds);
    const parquet = join(folder, "small.parquet");
    writeParquet(small, parquet);
    const [columnar, bareColumnar] = [measure(OURS, parquet), measure(BARE_PARQUET, parquet)];
    const times = [columnar, bareColumnar, tenth].map(({ seconds }) => seconds);
    parquetRows.push([name, statSync(parquet).size / 1e6, ...times, columnar.bytes / 1e6]);
    return [name, count.toLocaleString("en"), ...speeds, ...ratios.map((ratio) => `${figure(ratio)}x`)];
  });
  printTable(
    `Reading a ${megabytes} MB CSV file`,
    [
      "layout",
      "rows",
      "MB/s",
      "bare Papa Parse, MB/s",
      "speed ratio",
      "peak memory / file",
      "time for 10x the rows",
    ],
    rows,
  );
  printTable(
    "Reading a tenth of those rows as Parquet",
    ["layout", "MB", "seconds", "bare hyparquet, seconds", "as CSV, seconds", "peak memory, MB"],
    parquetRows,
  );
} finally {
  rmSync(folder, { recursive: true });
}
