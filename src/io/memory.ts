import { InputError } from "../common/errors.js";
import { counted, quote } from "../common/text.js";
import { interleave } from "../data/channels.js";
import type { Column, Dataset, Label, Target } from "../data/dataset.js";
import { checkLimits } from "../data/limits.js";
import { MissingValues } from "../data/missing.js";
import { nameFinder } from "../data/names.js";
import { parseNumber } from "../data/numbers.js";
import type { Schema, TargetSchema } from "../data/schema.js";
import { looksLikeClasses, type TaskOption, withTask } from "../data/targets.js";
import { withoutFills } from "./fills.js";
import { isAbsent, toColumn } from "./memory-columns.js";
import {
  type CurveInput,
  isList,
  isNested,
  isRecord,
  show,
  toChannels,
  toValues,
  type Values,
} from "./memory-curves.js";

type PlainValue = Label | null | undefined;

/** Cases held in memory. Every list has one entry for each case. */
export interface Cases {
  curves?: readonly CurveInput[];
  /** Plain inputs: objects of numbers, dates and categories, or arrays of them. Every field is an input. */
  rows?: readonly (object | ArrayLike<PlainValue | Date>)[];
  /** A label, a number, several numbers (an array or an object) or a curve (`{ t, values }`). Null means none. */
  targets?: ArrayLike<PlainValue | Values | CurveInput | Readonly<Record<string, number | null>>>;
  ids?: ArrayLike<string | number>;
  groups?: ArrayLike<string | number>;
}

export type DataInput = Dataset | Cases;

const FIELDS = ["curves", "rows", "targets", "ids", "groups"];

/** Checks cases held in memory and lays them out as a `Dataset`. A `Dataset` only has `task` applied. */
export function toDataset(input: DataInput, task?: TaskOption): Dataset {
  return isDataset(input) ? withTask(input, task) : fromCopy(copyOf(input), task);
}

/** The rest of `toDataset`, which no longer reads the user's arrays. */
export function fromCopy(copy: Dataset, task?: TaskOption): Dataset {
  const given = withoutFills(copy);
  return withTask(given, task ?? (spellsQuantity(given.target) ? "regress" : undefined));
}

/** Whether labels are measurements left as strings, as a CSV parser leaves them: fractions that mostly differ. */
function spellsQuantity(target: Target | undefined): boolean {
  if (target?.kind !== "classes") return false;
  const labels = target.values.filter((label) => label !== null);
  const numbers = Array.from(new Set(labels), (label) => parseNumber(`${label}`));
  return (
    numbers.length > labels.length / 2 && !numbers.some(Number.isNaN) && !numbers.every(Number.isInteger)
  );
}

export function isDataset(input: DataInput): input is Dataset {
  return isRecord(input) && "size" in input && Array.isArray(input.channels) && Array.isArray(input.columns);
}

/** With a `schema`, only the columns that it names are read, each as the kind that it was in training. */
export function fromCases(cases: Cases, schema?: Schema): Dataset {
  return withoutFills(copyOf(cases, schema), schema);
}

/** The cases as they were given, in arrays of their own. */
export function copyOf(cases: Cases, schema?: Schema): Dataset {
  const size = countCases(cases);
  const { curves, rows, targets, ids, groups } = cases;
  const missing = new MissingValues(schema?.reading?.missing);
  return checkLimits({
    size,
    channels: curves ? toChannels(curves, "curves", schema?.channels) : [],
    columns: rows ? toColumns(rows, "rows", schema?.columns, missing) : [],
    target: targets && toTarget(Array.from(targets), schema?.target),
    ids: ids && { name: "id", values: Array.from(ids, String) },
    groups: groups && Array.from(groups, String),
  });
}

function countCases(cases: unknown): number {
  if (!isRecord(cases) || (cases.curves ?? cases.rows) === undefined) {
    throw new InputError('The data must be a dataset, or an object with "curves", "rows" or both.');
  }
  const lead = cases.curves === undefined ? "rows" : "curves";
  const lengthOf = (field: string): number => {
    const list = cases[field];
    if (!FIELDS.includes(field)) {
      throw new InputError(`The data has the field ${quote(field)}; it may have ${FIELDS.join(", ")}.`);
    }
    if (!isList(list)) throw new InputError(`"${field}" must be an array, not ${show(list)}.`);
    return list.length;
  };
  const size = lengthOf(lead);
  for (const field of Object.keys(cases)) {
    if (cases[field] === undefined || lengthOf(field) === size) continue;
    throw new InputError(
      `"${lead}" has ${counted(size, "case")} but "${field}" has ${lengthOf(field)}; give one for each case.`,
    );
  }
  return size;
}

function toColumns(
  rows: readonly unknown[],
  field: string,
  trained?: Schema["columns"],
  missing?: MissingValues,
): Column[] {
  const cells = new Map<string, unknown[]>();
  const put = (name: string, i: number, cell: unknown): void => {
    if (!cells.has(name)) cells.set(name, new Array(rows.length));
    (cells.get(name) as unknown[])[i] = missing?.has(cell) ? null : cell;
  };
  let width = trained?.length;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (isRecord(row)) {
      for (const name of Object.keys(row)) put(name, i, row[name]);
    } else if (isList(row)) {
      width ??= row.length;
      if (row.length !== width) {
        const remedy = field === "targets" && !trained ? " Give a curve as { values } or { t, values }." : "";
        throw new InputError(
          `${field}[${i}] has ${counted(row.length, "value")}, but ${width} are expected.${remedy}`,
        );
      }
      for (let c = 0; c < width; c++)
        put(trained?.[c].name ?? `${field === "rows" ? "column" : "target"} ${c + 1}`, i, row[c]);
    } else {
      throw new InputError(`${field}[${i}] must be an object or an array, not ${show(row)}.`);
    }
  }
  const given = Array.from(cells, ([name, values]) => ({ name, values }));
  if (!trained) return given.map(({ name, values }) => toColumn(name, values, field));
  const find = nameFinder(given);
  return trained.flatMap((column) => {
    const found = find(column.name);
    return found ? [toColumn(column.name, found.values, field, column)] : [];
  });
}

export function toTarget(given: unknown[], trained?: TargetSchema): Target {
  const targets = given.map((target) => (isAbsent(target) ? null : target));
  const first = targets.find((target) => target !== null);
  if (isNested(first)) return toCompoundTarget(targets, first, trained);
  const bad = targets.findIndex(
    (target) => target !== null && !Number.isFinite(target) && !["string", "boolean"].includes(typeof target),
  );
  if (bad >= 0) {
    throw new InputError(
      `targets[${bad}] must be a label, a finite number or null, not ${show(targets[bad])}.`,
    );
  }
  const classes: Target = { kind: "classes", name: "target", values: targets as (Label | null)[] };
  if (
    trained?.kind === "classes" ||
    targets.some((target) => target !== null && typeof target !== "number")
  ) {
    return classes;
  }
  const values = toValues(targets, () => "targets");
  return !trained && looksLikeClasses(values) ? classes : { kind: "numbers", names: ["target"], values };
}

function toCompoundTarget(
  targets: unknown[],
  first: ArrayLike<unknown> | object,
  trained?: TargetSchema,
): Target {
  const isCurve = isList(isList(first) ? first[0] : (first as { values?: unknown }).values);
  if (trained ? trained.kind === "curve" : isCurve) {
    const channels = toChannels(
      targets,
      "targets",
      trained?.kind === "curve" ? [trained.channel] : undefined,
    );
    if (channels.length > 1) throw new InputError("A target curve must have one channel.");
    return { kind: "curve", channel: { ...channels[0], name: "target" } };
  }
  const expected =
    trained?.kind === "numbers"
      ? trained.names.map((name) => ({ name, kind: "number" as const }))
      : undefined;
  const columns = toColumns(
    targets.map((target) => target ?? {}),
    "targets",
    expected,
  );
  if (columns.length === 0) throw new InputError("The targets hold no numbers to predict.");
  const text = columns.find(({ kind }) => kind !== "number");
  if (text) throw new InputError(`Several targets must all be numbers, but ${quote(text.name)} is text.`);
  const values = interleave(columns.map((column) => column.values as Float64Array));
  return { kind: "numbers", names: columns.map(({ name }) => name), values };
}
