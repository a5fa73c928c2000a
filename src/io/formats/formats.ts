import { InputError } from "../../common/errors.js";
import type { ReadOptions } from "../options.js";
import type { Table } from "../table/table.js";
import type { Input } from "./input.js";

interface DataFormat {
  name: string;
  /** Imports the reader when it is first needed, and its library with it. */
  load(): Promise<{ read(input: Input, options: ReadOptions): Promise<Table> }>;
  /** The extensions that tell the format. */
  extensions: RegExp;
  /** The extensions of the files that are read in a folder, where each holds one case. */
  inFolders?: RegExp;
  /** The bytes that a binary file starts with. They outrank its extension. */
  magic?: string;
  /** What the start of a text file looks like. It counts only without a telling extension. */
  start?: RegExp;
}

/** Text that matches no other format is the last. */
export const FORMATS: DataFormat[] = [
  { name: "arff", load: () => import("./arff.js"), extensions: /^arff$/, start: /^[ \t]*@relation\s/im },
  {
    name: "ts",
    load: () => import("./ts.js"),
    extensions: /^ts$/,
    start: /^[ \t]*@(problemname\s|data\s*$)/im,
  },
  {
    name: "npy",
    load: () => import("./npy.js"),
    extensions: /^npy$/,
    inFolders: /^npy$/,
    magic: "\x93NUMPY",
  },
  {
    name: "xlsx",
    load: () => import("./xlsx.js"),
    extensions: /^xls[xm]$/,
    inFolders: /^xlsx$/,
    magic: "PK\x03\x04",
  },
  {
    name: "json",
    load: () => import("./json.js"),
    extensions: /^(jsonl?|ndjson)$/,
    inFolders: /^jsonl?$/,
    start: /^\s*(\{|\[\s*[[{\]])/,
  },
  {
    name: "csv",
    load: () => import("./csv.js"),
    extensions: /^(csv|tsv|tab)$/,
    inFolders: /^(csv|tsv|tab|txt|dat|asc|prn|dpt|xy)$/,
    start: /^/,
  },
];

const UNSUPPORTED = /^(xls|ods|mat|npz|parquet|feather|h5|hdf5|pkl|rds|rdata|sav|dta|zip|gz|bz2|xz|7z)$/;

export async function readTable(input: Input, options: ReadOptions): Promise<Table> {
  const format = FORMATS.find(({ name }) => name === options.format) ?? (await formatOf(input, options));
  const table = await (await format.load()).read(input, options);
  if (table.size === 0) throw new InputError(`${input.name} has no rows of data.`);
  return table;
}

export function isReadInFolders(file: string): boolean {
  return FORMATS.some(({ inFolders }) => inFolders?.test(extensionOf(file)));
}

function extensionOf(file: string): string {
  return /\.(\w+)$/.exec(file)?.[1].toLowerCase() ?? "";
}

async function formatOf(input: Input, { encoding }: ReadOptions): Promise<DataFormat> {
  const extension = extensionOf(input.name);
  const named = FORMATS.find(({ extensions }) => extensions.test(extension));
  if (!named && UNSUPPORTED.test(extension)) {
    throw new InputError(
      `${input.name}: .${extension} files cannot be read. Unpack it, or save it as CSV, .xlsx or .npy.`,
    );
  }
  const head = String.fromCharCode(...input.read(0, 16));
  const known = FORMATS.find(({ magic }) => magic && head.startsWith(magic)) ?? named;
  if (known) return known;
  const { textPieces } = await import("./text.js");
  const [{ text } = { text: "" }] = textPieces(input, encoding);
  return FORMATS.find(({ start }) => start?.test(text)) as DataFormat;
}
