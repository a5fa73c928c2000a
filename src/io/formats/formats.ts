import { InputError } from "../../common/errors.js";
import type { ReadOptions } from "../options.js";
import type { Table } from "../table/table.js";
import { refuseForeign } from "./foreign.js";
import type { Input } from "./input.js";

interface DataFormat {
  name: string;
  /** Imports the reader when it is first needed, and its library with it. */
  load(): Promise<{ read(input: Input, options: ReadOptions): Promise<Table> }>;
  /** The extensions that tell the format. */
  extensions: RegExp;
  /** The extensions of the files that are read in a folder, where each holds one case. */
  inFolders?: RegExp;
  /** The bytes that a binary file starts with, as Latin-1. They outrank its extension. */
  magic?: RegExp;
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
    magic: /^\x93NUMPY/,
  },
  {
    name: "xlsx",
    load: () => import("./xlsx.js"),
    extensions: /^xls[xm]$/,
    inFolders: /^xls[xm]$/,
    magic: /^PK\cC\cD/,
  },
  {
    name: "parquet",
    load: () => import("./parquet.js"),
    extensions: /^(parquet|parq|pq)$/,
    inFolders: /^(parquet|parq|pq)$/,
    magic: /^PAR1\cU/,
  },
  {
    name: "wav",
    load: () => import("./wav.js"),
    extensions: /^wave?$/,
    inFolders: /^wave?$/,
    magic: /^(RIFF|RIFX|RF64).{4}WAVE/s,
  },
  {
    name: "json",
    load: () => import("./json.js"),
    extensions: /^(jsonl?|ndjson)$/,
    inFolders: /^(jsonl?|ndjson)$/,
    start: /^\s*(```\w*\n\s*)?(\{|\[\s*[[{\]])/,
  },
  {
    name: "csv",
    load: () => import("./csv.js"),
    extensions: /^(csv|tsv|tab)$/,
    inFolders: /^(csv|tsv|tab|txt|dat|asc|prn|dpt|xy)$/,
    start: /^/,
  },
];

const GZIP = "\x1f\x8b\x08";
/** Every signature lies within this many bytes. */
const HEAD_BYTES = 512;

export async function readTable(file: Input, options: ReadOptions): Promise<Table> {
  const input = headOf(file).startsWith(GZIP)
    ? await (await import("./gzip.js")).gunzip(file, options)
    : file;
  const format = FORMATS.find(({ name }) => name === options.format) ?? (await formatOf(input, options));
  const table = await (await format.load()).read(input, options);
  if (table.size === 0) throw new InputError(`${input.name} has no rows of data.`);
  return table;
}

export function isReadInFolders(file: string): boolean {
  return FORMATS.some(({ inFolders }) => inFolders?.test(extensionOf(file)));
}

/** In lower case, and without any ".gz" after it. */
export function extensionOf(file: string): string {
  return /\.(\w+)$/.exec(file.replace(/\.gz(ip)?$/i, ""))?.[1].toLowerCase() ?? "";
}

function headOf(input: Input): string {
  return String.fromCharCode(...input.read(0, HEAD_BYTES));
}

async function formatOf(input: Input, { encoding }: ReadOptions): Promise<DataFormat> {
  const [head, extension] = [headOf(input), extensionOf(input.name)];
  const binary = FORMATS.find(({ magic }) => magic?.test(head));
  if (binary) return binary;
  refuseForeign(input.name, head, extension);
  const named = FORMATS.find(({ extensions }) => extensions.test(extension));
  if (named) return named;
  const { textPieces } = await import("./text.js");
  const [{ text } = { text: "" }] = textPieces(input, encoding);
  return FORMATS.find(({ start }) => start?.test(text)) as DataFormat;
}
