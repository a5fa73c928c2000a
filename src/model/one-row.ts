import type { Column, Dataset } from "../data/dataset.js";
import type { Schema } from "../data/schema.js";
import type { Cases, DataInput } from "../io/memory.js";

const datasets = new WeakMap<Schema, Dataset>();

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

  const dataset = datasets.get(schema) ?? emptyRow(schema);
  for (let c = 0; c < dataset.columns.length; c++) {
    const column = dataset.columns[c];
    const cell = listed ? row[c] : row[column.name];
    if (column.kind === "number" && Number.isFinite(cell)) column.values[0] = cell as number;
    else if (column.kind === "category" && typeof cell === "string" && cell !== "") column.values[0] = cell;
    else return undefined;
  }
  return dataset;
}

function emptyRow(schema: Schema): Dataset {
  const columns = schema.columns.map(
    ({ name, kind }): Column =>
      kind === "number" ? { kind, name, values: new Float64Array(1) } : { kind, name, values: [null] },
  );
  const dataset = { size: 1, channels: [], columns };
  datasets.set(schema, dataset);
  return dataset;
}
