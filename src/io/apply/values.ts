import { interleave } from "../../data/channels.js";
import type { Channel, Column, Dataset, Target } from "../../data/dataset.js";
import { isMissingNumber } from "../../data/numbers.js";
import type { CurvePlan, TablePlan } from "../plan.js";
import { isDatedInput, readDates } from "../table/dates.js";
import type { Field } from "../table/field.js";
import type { Rows, Table } from "../table/table.js";

/** Where a layout keeps its cases. By default each row is one. */
interface CaseRows {
  /** Each case's row, for its id and group. */
  rows?: Rows;
  /** Each case's row for one column, where that may be another. */
  rowsOf?: (field: Field) => Rows;
  channelOf?: (curve: CurvePlan) => Channel;
}

/** All that cases have beside their input curves: the target, plain inputs, ids and groups. */
export function readValues(
  table: Table,
  { target, inputs, id, group }: TablePlan,
  { rows, rowsOf = () => rows, channelOf }: CaseRows,
): Omit<Dataset, "size" | "channels"> {
  // A case without an id or a group shares it with no other.
  const labelsOf = (field: Field): string[] =>
    table.labels(field, rows).map((label, i) => label ?? table.placeOf(rows ? rows[i] : i));
  const ids = table.fieldsAt(id);
  const [first, ...others] = ids.map(labelsOf);
  const values =
    others.length > 0 ? first.map((one, i) => [one, ...others.map((part) => part[i])].join("/")) : first;
  return {
    target:
      target?.kind === "curve"
        ? channelOf && { kind: "curve", channel: channelOf(target.curve) }
        : target && readTarget(table, table.fieldsAt(target.columns), target.kind, rowsOf),
    columns: inputs.map((input) => {
      const { column, kind } = input;
      const field = table.fields[column];
      if (isDatedInput(input))
        return {
          kind: "number",
          name: field.name,
          dated: true,
          values: readDates(table, input, rowsOf(field)),
        };
      if (kind === "number") table.checkNumbers(field);
      return readColumn(table, field, kind, rowsOf(field));
    }),
    ids: values && { name: ids.map(({ name, unnamed }) => (unnamed ? "id" : name)).join("/"), values },
    groups: group === undefined ? undefined : labelsOf(table.fields[group]),
  };
}

/** A column's values at `rows`. Text among numbers reads as missing. */
export function readColumn(table: Table, field: Field, kind: Column["kind"], rows?: Rows): Column {
  const { name } = field;
  return kind === "number"
    ? { kind, name, values: table.numbers(field, rows) }
    : { kind, name, values: table.labels(field, rows) };
}

export function readLabels(table: Table, field: Field, rows?: Rows): (string | null)[] {
  const labels = table.labels(field, rows);
  const { numbers, words } = table.tally(field);
  // Among numbered classes a dash is a gap, though "none" may still be a class.
  const isGap = (label: string | null): boolean =>
    label === null || (isMissingNumber(label) && !/^none$/i.test(label));
  return numbers > 0 && words === 0 ? labels.map((label) => (isGap(label) ? null : label)) : labels;
}

function readTarget(
  table: Table,
  fields: Field[],
  kind: "classes" | "numbers",
  rowsOf: (field: Field) => Rows,
): Target {
  const names = fields.map(({ name }) => name);
  if (kind === "classes")
    return { kind, name: names[0], values: readLabels(table, fields[0], rowsOf(fields[0])) };
  for (const field of fields) table.checkNumbers(field);
  return { kind, names, values: interleave(fields.map((field) => table.numbers(field, rowsOf(field)))) };
}
