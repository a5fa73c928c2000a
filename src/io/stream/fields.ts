// Finds a model's columns among the fields of a row.
import { InputError } from "../../common/errors.js";
import { listNames } from "../../common/text.js";
import { nameFinder } from "../../data/names.js";
import type { Schema } from "../../data/schema.js";
import { targetNames } from "../../data/targets.js";
import type { Names } from "../options.js";
import { namesId, namesMachine, namesTime } from "../vocabulary.js";
import type { RowOptions } from "./options.js";

/** Where each part of a row is among its cells. An input that the row lacks is at -1. */
export interface Fields {
  names: readonly string[];
  id: number[];
  time: number[];
  /** Present where a row holds one reading, and names its channel. */
  stacked?: { channel: number; value: number };
  channels: number[];
  columns: number[];
}

export function fieldsOf(names: readonly string[], schema: Schema, options: RowOptions): Fields {
  const { reading, windowing } = schema;
  const find = nameFinder(names.map((name, index) => ({ name, index })));
  const indexOf = (name: string): number =>
    (find(name) ?? (/^\d+$/.test(name) ? find(`column ${name}`) : undefined))?.index ?? -1;
  const indicesOf = (given: Names = []): number[] => {
    const found = [given].flat().flatMap((name) => (find(name) ? [name] : name.split(",")).map(indexOf));
    return found.includes(-1) ? [] : found;
  };
  const inputs = [...schema.channels, ...schema.columns];
  let places = inputs.map(({ name }) => indexOf(name));
  const unused = [...(reading?.ignore ?? []), ...(schema.target ? targetNames(schema.target) : [])];
  const taken = [...places, ...unused.flatMap((names) => indicesOf(names))];
  const other = (test: (name: string) => boolean): number[] =>
    names.flatMap((name, index) => (test(name) && !taken.includes(index) ? [index] : [])).slice(0, 1);
  const chosen = (option: "id" | "time", test: (name: string) => boolean): number[] => {
    const found = indicesOf(options[option] ?? reading?.[option]);
    return found.length > 0 || options[option] !== undefined || !windowing ? found : other(test);
  };
  // A file's plan would have named any other id, which may well number the rows.
  const id = chosen("id", (name) => namesMachine(name) || (!reading && namesId(name)));
  const time = windowing ? chosen("time", namesTime) : [];

  const [channel, value] = (["channel", "value"] as const).map((role) =>
    indexOf(options[role] ?? reading?.[role] ?? role),
  );
  const isStacked = channel >= 0 && value >= 0 && places.slice(0, schema.channels.length).includes(-1);
  const rest = [...names.keys()].filter((index) => !id.includes(index) && !time.includes(index));
  const isUnnamed = schema.channels.some(({ unnamed }) => unnamed) || names[0] === unnamedColumn(0);
  if (isUnnamed && places.includes(-1) && rest.length === inputs.length) places = rest;
  return {
    names,
    id,
    time,
    stacked: isStacked ? { channel, value } : undefined,
    channels: places.slice(0, schema.channels.length),
    columns: places.slice(schema.channels.length),
  };
}

/** The name of a column in a file without a header. */
export function unnamedColumn(index: number): string {
  return `column ${index + 1}`;
}

/** The names of the model's inputs that are among the fields. */
export function inputsIn({ stacked, channels, columns }: Fields, schema: Schema): string[] {
  return [
    ...schema.channels.filter((_, c) => stacked || channels[c] >= 0),
    ...schema.columns.filter((_, c) => columns[c] >= 0),
  ].map(({ name }) => name);
}

/** Refuses fields that lack a column which an option names, or an input that is not among the `known`. */
export function checkFields(fields: Fields, schema: Schema, options: RowOptions, known: Set<string>): void {
  const lacking = [...schema.channels, ...schema.columns].filter(({ name }) => !known.has(name));
  if (lacking.length > 0)
    throw new InputError(`it lacks ${listNames(lacking)}, which the model takes as input.`);
  for (const option of schema.windowing ? (["id", "time"] as const) : (["id"] as const)) {
    const named = [options[option] ?? []].flat().map((name) => ({ name }));
    if (named.length > 0 && fields[option].length === 0)
      throw new InputError(`it lacks ${listNames(named)}, which is to be its ${option}.`);
  }
}
