import type { Column, Dataset } from "../data/dataset.js";
import type { FillSet } from "../data/fill-values.js";
import { MissingValues } from "../data/missing.js";
import type { Schema } from "../data/schema.js";
import { trainedFills } from "../io/fills.js";
import type { Cases, DataInput } from "../io/memory.js";

/** An empty row to fill, and what reads as missing in it. */
interface Prepared {
  dataset: Dataset;
  fills: FillSet[];
  missing: MissingValues;
}

const prepared = new WeakMap<Schema, Prepared>();

/**
 * A short cut for a server that predicts one tidy table row at a time, where laying the row out would
 * cost ten times the prediction. The result is valid until the next call. Any other input, or a cell
 * that needs matching, converting or refusing, gives undefined and is left to `conform`.
 */
export function asOneRow(input: DataInput, schema: Schema): Dataset | undefined {
  const rows = (input as Cases | undefined)?.rows;
  if (schema.channels.length > 0 || rows?.length !== 1 || Object.keys(input).length !== 1) return undefined;
  const row = rows[0] as Record<string | number, unknown>;
  if (typeof row !== "object" || row === null) return undefined;
  const listed = Array.isArray(row) || ArrayBuffer.isView(row);
  if (listed && (row as Partial<unknown[]>).length !== schema.columns.length) return undefined;

  const { dataset, fills, missing } = prepared.get(schema) ?? prepare(schema);
  for (let c = 0; c < dataset.columns.length; c++) {
    const column = dataset.columns[c];
    const cell = listed ? row[c] : row[column.name];
    if (column.kind === "number" && Number.isFinite(cell) && !fills[c].has(cell as number))
      column.values[0] = cell as number;
    else if (column.kind === "category" && typeof cell === "string" && cell !== "" && !missing.has(cell))
      column.values[0] = cell;
    else return undefined;
  }
  return dataset;
}

function prepare(schema: Schema): Prepared {
  const columns = schema.columns.map(
    ({ name, kind }): Column =>
      kind === "number" ? { kind, name, values: new Float64Array(1) } : { kind, name, values: [null] },
  );
  const row = {
    dataset: { size: 1, channels: [], columns },
    fills: schema.columns.map((column) => trainedFills(schema, column)),
    missing: new MissingValues(schema.reading?.missing),
  };
  prepared.set(schema, row);
  return row;
}
