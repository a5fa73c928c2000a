import { InputError, OptionError, option } from "../common/errors.js";
import { counted, listNames, listOf, quote } from "../common/text.js";
import type { Dataset, Recording, Target } from "../data/dataset.js";
import { findNamed, nameFinder, nameKey } from "../data/names.js";
import type { DataSource } from "../data/source.js";
import { range } from "../math/matrix.js";
import type { FileRecording } from "./apply/long.js";
import { readValues } from "./apply/values.js";
import type { Input } from "./formats/input.js";
import { takeInputs } from "./infer/inputs.js";
import { Roles } from "./infer/roles.js";
import { planTarget, takeNamedTarget, takeTarget } from "./infer/target.js";
import type { ReadOptions } from "./options.js";
import { openTable } from "./saving.js";
import { type Field, keyAt } from "./table/field.js";
import type { Table } from "./table/table.js";
import { namesId, namesTarget } from "./vocabulary.js";

/** Gives the cases their targets from a second file: by id where both have ids, and else in order. */
export function joinTargets(dataset: Dataset, table: Table, options: ReadOptions): Dataset {
  const { target, task, group, numeric, categorical } = options;
  // Of a model's inputs, this file gives only those that the first lacks.
  const inFirst = nameFinder(dataset.columns);
  const schema = options.schema && {
    ...options.schema,
    channels: [],
    columns: options.schema.columns.filter(({ name }) => !inFirst(name)),
  };
  const source = dataset.source as DataSource;
  const roles = new Roles(table, { target, task, group, numeric, categorical, schema, id: [], time: [] });
  roles.resolve([]);
  const key = findKey(roles, dataset);
  if (key) roles.give(key.field, "id");
  else checkInOrder(roles, dataset, source);
  const rows = key?.rows ?? range(0, table.size);

  takeNamedTarget(roles);
  if (roles.targets.length === 0) {
    const candidates = roles.open.filter(
      (field) => !namesId(field.name) && (table.headerless || !field.unnamed),
    );
    if (candidates.length !== 1 && !table.headerless && !schema) {
      throw new OptionError(
        "target",
        `must say what to predict in ${table.name}: one of ${listNames(candidates)}.`,
      );
    }
    if (candidates.length === 1 || table.headerless) for (const field of candidates) takeTarget(roles, field);
  }
  const stated = [...roles.free].filter((field) => roles.kinds.has(field));
  planTarget(roles, () => rows);
  takeInputs(roles, stated, () => rows);
  const remedy = `${option("numeric")} or ${option("categorical")} makes it an input`;
  for (const field of roles.free) roles.give(field, "unused", remedy);
  const own = roles.finish("table");
  const values = readValues(table, roles.plan, { rows });
  const notes = [...source.notes, ...own.notes];
  const absent = dataset.ids?.values.filter((_, i) => rows[i] < 0) ?? [];
  if (absent.length > 0) notes.push(`The targets file has no row for ${listOf(absent.map(quote), 5)}.`);
  const kept = source.roles.filter(({ role }) => role !== "target");
  return {
    ...dataset,
    target: values.target,
    columns: [...dataset.columns, ...values.columns],
    groups: values.groups ?? dataset.groups,
    source: { ...source, roles: [...kept, ...own.roles], notes },
  };
}

/** Gives a detector's recording its labels from a second file that has a row for each of those of `own`. */
export async function joinRowLabels(
  recording: FileRecording,
  own: Table,
  input: Input,
  { target, encoding, missing, signal }: ReadOptions,
): Promise<Recording> {
  const rows: Dataset = { size: own.size, channels: [], columns: [], source: recording.units.source };
  const table = await readTargetTable(rows, input, { target, encoding, missing, signal });
  if (table.size !== own.size)
    throw new InputError(
      `${own.name} has ${counted(own.size, "row")}, but ${table.name} has ${counted(table.size, "label")}.`,
    );
  const keys = [rows.source?.reading.id ?? [], rows.source?.reading.time?.split(",") ?? []].flat();
  const shared = table.fields.filter(
    (field) => !field.unnamed && keys.some((key) => nameKey(key) === nameKey(field.name)),
  );
  for (const field of shared) {
    const twin = findNamed(own.fields, field.name) as Field;
    const row = range(0, own.size).find((k) => keyAt(field, k) !== keyAt(twin, k));
    if (row !== undefined)
      throw table.errorAt(row, field, `this differs from ${own.name}, whose rows the labels must follow.`);
  }
  const named =
    target ??
    (shared.length > 0
      ? table.fields.filter((field) => !shared.includes(field)).map(({ name }) => name)
      : undefined);
  const labels = joinTargets(rows, table, { target: named, task: "classify" }).target as Target & {
    kind: "classes";
  };
  const classes = [...new Set(labels.values)].filter((label) => label !== null);
  const codes = new Map<unknown, number>(classes.map((label, code) => [label, code]));
  const channel = recording.byRow(labels.name, (row) => codes.get(labels.values[row]) ?? Number.NaN);
  return { ...recording, targets: [channel], classes };
}

export async function readTargetTable(dataset: Dataset, input: Input, options: ReadOptions): Promise<Table> {
  const { encoding, missing, target, task, signal, schema } = options;
  const trained = schema?.reading && { ...schema.reading, sheet: undefined };
  const read = (header?: number): Promise<Table> =>
    openTable(input, { encoding, missing, target, task, signal, header, layout: "table" }, trained);
  const table = await read();
  if (table.curves.length > 0)
    throw new InputError(`${input.name} must be a table of targets, but holds curves.`);
  // In a table of text the first row looks like a header. It is data if it names a case, or a row would be lacking.
  const names = new Set(spellingsOfIds(dataset).flat());
  const [{ name }, ...others] = table.fields;
  const isData =
    names.has(name) || (others.length === 0 && table.size === dataset.size - 1 && !namesTarget(name));
  return isData && !table.headerless ? read(0) : table;
}

/** The column that matches the most ids, and the row that it gives each case. */
function findKey(roles: Roles, dataset: Dataset): { field: Field; rows: Int32Array } | undefined {
  const { table } = roles;
  if (table.fields.length < 2) return undefined;
  const spellings = spellingsOfIds(dataset);
  let best: { field: Field; rows: Int32Array; found: number } | undefined;
  for (const field of roles.open) {
    const labels = table.labels(field);
    const exact = new Map(labels.map((label, row) => [label, row]));
    const loose = new Map(labels.map((label, row) => [label && nameKey(label.replaceAll("\\", "/")), row]));
    const rowOf = (id: string): number | undefined => exact.get(id) ?? loose.get(nameKey(id));
    const rows = Int32Array.from(
      spellings,
      (names) => names.map(rowOf).find((row) => row !== undefined) ?? -1,
    );
    const found = new Set(rows).add(-1).size - 1;
    if (found > (best?.found ?? 0)) best = { field, rows, found };
  }
  if (best) checkUnique(roles, best.field);
  return best;
}

/** A file may be listed with or without its folder and its extension. */
function spellingsOfIds({ ids, source }: Dataset): string[][] {
  const ofPath = (path: string): string[] =>
    [path, path.slice(path.lastIndexOf("/") + 1)].flatMap((name) => [name, name.replace(/\.\w+$/, "")]);
  return ids?.values.map((id) => (source?.reading.layout === "folder" ? ofPath(id) : [id])) ?? [];
}

function checkUnique({ table }: Roles, key: Field): void {
  const seen = new Map<string, number>();
  table.labels(key).forEach((id, row) => {
    const earlier = id === null ? undefined : seen.get(id);
    if (id !== null) seen.set(id, row);
    if (earlier === undefined || table.fields.every((field) => keyAt(field, row) === keyAt(field, earlier)))
      return;
    throw table.errorAt(
      row,
      key,
      `the id ${quote(`${id}`)} already has another target, in ${table.placeOf(earlier)}.`,
    );
  });
}

function checkInOrder({ table }: Roles, { size, ids }: Dataset, source: DataSource): void {
  const hint =
    source.reading.layout === "wide"
      ? ` If each column of ${source.name} is a case, give ${option("layout", "columns")}.`
      : "";
  if (ids && (table.fields.length > 1 || source.reading.layout === "folder")) {
    throw new InputError(
      `No column of ${table.name} holds the names of the cases in ${source.name}, such as ${quote(ids.values[0])}.${hint}`,
    );
  }
  if (table.size !== size) {
    throw new InputError(
      `${source.name} has ${counted(size, "case")}, but ${table.name} has ${counted(table.size, "target")}.${hint}`,
    );
  }
}
