import { packChannel, sinceStart } from "../../data/channels.js";
import type { Dataset } from "../../data/dataset.js";
import { namesRowNumber } from "../vocabulary.js";
import { isIdentifier } from "./ids.js";
import { timeCandidates } from "./keys.js";
import type { Roles } from "./roles.js";
import { readTimes } from "./times.js";

/** The axis down one column, and one case down each of the others. */
export async function readColumns(roles: Roles): Promise<Dataset> {
  const { table, options } = roles;
  roles.resolve([]);
  const axis = timeCandidates(roles)[0] ?? [...roles.free].slice(0, 1);
  for (const field of axis) roles.give(field, "time");
  const { values, clock, dateOrder } = await readTimes(table, axis, options);
  const times = clock ? sinceStart(values) : values;
  for (const field of roles.free) {
    const { numbers, words } = table.tally(field);
    if (numbers === 0 && words > 0) roles.give(field, "unused", "text");
    else if (namesRowNumber(field.name) && isIdentifier(roles, field))
      roles.give(field, "unused", "numbers the rows");
  }
  const fields = [...roles.free].filter((field) => !field.unnamed || table.headerless);
  const curves = fields.map((field) => {
    table.checkNumbers(field);
    return { times, values: table.numbers(field) };
  });
  const channel = packChannel("curve", curves, () => table.name);
  roles.giveCurve(channel.name, "curve", fields);
  return {
    size: fields.length,
    channels: [{ ...channel, unnamed: true, clock: clock || undefined }],
    columns: [],
    ids: table.headerless ? undefined : { name: "id", values: fields.map(({ name }) => name) },
    source: roles.source({ layout: "columns", time: axis.map(({ name }) => name).join(","), dateOrder }),
  };
}
