import { OptionError } from "../../common/errors.js";
import type { ReadOptions } from "../options.js";
import { commonest, type Row } from "./cells.js";
import { extentOf, Head, isFitForNames, isValue, isWord } from "./head.js";
import { isHeader } from "./is-header.js";
import { countTitles } from "./titles.js";

export interface Header {
  /** A name, or "", for each column. Absent if the file has no header. */
  names?: string[];
  width: number;
  /** How many of the rows come before the data. */
  skip: number;
  /** Rows that are neither names nor data: titles, export details, units. */
  skipped: Row[];
}

/** Finds the column names among the first rows of a file, none of which is blank. */
export function findHeader(rows: Row[], options: ReadOptions): Header {
  const head = new Head(rows);
  const told = options.header;
  let top = told ? rows.findIndex(({ line }) => line === told) : countTitles(head);
  if (top < 0) throw new OptionError("header", `is ${told}, but that line is empty or too far down.`);
  if (told === 0 || (!told && !isHeader(head, top, options))) {
    const width = commonest(rows.map(({ cells }) => cells.length));
    const used = rows.reduce((most, { cells }) => Math.max(most, extentOf(cells)), 0);
    return { width: Math.min(width, used), skip: top, skipped: rows.slice(0, top) };
  }
  let skip = top + 1;
  if (isSecondHeader(head, skip)) {
    if (!told && !isFitForNames(head.at(top)) && isFitForNames(head.at(skip))) top++;
    skip++;
  }
  const names = withGroups(head.at(top), top > 0 ? head.at(top - 1) : []);
  if (lacksRowNames(names, head.below(top))) names.unshift("");
  // NumPy writes its header as a comment.
  names[0] = names[0].replace(/^#\s*(?=\S)/, "");
  return { names, width: names.length, skip, skipped: rows.slice(0, skip).filter((_, r) => r !== top) };
}

/** A row of units or a rule under the names, or the names under a row of groups. */
function isSecondHeader(head: Head, r: number): boolean {
  if (r >= head.rows.length - 1) return false;
  const row = head.at(r);
  if (row.every((cell) => /^(|:?-+:?|[([].*[)\]])$/.test(cell) && !isValue(cell))) return true;
  const words = head.wordsOf(r);
  const overValues = words.filter((column) => head.holdsValues(r, column));
  if (words.some((column) => head.recurs(r, column))) return false;
  // Names under groups may be an axis.
  if (row.some(isValue)) return !isFitForNames(head.at(r - 1)) && isHeader(head, r, {});
  return (
    overValues.length >= 2 ||
    (overValues.length === 1 && row.every((cell, c) => !cell || head.holdsValues(r, c)))
  );
}

/** R leaves the column of row names out of the header. */
function lacksRowNames(names: string[], rows: string[][]): boolean {
  if (rows.length === 0 || rows.some((row) => extentOf(row) !== names.length + 1)) return false;
  const firsts = rows.map(([first]) => first);
  return firsts.every((first, k) => first === `${k + 1}`) || (firsts.every(isWord) && isFitForNames(firsts));
}

/** Names that repeat are told apart by the group written above them, as merged cells leave it. */
function withGroups(names: string[], above: string[]): string[] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  let group = "";
  return names.map((name, c) => {
    group = above[c] || group;
    return name && group && counts.get(name) !== 1 ? `${group}_${name}` : name;
  });
}
