import { InputError, OptionError } from "../../common/errors.js";
import { gridChannel, positions, SHORTEST_CURVE, sinceStart } from "../channels.js";
import type { Channel, Dataset, Target } from "../dataset.js";
import { findNamed, quote } from "../names.js";
import { readClock } from "../table/clock.js";
import type { Run } from "../table/runs.js";
import type { Field, Rows, Table } from "../table/table.js";
import { looksLikeClasses } from "../targets.js";
import { namesCase, namesId } from "../vocabulary.js";
import { holdsClock, isIdentifier, kindOf, namesSamples, takeInputs } from "./inputs.js";
import type { Roles } from "./roles.js";
import { readTarget, takeOnlyTarget, takeTarget } from "./target.js";

/** One case for each row: a table, with or without curves among its columns. */
export async function readWide(roles: Roles): Promise<Dataset> {
  const { table } = roles;
  const runs = table.headerless ? readHeaderless(roles) : roles.runs();
  const channels = [...roles.curves];
  for (const run of runs) channels.push(await channelOf(roles, run));
  roles.checkResolved(channels);
  const curveTarget = takeCurveTarget(roles, channels);
  for (const { name } of roles.curves)
    roles.giveCurve(name, curveTarget?.channel.name === name ? "target" : "curve");
  for (const { name, fields } of runs)
    roles.giveCurve(name, curveTarget?.channel.name === name ? "target" : "curve", fields);
  for (const field of roles.times) roles.give(field, "unused", "each row is a case");

  takeIds(roles, channels.length > 0);
  if (!curveTarget) takeOnlyTarget(roles, roles.open, channels.length > 0);
  const dataset: Dataset = {
    size: table.size,
    channels,
    target: curveTarget ?? readTarget(roles),
    columns: takeInputs(roles, [...roles.free]),
    ...idsAndGroups(roles),
    source: roles.source({ layout: channels.length > 0 ? "wide" : "table" }),
  };
  if (dataset.source && table.headerless && channels.length > 0 && roles.targets[0]?.index === 0)
    dataset.source.labelFirst = true;
  return dataset;
}

/** Moves the channel that is named as the target out of `channels`. */
export function takeCurveTarget(roles: Roles, channels: Channel[]): (Target & { kind: "curve" }) | undefined {
  const { target, schema, task } = roles.options;
  const named = roles.unresolved.target;
  if (named.length + roles.targets.length > 1 && named.length > 0) {
    throw new OptionError("target", `names the curve ${quote(named[0])}, which must be the only target.`);
  }
  let name: string | undefined = named[0];
  if (target === undefined && schema?.target?.kind === "curve") name = schema.target.channel.name;
  else if (roles.wantsTarget && channels.length > 1) name = "target";
  const channel = name === undefined ? undefined : findNamed(channels, name);
  if (!channel) return undefined;
  if (task === "classify")
    throw new OptionError("task", `cannot be classify: the target ${quote(channel.name)} is a curve.`);
  channels.splice(channels.indexOf(channel), 1);
  return { kind: "curve", channel };
}

/** The ids and groups of the cases at `rows`. Several id columns are joined by slashes. */
export function idsAndGroups({ table, ids, group }: Roles, rows?: Rows): Pick<Dataset, "ids" | "groups"> {
  const parts = ids.map((field) => table.labels(field, rows));
  const placeOf = (i: number): string => table.placeOf(rows ? rows[i] : i);
  // A case without an id or a group shares it with no other.
  const values = parts[0]?.map((id, i) =>
    parts.length > 1 ? parts.map((part) => part[i] ?? "").join("/") : (id ?? placeOf(i)),
  );
  return {
    ids: values && { name: ids.map(({ name }) => name).join("/"), values },
    groups: group && table.labels(group, rows).map((label, i) => label ?? placeOf(i)),
  };
}

/** Sets aside every column that names or numbers the cases. One is echoed, and one that repeats groups them. */
function takeIds(roles: Roles, hasCurves: boolean): void {
  const { table, ids } = roles;
  const found = roles.open.filter(
    (field) =>
      !holdsClock(field) &&
      (isIdentifier(roles, field) || ((hasCurves || namesCase(field.name)) && namesSamples(roles, field))),
  );
  // Numbers that are the only input, as x in "x,y", are no row count.
  const only = !hasCurves && found.length === roles.free.size;
  const names = found.filter((field) => !only || namesId(field.name) || field.unnamed);
  const counts = (field: Field): boolean => field.unnamed || kindOf(roles, field) === "number";
  if (ids.length === 0 && names.length > 0) {
    ids.push(
      names.find((field) => !counts(field)) ??
        names.find((field) => namesId(field.name)) ??
        names.find((field) => !field.unnamed) ??
        names[0],
    );
  }
  for (const field of ids) roles.give(field, "id");
  for (const field of names.filter((one) => !ids.includes(one))) {
    const distinct = new Set(table.labels(field)).size;
    if (!roles.group && distinct > 1 && distinct < table.size) roles.group = field;
    if (roles.group === field) roles.give(field, "group");
    else roles.give(field, "unused", "names or numbers the cases");
  }
}

/** Without a header, the label is first, unless it is plainly last or absent, and the rest is one curve. */
function readHeaderless(roles: Roles): Run[] {
  const { table, options } = roles;
  const { schema } = options;
  if (options.target === undefined && roles.targets.length <= 1 && table.fields.length > 1) {
    for (const field of roles.targets.splice(0)) roles.free.add(field);
    const label = findLabel(roles);
    if (label) takeTarget(roles, label);
  }
  const fields = table.fields.filter((field) => roles.free.has(field) && !roles.kinds.has(field));
  const ends = [fields[0], fields.at(-1)].filter(
    (field) => field && kindOf(roles, field) === "category" && !table.isEmpty(field),
  );
  const readings = fields.filter((field) => !ends.includes(field));
  const worded = readings.some(
    (field) => field.texts.length > 0 && table.tally(field).words > table.size / 2,
  );
  const labelLast = roles.targets.length > 0 && roles.targets[0].index > 0;
  const plain = schema
    ? schema.channels.length === 0
    : worded || readings.length < (labelLast ? SHORTEST_CURVE : 2);
  if (plain || options.layout === "table") return [];
  return [
    { name: "curve", unnamed: true, fields: readings, numbers: Array.from(positions(readings.length)) },
  ];
}

function findLabel(roles: Roles): Field | undefined {
  const { table, options } = roles;
  const fields = table.fields.filter((field) => roles.free.has(field));
  const [first, last] = [fields[0], fields[fields.length - 1]];
  if (fields.length < 2) return undefined;
  const isText = (field: Field): boolean => kindOf(roles, field) === "category" && !table.isEmpty(field);
  const { schema } = options;
  if (schema) {
    const name =
      schema.target?.kind === "classes"
        ? schema.target.name
        : schema.target?.kind === "numbers"
          ? schema.target.names[0]
          : "";
    if (schema.channels.length === 0) return findNamed(fields, name);
    const label = /^column (?!1$)\d+$/.test(name) ? last : first;
    const points = schema.channels[0].grid?.length ?? 0;
    if (isText(label) || fields.length === points + 1) return label;
    return fields.length !== points && schema.target?.kind === "classes" && table.tally(label).fractions === 0
      ? label
      : undefined;
  }
  if (isText(last) && (!isText(first) || isIdentifier(roles, first))) return last;
  if (isText(first) || table.tally(first).fractions === 0) return first;
  const lastValues = table.numbers(last);
  const classesLast =
    !lastValues.some(Number.isNaN) && new Set(lastValues).size > 1 && looksLikeClasses(lastValues);
  return classesLast ? last : first;
}

async function channelOf(roles: Roles, run: Run): Promise<Channel> {
  const { table, options } = roles;
  for (const field of run.fields) table.checkNumbers(field);
  const axis = run.numbers ? Float64Array.from(run.numbers) : await clockAxis(table, run, options.dateOrder);
  const order = Array.from(axis.keys()).sort((a, b) => axis[a] - axis[b]);
  const fields = order.map((k) => run.fields[k]);
  const times = Float64Array.from(order, (k) => axis[k]);
  const twin = times.findIndex((time, k) => time === times[k + 1]);
  if (twin >= 0) {
    throw new InputError(
      `${table.name}: the columns ${quote(fields[twin].name)} and ${quote(fields[twin + 1].name)} are the same point of a curve.`,
    );
  }
  const flags = {
    unnamed: run.unnamed || undefined,
    positional: table.headerless || undefined,
    clock: !run.numbers || undefined,
  };
  return { ...readingsOf(table, run.name, fields, times), ...flags };
}

async function clockAxis(
  table: Table,
  { fields }: Run,
  order: "dmy" | "mdy" | undefined,
): Promise<Float64Array> {
  const refuse = (k: number, problem: string): Error =>
    new InputError(`${table.name}, the name of column ${fields[k].index + 1}: ${problem}`);
  return sinceStart(
    (
      await readClock(
        fields.map(({ name }) => name),
        { order },
        refuse,
      )
    ).seconds,
  );
}

/** Columns that already lie side by side in time order stay where they are in the table. */
function readingsOf(table: Table, name: string, fields: Field[], times: Float64Array): Channel {
  const { size } = table;
  const offset = fields[0]?.index ?? 0;
  if (fields.every((field, k) => field.index === offset + k)) {
    return gridChannel(name, times, table.cells, { size, offset, stride: table.fields.length });
  }
  const values = new Float64Array(size * fields.length);
  for (let row = 0; row < size; row++) {
    for (let k = 0; k < fields.length; k++) values[row * fields.length + k] = table.numberAt(row, fields[k]);
  }
  return gridChannel(name, times, values, { size });
}
