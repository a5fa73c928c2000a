import { quote } from "../../common/text.js";
import type { Channel, Column } from "../../data/dataset.js";
import { checkLimit } from "../../data/limits.js";
import { findNamed } from "../../data/names.js";
import type { ReadPlan } from "../../data/source.js";
import { type Field, labelAt } from "../table/field.js";
import { namesId, namesRowNumber } from "../vocabulary.js";
import { isIdentifier, setAside } from "./ids.js";
import { kindOf, takeInputs } from "./inputs.js";
import type { Stacked } from "./keys.js";
import type { LongFile } from "./long-file.js";
import type { Roles } from "./roles.js";
import { checkSpellings } from "./spellings.js";
import { gatherRows, partition } from "./timeline.js";

/** A file of this many cases or fewer may lack one of a model's channels by chance. */
const FEW_CASES = 3;

/** The channels: those named in a column, and the columns of numbers that change within a case. */
export function takeChannels(file: LongFile, timeOrigin: ReadPlan["timeOrigin"]): Channel[] {
  const { roles, stacked } = file;
  const fields = channelFields(file);
  checkLimit("channels", fields.length, roles.table.name);
  const columns = fields.map((field) => {
    roles.give(field, "curve");
    return file.channel(field, timeOrigin);
  });
  return roles.resolve([...(stacked ? stackedChannels(file, stacked, timeOrigin) : []), ...columns]);
}

/** The free columns that hold measurements. */
export function measuresOf(roles: Roles): Field[] {
  const { table, options } = roles;
  const numbersRows = (field: Field): boolean =>
    !table.headerless &&
    (field.unnamed ||
      namesId(field.name) ||
      namesRowNumber(field.name) ||
      (field.index === 0 && roles.ids.length > 0)) &&
    isIdentifier(roles, field);
  return [...roles.free].filter((field) => {
    if (kindOf(roles, field) !== "number") return false;
    return roles.kinds.has(field) ? !options.schema : !numbersRows(field);
  });
}

function channelFields(file: LongFile): Field[] {
  const { roles, stacked } = file;
  const trained = roles.options.schema?.channels ?? [];
  const known = [...roles.free].filter((field) => findNamed(trained, field.name));
  if (trained.length > 0 && (known.length > 0 || stacked || !trained.some(({ unnamed }) => unnamed)))
    return known;
  const measures = measuresOf(roles).filter((field) => !roles.table.isEmpty(field));
  // In one unit's recording, a number that never changed is a quiet sensor.
  if (file.size === 1 && roles.options.window !== undefined) return measures;
  const changing = measures.filter((field) => file.steadiness(field).changing > 0);
  return changing.length > 0 || stacked ? changing : measures;
}

function stackedChannels(
  file: LongFile,
  { channel, value }: Stacked,
  timeOrigin: ReadPlan["timeOrigin"],
): Channel[] {
  const { table, options } = file.roles;
  const { of, firstRows } = partition(table, [channel]);
  checkLimit("channels", firstRows.length, table.name);
  checkLimit("cells", firstRows.length * file.size, table.name);
  table.checkNumbers(value);
  if (options.channel === undefined) checkSpellings(table, channel, `--channel ${quote(channel.name)}`);
  const { rows, starts } = gatherRows(of, firstRows.length);
  const present = Array.from(firstRows, (row, c) => {
    const name = labelAt(channel, row);
    if (name === null) throw table.errorAt(row, channel, "the channel's name is missing.");
    return { name, rows: rows.subarray(starts[c], starts[c + 1]) };
  }).sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));

  const trained = options.schema?.reading?.channel ? options.schema.channels : [];
  const lacking = trained.filter(({ name }) => !findNamed(present, name) && !findNamed(table.fields, name));
  const empty = lacking.length <= trained.length / 2 && file.size <= FEW_CASES ? lacking : [];
  for (const { name } of empty) table.notes.push(`No case has readings of ${quote(name)}.`);
  return [...present, ...empty.map(({ name }) => ({ name, rows: new Int32Array() }))].map((one) =>
    file.timeline(timeOrigin, one.rows).channel(value, one.name),
  );
}

/** Sets aside the free columns that cannot be plain inputs, and returns the rest. */
export function steadyFields(file: LongFile): Field[] {
  const { roles } = file;
  const { table, options } = roles;
  for (const field of options.schema ? [] : roles.free) {
    const { changing, firstChange } = file.steadiness(field);
    if (changing === 0) continue;
    if (roles.kinds.has(field))
      throw table.errorAt(firstChange, field, "a category must not change within a case.");
    roles.give(field, "unused", "changes within a case, and is no measurement");
  }
  const { firstRows } = file.cases;
  const identifiers = roles.open.filter((field) => isIdentifier(roles, field, firstRows));
  setAside(roles, identifiers, firstRows);
  // Where a subject and a trial make the id, the trials of one subject belong together.
  if (roles.ids.length > 1 && namesId(roles.ids[0].name)) roles.group ??= roles.ids[0];
  return roles.open;
}

/** The plain inputs: the columns still free, each with one value for a case. */
export function takeColumns(file: LongFile): Column[] {
  return takeInputs(file.roles, [...file.roles.free], (field) => file.steadiness(field).rows);
}
