import { quote } from "../../common/text.js";
import { nameKey } from "../../data/names.js";
import { type Field, labelAt } from "../table/field.js";
import type { Rows, Table } from "../table/table.js";

/** Among more labels than this, such as the names of towns, similar ones are to be expected. */
const MOST_LABELS = 100;

/**
 * Refuses a label that looks like a misspelling of a commoner one, such as "Died" among many
 * "died". Spellings that are both in regular use are taken as meant, with a note. `remedy` is how the
 * user can say that they differ.
 */
export function checkSpellings(table: Table, field: Field, remedy: string, rows?: Rows): void {
  const counts = new Map<string, number>();
  for (let i = 0; i < (rows?.length ?? table.size); i++) {
    const label = rows?.[i] === -1 ? null : labelAt(field, rows ? rows[i] : i);
    if (label !== null) counts.set(label, (counts.get(label) ?? 0) + 1);
  }
  if (counts.size > MOST_LABELS) return;
  const usual = new Map<string, [label: string, count: number]>();
  let note: string | undefined;
  for (const [label, count] of [...counts].sort(([, a], [, b]) => b - a)) {
    const key = nameKey(label).replace(/(?<=.)\.0*$/, "");
    const [other, otherCount] = usual.get(key) ?? [label, count];
    if (other === label) usual.set(key, [label, count]);
    else if (otherCount >= (count === 1 ? 2 : 4 * count)) {
      const problem = `${quote(label)} is ${quote(other)} elsewhere. Spell them alike, or give ${remedy} if they differ.`;
      throw table.errorAt(table.labels(field).indexOf(label), field, problem);
    } else note ??= `${quote(other)} and ${quote(label)} in ${quote(field.name)} count as different.`;
  }
  if (note) table.notes.push(note);
}
