import { gridChannel, packChannel, sinceStart } from "../../data/channels.js";
import type { Channel, Dataset, Recording } from "../../data/dataset.js";
import type { CurvePlan, TablePlan } from "../plan.js";
import { numberAt } from "../table/field.js";
import type { Table } from "../table/table.js";
import { readLong } from "./long.js";
import { LongTable } from "./long-table.js";
import { readTimes } from "./times.js";
import { readValues } from "./values.js";

/** Reads a table as the plan says. `long` saves sorting its rows into cases again, where inference has done so. */
export function applyPlan(table: Table, plan: TablePlan, long?: LongTable): Dataset | Recording {
  if (plan.layout === "columns") return readColumns(table, plan);
  if (plan.layout !== "table" && plan.layout !== "wide")
    return readLong(long ?? new LongTable(table, plan), plan);
  const channelOf = (curve: CurvePlan): Channel => readAlongRows(table, curve);
  return {
    size: table.size,
    channels: plan.curves.map(channelOf),
    ...readValues(table, plan, { channelOf }),
    ...(plan.sequence && { sequence: readSequence(new LongTable(table, plan.sequence)) }),
  };
}

function readSequence({ cases, times }: LongTable): Dataset["sequence"] {
  return { units: cases.of, times: times.values, dated: times.dated === true };
}

function readAlongRows(table: Table, { name, unnamed, columns, axis, clock }: CurvePlan): Channel {
  if (!axis) return table.curves.find((curve) => curve.name === name) as Channel;
  const { size } = table;
  const fields = table.fieldsAt(columns);
  for (const field of fields) table.checkNumbers(field);
  const times = Float64Array.from(axis);
  const flags = { unnamed, clock, positional: table.headerless || undefined };
  const { block, offset } = fields[0];
  // Columns that already lie side by side in time order stay where they are in the table.
  if (fields.every((field, k) => field.block === block && field.offset === offset + k) && block.width > 0) {
    const values = block.values.subarray(0, size * block.width);
    return { ...gridChannel(name, times, values, { size, offset, stride: block.width }), ...flags };
  }
  const values = new Float64Array(size * fields.length);
  for (let row = 0; row < size; row++) {
    for (let k = 0; k < fields.length; k++) values[row * fields.length + k] = numberAt(fields[k], row);
  }
  return { ...gridChannel(name, times, values, { size }), ...flags };
}

/** The axis down one column, and one case down each of the curve's. */
function readColumns(table: Table, { time, curves: [{ name, unnamed, columns }] }: TablePlan): Dataset {
  const { values, clock } = readTimes(table, time);
  const times = clock ? sinceStart(values) : values;
  const fields = table.fieldsAt(columns);
  for (const field of fields) table.checkNumbers(field);
  const curves = fields.map((field) => ({ times, values: table.numbers(field) }));
  return {
    size: fields.length,
    channels: [{ ...packChannel(name, curves, () => table.name), unnamed, clock }],
    columns: [],
    ids: table.headerless ? undefined : { name: "id", values: fields.map(({ name }) => name) },
  };
}
