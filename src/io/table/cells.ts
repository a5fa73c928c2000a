/** Spreadsheets and JSON hold numbers as such. Text files hold only strings. */
export type Cell = string | number;

export interface Row {
  cells: Cell[];
  line: number;
}

/** Text without what cannot be seen: padding, control and colour codes, and how accents are stored. */
export function cleanText(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.trim();
  return text
    .normalize("NFC")
    .replace(/\p{Cc}\[[\d;]*m|[\0\u200b\ufeff]/gu, "")
    .replace(/[\u00a0\u202f]/g, " ")
    .trim();
}

/** A zero-width space, which `cleanText` removes. */
const LITERAL = "\u200b";

/** Marks text that a file vouches for, such as the class "NA", so that it is not taken as missing. */
export function literal(text: string): string {
  return text + LITERAL;
}

export function isLiteral(cell: string): boolean {
  return cell.length > 1 && cell.endsWith(LITERAL);
}

export function isBlank(cell: Cell): boolean {
  return typeof cell === "string" && cell.trim() === "";
}

/** The rows that are not blank, numbered from 1. */
export function filledRows(rows: unknown[][], toCell: (value: unknown) => Cell): Row[] {
  return rows
    .map((row, r) => ({ cells: row.map(toCell), line: r + 1 }))
    .filter(({ cells }) => !cells.every(isBlank));
}

/** The most frequent value; of equals, the one that reached that count last. */
export function commonest(values: readonly number[]): number {
  const counts = new Map<number, number>();
  let best = values[0];
  for (const value of values) {
    counts.set(value, (counts.get(value) ?? 0) + 1);
    if ((counts.get(value) as number) >= (counts.get(best) as number)) best = value;
  }
  return best;
}

/** The fraction of items that pass, or 0 if there are none. */
export function fractionOf<T>(items: readonly T[], test: (item: T, index: number) => boolean): number {
  return items.length === 0 ? 0 : items.filter(test).length / items.length;
}
