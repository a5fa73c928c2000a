import { commonest } from "./cells.js";
import { extentOf, type Head, isFitForNames, isValue, isWord } from "./head.js";

/** Titles and export details must end within this many rows. */
const MOST_TITLE_ROWS = 200;
/** A line of export details is a key, a value and at most a unit. */
const WIDEST_DETAIL = 3;

/** How many rows stand above the table: titles, comments and export details. */
export function countTitles(head: Head): number {
  const last = Math.min(MOST_TITLE_ROWS, head.rows.length - 1);
  const spread = commonest(head.rows.slice(-20).map(({ cells }) => extentOf(cells)));
  let top = 0;
  while (top < last && isTitle(head, top, spread)) top++;
  // Details may be as wide as a narrow table, so they are known only by the row of names after them.
  for (let r = top + 1; r < last && isDetail(head.at(r - 1)); r++) {
    const afterGap = head.rows[r].line > head.rows[r - 1].line + 1;
    if ((afterGap || r > top + 1) && headsValues(head, r, afterGap)) return r;
  }
  return top;
}

/** Whether a row starts with a word and fills few of the `spread` columns that the data do. */
function isTitle(head: Head, r: number, spread: number): boolean {
  const row = head.at(r);
  const filled = row.filter((cell) => cell !== "");
  const extent = extentOf(row);
  if (filled.length === 0) return true;
  if (/^(#|%|\/\/|---)/.test(filled[0]) && extent !== spread) return true;
  if (!isWord(filled[0]) || filled.length >= spread) return false;
  if (filled.length === 1) return spread > 2 || extent === 1;
  if (extent >= spread || filled.filter(isValue).length > 2) return false;
  const namesFollow = head.below(r).some((next) => next.filter(isWord).length > filled.length);
  if (extent === spread - 1) return namesFollow && filled.length === 2;
  const short = row.length !== head.at(r + 1).length;
  return namesFollow || filled.length <= spread / (short ? 2 : 4);
}

function isDetail(row: string[]): boolean {
  return extentOf(row) <= WIDEST_DETAIL && isWord(row[0]);
}

function headsValues(head: Head, r: number, afterGap: boolean): boolean {
  const row = head.at(r);
  if (!isFitForNames(row) || row.some(isValue)) return false;
  if (afterGap) return head.wordsOf(r).some((column) => head.holdsValues(r, column));
  return head.below(r).every(([first]) => isValue(first));
}
