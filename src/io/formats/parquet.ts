import {
  type AsyncBuffer,
  type ColumnData,
  type Compressors,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaTree,
} from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { checkLimit, checkUnpacked } from "../../data/limits.js";
import { isRecord } from "../memory-curves.js";
import type { ReadOptions } from "../options.js";
import { reportReading } from "../progress.js";
import type { Table } from "../table/table.js";
import { type Column, tableOfColumns } from "./columns.js";
import { bufferOf, decoding, type Input, inputOf } from "./input.js";
import { indexColumns } from "./pandas.js";
import { type Convert, converterOf, PARSERS, pandasOf } from "./parquet-types.js";

/** A value counts as this many unpacked bytes at least, since a run of equal ones is stored as one. */
const BYTES_PER_VALUE = 2;

export async function read(input: Input, options: ReadOptions): Promise<Table> {
  checkLimit("delimitedBytes", input.size, input.name);
  const content = await decoding(input, "Parquet file", options, () => readColumns(input, options));
  return tableOfColumns({ name: input.name, format: "Parquet", unit: "row", ...content }, options);
}

async function readColumns(
  input: Input,
  options: ReadOptions,
): Promise<{ columns: Column[]; categorical: string[] }> {
  const file: AsyncBuffer = {
    byteLength: input.size,
    slice: (start, end = input.size) => bufferOf(inputOf(input.name, input.read(start, end))),
  };
  const metadata = await parquetMetadataAsync(file);
  checkSize(input, metadata);
  const pandas = pandasOf(metadata);
  const columns = await readGroups(
    file,
    metadata,
    (node) => converterOf(node, pandas.columns.get(node.element.name)),
    options,
  );
  // pandas stores its row keys last, and shows them first.
  const index = columns.filter(([name]) => pandas.index.includes(name));
  const rest = columns.filter((column) => !index.includes(column)).flatMap(flattened);
  const bare = index.filter(([name]) => name.startsWith("__index_level_"));
  const keys = bare[0]?.[1].map((_, i) => bare.map(([, values]) => values[i])) ?? [];
  const ranges = pandas.index.flatMap((level) => rangeColumn(level, columns[0]?.[1].length ?? 0));
  const named = [...ranges, ...index.filter((column) => !bare.includes(column)), ...rest];
  return {
    columns: [
      ...indexColumns(
        keys,
        named.map(([name]) => name),
      ),
      ...named,
    ],
    categorical: [...pandas.columns]
      .filter(([, { pandas_type }]) => pandas_type === "categorical")
      .map(([name]) => name),
  };
}

/** pandas stores evenly spaced row keys, such as years, as a rule. Those without a name only number the rows. */
function rangeColumn(level: unknown, length: number): Column[] {
  if (!isRecord(level) || level.kind !== "range" || typeof level.name !== "string") return [];
  return [[level.name, Array.from({ length }, (_, k) => Number(level.start) + k * Number(level.step))]];
}

/** Decodes one group of rows at a time. */
async function readGroups(
  file: AsyncBuffer,
  metadata: FileMetaData,
  converter: (node: SchemaTree) => Convert,
  options: ReadOptions,
): Promise<Column[]> {
  const compressors = await compressorsFor(metadata);
  const size = metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
  const { children } = parquetSchema(metadata);
  const columns = new Map(
    children.map((node) => [node.element.name, { values: [] as unknown[], convert: converter(node) }]),
  );
  let done = 0;
  for (const group of metadata.row_groups) {
    const chunks: ColumnData[] = [];
    const own = { ...metadata, num_rows: group.num_rows, row_groups: [group] };
    await parquetRead({
      file,
      metadata: own,
      compressors,
      parsers: PARSERS,
      onChunk: (chunk) => chunks.push(chunk),
    });
    for (const { columnName, columnData } of chunks) {
      const column = columns.get(columnName);
      for (let k = 0; column && k < columnData.length; k++) column.values.push(column.convert(columnData[k]));
    }
    done += Number(group.num_rows);
    if ([...columns.values()].some(({ values }) => values.length !== done))
      throw new Error("a column does not have one value for each row");
    await reportReading(options, (0.5 * done) / Math.max(1, size));
  }
  return Array.from(columns, ([name, { values }]) => [name, values]);
}

/** A struct's fields are columns, unless it is a curve with its times. */
function flattened([name, values]: Column): Column[] {
  const first = values.find((value) => value !== null && value !== undefined);
  if (!isRecord(first) || "values" in first) return [[name, values]];
  return Object.keys(first).flatMap((key) =>
    flattened([`${name}.${key}`, values.map((value) => (isRecord(value) ? value[key] : null))]),
  );
}

/** Adds up the pages' own headers, since those are what the library allocates by. */
function checkSize(input: Input, { row_groups }: FileMetaData): void {
  let [rows, cells, values, bytes] = [0, 0, 0, 0];
  const check = (): void => {
    checkLimit("rows", rows, input.name);
    checkLimit("cells", Math.max(cells, values), input.name);
    const unpacked = Math.max(bytes, BYTES_PER_VALUE * Math.max(cells, values));
    checkUnpacked(unpacked, input.size, input.name, "If that is right, save it as CSV.");
  };
  for (const { columns, num_rows } of row_groups) {
    rows += Math.abs(Number(num_rows));
    cells += Math.abs(Number(num_rows)) * columns.length;
    check();
    for (const { meta_data } of columns) {
      const start = Number(meta_data?.dictionary_page_offset || meta_data?.data_page_offset);
      const chunk = input.read(start, start + Number(meta_data?.total_compressed_size));
      const reader = { view: new DataView(chunk.buffer, chunk.byteOffset, chunk.length), offset: 0 };
      while (reader.offset < chunk.length - 1) {
        const header = parquetHeader(reader);
        const page = header.data_page_header ?? header.data_page_header_v2 ?? header.dictionary_page_header;
        const sizes = [header.compressed_page_size, header.uncompressed_page_size, page?.num_values ?? 0];
        if (!sizes.every((size) => Number.isInteger(size) && size >= 0))
          throw new Error("a page has no valid size");
        reader.offset += sizes[0];
        bytes += sizes[1];
        values += sizes[2];
        check();
      }
    }
  }
}

/** The reader itself knows Snappy, which is the commonest by far. */
async function compressorsFor({ row_groups }: FileMetaData): Promise<Compressors | undefined> {
  const isKnown = row_groups.every(({ columns }) =>
    columns.every(({ meta_data }) => /^(UNCOMPRESSED|SNAPPY)$/.test(`${meta_data?.codec}`)),
  );
  if (isKnown) return undefined;
  const { compressors, decompressZstd } = await import("hyparquet-compressors");
  return { ...compressors, ZSTD: (packed, length) => decompressZstd(packed, new Uint8Array(length)) };
}
