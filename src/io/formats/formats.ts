import { InputError } from "../../common/errors.js";
import type { Format, ReadOptions } from "../options.js";
import type { Table } from "../table/table.js";
import type { Input } from "./input.js";

/** Each reader is loaded when first needed, and its library with it. */
const READERS: Record<Format, () => Promise<{ read(input: Input, options: ReadOptions): Promise<Table> }>> = {
  csv: () => import("./csv.js"),
  ts: () => import("./ts.js"),
  arff: () => import("./arff.js"),
  npy: () => import("./npy.js"),
  xlsx: () => import("./xlsx.js"),
  json: () => import("./json.js"),
};

const EXTENSIONS: [RegExp, Format][] = [
  [/\.(csv|tsv|tab)$/i, "csv"],
  [/\.ts$/i, "ts"],
  [/\.arff$/i, "arff"],
  [/\.npy$/i, "npy"],
  [/\.xls[xm]$/i, "xlsx"],
  [/\.(json|jsonl|ndjson)$/i, "json"],
];

const UNSUPPORTED = /\.(xls|ods|mat|npz|parquet|feather|h5|hdf5|pkl|rds|rdata|sav|dta|zip|gz|bz2|xz|7z)$/i;

export async function readTable(input: Input, options: ReadOptions): Promise<Table> {
  const { read } = await READERS[options.format ?? (await formatOf(input, options))]();
  const table = await read(input, options);
  if (table.size === 0) throw new InputError(`${input.name} has no rows of data.`);
  return table;
}

/** The extension decides. Without a telling one, as on standard input, the first bytes do. */
async function formatOf(input: Input, { encoding }: ReadOptions): Promise<Format> {
  const unsupported = UNSUPPORTED.exec(input.name)?.[0];
  if (unsupported) {
    throw new InputError(
      `${input.name}: ${unsupported} files cannot be read. Unpack it, or save it as CSV, .xlsx or .npy.`,
    );
  }
  const magic = String.fromCharCode(...input.read(0, 6));
  if (magic === "\x93NUMPY") return "npy";
  if (magic.startsWith("PK\x03\x04")) return "xlsx";
  const named = EXTENSIONS.find(([pattern]) => pattern.test(input.name));
  if (named) return named[1];
  const { textPieces } = await import("./text.js");
  const [{ text } = { text: "" }] = textPieces(input, encoding);
  if (/^[ \t]*@relation\s/im.test(text)) return "arff";
  if (/^[ \t]*@(problemname\s|data\s*$)/im.test(text)) return "ts";
  return /^\s*(\{|\[\s*[[{\]])/.test(text) ? "json" : "csv";
}
