import { InputError, OptionError } from "../../common/errors.js";
import { counted, listNames, listOf, quote } from "../../common/text.js";
import type { Dataset } from "../../data/dataset.js";
import { nameKey } from "../../data/names.js";
import type { DataSource } from "../../data/source.js";
import { range } from "../../math/matrix.js";
import { readTable } from "../formats/formats.js";
import type { Input } from "../formats/input.js";
import type { ReadOptions } from "../options.js";
import { type Field, keyAt } from "../table/field.js";
import type { Table } from "../table/table.js";
import { namesId, namesTarget } from "../vocabulary.js";
import { idsAndGroups } from "./ids.js";
import { takeInputs } from "./inputs.js";
import { Roles } from "./roles.js";
import { readTarget, takeNamedTarget, takeTarget } from "./target.js";

/** Gives the cases their targets from a second file: by id where both have ids, and else in order. */
export async function joinTargets(dataset: Dataset, input: Input, options: ReadOptions): Promise<Dataset> {
  const table = await readTargetTable(dataset, input, options);
  const { target, task, group, numeric, categorical, schema } = options;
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
  const joined = {
    ...dataset,
    target: readTarget(roles, () => rows),
    columns: [
      ...dataset.columns,
      ...takeInputs(
        roles,
        [...roles.free].filter((field) => roles.kinds.has(field)),
        () => rows,
      ),
    ],
    groups: idsAndGroups(roles, rows).groups ?? dataset.groups,
  };
  for (const field of roles.free) roles.give(field, "unused", "--numeric or --categorical makes it an input");
  const own = roles.source(source.reading);
  const absent = dataset.ids?.values.filter((_, i) => rows[i] < 0) ?? [];
  if (absent.length > 0) own.notes.push(`${table.name} has no row for ${listOf(absent.map(quote), 5)}.`);
  const kept = source.roles.filter(({ role }) => role !== "target");
  return {
    ...joined,
    source: { ...source, roles: [...kept, ...own.roles], notes: [...source.notes, ...own.notes] },
  };
}

async function readTargetTable(dataset: Dataset, input: Input, options: ReadOptions): Promise<Table> {
  const { encoding, target, task } = options;
  const read = (header?: number): Promise<Table> =>
    readTable(input, { encoding, target, task, header, layout: "table" });
  const table = await read();
  if (table.curves.length > 0)
    throw new InputError(`${input.name} must be a table of targets, but holds curves.`);
  // Rows of words give no sign of a header. The first is data if it names a case, or completes their number.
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
      ? ` If each column of ${source.name} is a case, give --layout columns.`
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
