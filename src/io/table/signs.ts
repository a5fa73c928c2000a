/** Per cent and currency signs. Within a column they must agree, since its numbers are on one scale. */

import { quote } from "../../common/text.js";
import { signOf } from "../../data/numbers.js";
import { type Field, numberAt, type SignedCell } from "./field.js";

/** Takes note of a number that is written with more than digits. The field holds the rows before it. */
export function noteSign(field: Field, cell: string, row: number): void {
  const sign = signOf(cell);
  if (!sign || field.signs?.other) return;
  field.signs ??= { first: { row, cell, sign }, next: 0 };
  const { signs } = field;
  signs.other = sign === signs.first.sign ? bareNumber(field, row) : { row, cell, sign };
  signs.next = row + 1;
}

/** The first cell that disagrees with an earlier one of a complete column, and that one. */
export function mixedSigns(field: Field, size: number): [SignedCell, SignedCell] | undefined {
  const { signs } = field;
  const other = signs && (signs.other ?? bareNumber(field, size));
  if (!signs || !other) return undefined;
  return other.row > signs.first.row ? [other, signs.first] : [signs.first, other];
}

export function mixedSignsInWords([cell, earlier]: [SignedCell, SignedCell], place: string): string {
  return `${quote(cell.cell.trim())} and ${quote(earlier.cell.trim())} (${place}) may be on different scales. Write the column in one unit.`;
}

/** A number without a sign among per cents. Accounts name the currency only here and there, and 0 is 0 on any scale. */
function bareNumber(field: Field, end: number): SignedCell | undefined {
  if (field.signs?.first.sign !== "%") return undefined;
  for (let row = field.signs.next; row < end; row++) {
    const value = numberAt(field, row);
    if (value) return { row, cell: `${value}`, sign: "" };
  }
  return undefined;
}
