import { unpaddedLength } from "../../data/channels.js";
import type { Channel, Dataset } from "../../data/dataset.js";
import type { TimedRecording } from "../../data/windows/grid.js";
import type { CurvePlan, TablePlan } from "../plan.js";
import type { Field } from "../table/field.js";
import type { Rows } from "../table/table.js";
import type { LongTable } from "./long-table.js";
import { RowOrder } from "./row-order.js";
import { readLabels, readValues } from "./values.js";

/** A file's recording, which can still make a channel of one value for each of the file's rows. */
export interface FileRecording extends TimedRecording {
  byRow(name: string, valueAt: (row: number) => number): Channel;
}

/** One case for each id, on its own times. In a recording each id is a unit, and each row has a target. */
export function readLong(long: LongTable, plan: TablePlan): Dataset | FileRecording {
  const { table, size } = long;
  const { layout, timeOrigin, stacked, target } = plan;
  let order: RowOrder | undefined;
  const allRows = (): RowOrder => (order ??= new RowOrder(long, timeOrigin));
  const channelOf = (curve: CurvePlan): Channel => {
    const { name, unnamed, columns } = curve;
    // Without a target, a lone channel is the one to forecast.
    const isTarget = target
      ? !plan.curves.includes(curve) || plan.otherTargets?.includes(name)
      : plan.curves.length === 1;
    const field = table.fields[columns[0] ?? stacked?.value];
    if (curve.text) return textChannel(table.labels(field), name, allRows());
    table.checkNumbers(field);
    const rows =
      columns.length > 0
        ? allRows()
        : new RowOrder(long, timeOrigin, long.channelRows.get(name) ?? new Int32Array());
    const channel = {
      ...rows.channel(field, name, plan.sum ? (isTarget ? "sum" : "mean") : undefined),
      unnamed,
    };
    return layout === "recording" ? channel : unpadded(channel);
  };
  const where = {
    rows: long.cases.firstRows,
    rowsOf: (field: Field): Rows => long.variation(field).rows,
    channelOf,
  };
  const channels = plan.curves.map(channelOf);
  if (layout !== "recording") return { size, channels, ...readValues(table, plan, where) };

  const units = { size, channels, ...readValues(table, { ...plan, target: undefined }, where) };
  const recording = {
    units,
    byRow: (name: string, valueAt: (row: number) => number) => allRows().coded(name, valueAt),
    starts: long.times.dated ? long.starts : undefined,
    notation: long.notation(),
  };
  if (target?.kind === "curve") {
    const others = plan.otherTargets?.flatMap((name) => channels.filter((one) => one.name === name)) ?? [];
    const inputs = channels.filter((one) => !others.includes(one));
    return {
      ...recording,
      units: { ...units, channels: inputs },
      targets: [channelOf(target.curve), ...others],
    };
  }
  const fields = table.fieldsAt(target?.columns ?? []);
  if (target?.kind !== "classes")
    return { ...recording, targets: fields.map(({ name, index }) => channelOf({ name, columns: [index] })) };
  const labels = readLabels(table, fields[0]);
  const classes = [...new Set(labels)].filter((label) => label !== null);
  const codes = new Map<unknown, number>(classes.map((label, code) => [label, code]));
  const coded = allRows().coded(fields[0].name, (row) => codes.get(labels[row]) ?? Number.NaN);
  return { ...recording, targets: [coded], classes };
}

/** An empty cell is the level "". */
function textChannel(labels: (string | null)[], name: string, rows: RowOrder): Channel {
  const levels = [...new Set(labels.map((label) => label ?? ""))];
  const codes = new Map(levels.map((level, code) => [level, code]));
  return { ...rows.coded(name, (row) => codes.get(labels[row] ?? "") as number), levels };
}

/** The channel without the gaps that end its cases, so that a case with no readings is empty. */
function unpadded(channel: Channel): Channel {
  const { values, valueStart, length, positional } = channel;
  const kept = length.map((count, i) => unpaddedLength(values, valueStart[i], count));
  return { ...channel, length: kept, ...(positional && { bareLength: length }) };
}
