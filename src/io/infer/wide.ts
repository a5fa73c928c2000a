import { InputError } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import { gridChannel, sinceStart } from "../../data/channels.js";
import type { Channel, Dataset } from "../../data/dataset.js";
import { readClock } from "../table/clock.js";
import { type Field, keyAt, numberAt } from "../table/field.js";
import type { ColumnRun } from "../table/runs.js";
import type { Table } from "../table/table.js";
import { namesId } from "../vocabulary.js";
import { readHeaderless } from "./headerless.js";
import { idsAndGroups, isIdentifier, namesSamples, setAside } from "./ids.js";
import { kindOf, takeInputs } from "./inputs.js";
import type { Roles } from "./roles.js";
import { steadinessOf, twoTargetsError } from "./steadiness.js";
import { findTargetChannel, readTarget, takeOnlyTarget } from "./target.js";
import { partition } from "./timeline.js";

/** One case for each row: a table, with or without curves among its columns. */
export async function readWide(roles: Roles): Promise<Dataset> {
  const { table } = roles;
  const runs = table.headerless ? readHeaderless(roles) : roles.runs();
  const found = [...table.curves, ...(await Promise.all(runs.map((run) => channelOf(roles, run))))];
  const curves = roles.resolve(found);
  const targetChannel = findTargetChannel(roles, curves);
  for (const [k, channel] of found.entries()) {
    const role = channel === targetChannel ? "target" : curves.includes(channel) ? "curve" : "unused";
    roles.giveCurve(channel.name, role, runs[k - table.curves.length]?.fields);
  }
  for (const field of roles.times) roles.give(field, "unused", "each row is a case");
  const channels = curves.filter((channel) => channel !== targetChannel);
  const hasCurves = channels.length > 0;

  setAside(roles, findIdentifiers(roles, hasCurves));
  for (const field of roles.ids) roles.give(field, "id");
  if (!targetChannel) takeOnlyTarget(roles, roles.open, hasCurves);
  checkOneTargetEach(roles);
  const labelFirst = (table.headerless && hasCurves && roles.targets[0]?.index === 0) || undefined;
  return {
    size: table.size,
    channels,
    target: targetChannel ? { kind: "curve", channel: targetChannel } : readTarget(roles),
    columns: takeInputs(roles, [...roles.free]),
    ...idsAndGroups(roles),
    source: { ...roles.source({ layout: curves.length > 0 ? "wide" : "table" }), labelFirst },
  };
}

/** An id whose rows mostly differ in their target is a subject with several cases. In a few ids it is a mistake. */
function checkOneTargetEach({ table, options, ids, targets }: Roles): void {
  const meant = options.id !== undefined || ids.some(({ name }) => namesId(name) && !/name/i.test(name));
  if (!meant || options.schema || ids.length !== 1 || table.distinct(ids[0]) === table.size) return;
  const cases = partition(table, ids);
  for (const field of targets) {
    const found = steadinessOf(field, cases);
    const named = found.changing > 0 && keyAt(ids[0], found.firstChange) !== null;
    if (!named || found.changing > cases.firstRows.length / 2) continue;
    const remedy = `If its rows are separate cases, give --group ${quote(ids[0].name)}.`;
    throw twoTargetsError(table, ids, field, cases, remedy);
  }
}

function findIdentifiers(roles: Roles, hasCurves: boolean): Field[] {
  const found = roles.open.filter(
    (field) => isIdentifier(roles, field) || namesSamples(roles, field, hasCurves),
  );
  // A count that is the only input, as x may be in "x,y", is meant as one.
  const alone = !hasCurves && found.length + (roles.wantsTarget ? 1 : 0) >= roles.free.size;
  return alone
    ? found.filter((field) => namesId(field.name) || field.unnamed || kindOf(roles, field) === "category")
    : found;
}

async function channelOf(roles: Roles, run: ColumnRun): Promise<Channel> {
  const { table } = roles;
  for (const field of run.fields) table.checkNumbers(field);
  const axis = run.numbers ?? (await clockAxis(roles, run));
  const order = Array.from(axis.keys()).sort((a, b) => axis[a] - axis[b]);
  const fields = order.map((k) => run.fields[k]);
  const times = Float64Array.from(order, (k) => axis[k]);
  const twin = times.findIndex((time, k) => time === times[k + 1]);
  if (twin >= 0) {
    const names = `${quote(fields[twin].name)} and ${quote(fields[twin + 1].name)}`;
    throw new InputError(`${table.name}: the columns ${names} are the same point of a curve.`);
  }
  return {
    ...readingsOf(table, run.name, fields, times),
    unnamed: run.unnamed || undefined,
    positional: table.headerless || undefined,
    clock: !run.numbers || undefined,
  };
}

async function clockAxis({ table, options }: Roles, { fields }: ColumnRun): Promise<Float64Array> {
  const names = fields.map(({ name }) => name);
  const refuse = (k: number, problem: string): Error =>
    new InputError(`${table.name}, the name of column ${fields[k].index + 1}: ${problem}`);
  return sinceStart((await readClock(names, options, refuse)).seconds);
}

/** Columns that already lie side by side in time order stay where they are in the table. */
function readingsOf(table: Table, name: string, fields: Field[], times: Float64Array): Channel {
  const { size } = table;
  const { block, offset } = fields[0];
  if (fields.every((field, k) => field.block === block && field.offset === offset + k) && block.width > 0) {
    return gridChannel(name, times, block.values.subarray(0, size * block.width), {
      size,
      offset,
      stride: block.width,
    });
  }
  const values = new Float64Array(size * fields.length);
  for (let row = 0; row < size; row++) {
    for (let k = 0; k < fields.length; k++) values[row * fields.length + k] = numberAt(fields[k], row);
  }
  return gridChannel(name, times, values, { size });
}
