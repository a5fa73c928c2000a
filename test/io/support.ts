import writeWorkbook from "write-excel-file/node";
import { type Channel, curveAt, type Dataset } from "../../src/data/dataset.js";
import { schemaOf } from "../../src/data/schema.js";
import { type ParseOptions, parseDataset } from "../../src/io/parse.js";

export type Cell = string | number | Date | null;

export const count = (length: number) => Array.from({ length }, (_, k) => k);

/** Eight readings that differ from case to case, and neither only rise nor only fall. */
export const readings = (i: number) => count(8).map((k) => ((i * 5 + k * k * 3) % 11) / 4 - 0.875);

export const numbered = (stem: string, length = 8) => count(length).map((k) => `${stem}${k + 1}`);

export const csv = (rows: Cell[][], separator = ",") =>
  `${rows.map((row) => row.join(separator)).join("\n")}\n`;

export function read(content: string | Uint8Array | Cell[][], options: ParseOptions = {}) {
  return parseDataset(Array.isArray(content) ? csv(content) : content, { name: "data.csv", ...options });
}

/** The schema as a model file gives it back. */
export const savedSchema = (dataset: Dataset) => JSON.parse(JSON.stringify(schemaOf(dataset)));

export function curvesOf(channel: Channel) {
  return count(channel.length.length).map((i) => {
    const { times, values, origin } = curveAt(channel, i);
    return { t: Array.from(times, (time) => time - origin), values: Array.from(values) };
  });
}

/** A dataset as plain values, to compare. */
export function plain({ channels, columns, target, ids, groups }: Dataset) {
  return {
    channels: Object.fromEntries(channels.map((channel) => [channel.name, curvesOf(channel)])),
    columns: Object.fromEntries(columns.map(({ name, values }) => [name, Array.from<unknown>(values)])),
    target:
      target && (target.kind === "curve" ? curvesOf(target.channel) : Array.from<unknown>(target.values)),
    ids: ids?.values,
    groups,
  };
}

export async function readPlain(...given: Parameters<typeof read>) {
  return plain(await read(...given));
}

export function workbook(sheets: Record<string, Cell[][]>): Promise<Uint8Array> {
  const toCell = (value: Cell) => (value instanceof Date ? { value, format: "yyyy-mm-dd hh:mm" } : value);
  const data = Object.entries(sheets).map(([sheet, rows]) => ({
    sheet,
    data: rows.map((row) => row.map(toCell)),
  }));
  return writeWorkbook(data).toBuffer();
}

/** A version 1 .npy file, laid out as NumPy's format description says. */
export function npy(descr: string, shape: number[], data: ArrayBufferView, fortran = false) {
  const dictionary = `{'descr': '${descr}', 'fortran_order': ${fortran ? "True" : "False"}, 'shape': (${shape},), }`;
  const header = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${dictionary.padEnd(117)}\n`, "latin1");
  return Buffer.concat([header, new Uint8Array(data.buffer)]);
}
