import { namesRowNumber } from "../vocabulary.js";
import { isIdentifier } from "./ids.js";
import { timeCandidates } from "./keys.js";
import type { Roles } from "./roles.js";
import { takeTime } from "./times.js";

/** The axis down one column, and one case down each of the others. */
export function planColumns(roles: Roles): "columns" {
  const { table } = roles;
  roles.resolve([]);
  takeTime(roles, timeCandidates(roles)[0] ?? [...roles.free].slice(0, 1));
  for (const field of roles.free) {
    const { numbers, words } = table.tally(field);
    if (numbers === 0 && words > 0) roles.give(field, "unused", "text");
    else if (namesRowNumber(field.name) && isIdentifier(roles, field))
      roles.give(field, "unused", "numbers the rows");
  }
  const fields = [...roles.free].filter((field) => !field.unnamed || table.headerless);
  roles.giveCurve("curve", "curve", fields);
  roles.plan.curves = [{ name: "curve", unnamed: true, columns: fields.map(({ index }) => index) }];
  return "columns";
}
