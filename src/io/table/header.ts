import { OptionError } from "../../common/errors.js";
import { MissingValues } from "../../data/missing.js";
import { countValues } from "../../data/names.js";
import { missingOf } from "../missing-option.js";
import type { ReadOptions } from "../options.js";
import { commonest, type Row } from "./cells.js";
import { extentOf, Head, isFitForNames, isValue, isWord, MOST_TITLE_ROWS } from "./head.js";
import { holdsRole, isHeader, trainedHeader } from "./is-header.js";

const MOST_LEVELS = 4;
/** A line of export details is a key, a value and at most a unit. */
const WIDEST_DETAIL = 3;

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
  const head = new Head(rows, new MissingValues(missingOf(options)));
  const told = options.header ?? trainedHeader(head, options);
  let top = told ? rows.findIndex(({ line }) => line === told) : countTitles(head);
  if (top < 0) throw new OptionError("header", `is ${told}, but that line is empty or too far down.`);
  if (told === 0 || (!told && !isHeader(head, top, options))) {
    const width = commonest(rows.map(({ cells }) => cells.length));
    const used = rows.reduce((most, { cells }) => Math.max(most, extentOf(cells)), 0);
    return { width: Math.min(width, used), skip: top, skipped: rows.slice(0, top) };
  }
  const levels = withLevels(head, top);
  if (levels) return { ...levels, width: levels.names.length, skipped: rows.slice(0, top) };
  let skip = top + 1;
  if (isSecondHeader(head, skip)) {
    const [upper, lower] = [head.at(top), head.at(skip)];
    const underGroups = !isFitForNames(upper) || (holdsRole(lower, options) && !holdsRole(upper, options));
    if (!told && underGroups && isFitForNames(lower)) top++;
    skip++;
  }
  const names = withGroups(head.at(top), top > 0 ? head.at(top - 1) : []);
  if (lacksRowNames(names, head.below(top))) names.unshift("");
  // NumPy writes its header as a comment.
  names[0] = names[0].replace(/^#\s*(?=\S)/, "");
  return { names, width: names.length, skip, skipped: rows.slice(0, skip).filter((_, r) => r !== top) };
}

/**
 * Names in several levels, as pandas writes them: a row for each level, then one that only names the first
 * column. A level that is the same for all columns, such as one ticker, is left out.
 */
function withLevels(head: Head, top: number): { names: string[]; skip: number } | undefined {
  const below = head.below(top);
  const depth = below.findIndex((row) => extentOf(row) === 1) + 1;
  if (depth < 2 || depth > MOST_LEVELS || depth === below.length || !isWord(below[depth - 1][0]))
    return undefined;
  const levels = [head.at(top), ...below.slice(0, depth - 1)].map((row) => row.slice(1));
  const full = levels.every((level) => level.length === levels[0].length && !level.includes(""));
  const overValues = levels[0].filter((_, c) => head.holdsValues(top + depth, c + 1));
  if (!full || !levels.some((level, k) => k > 0 && level.some(isWord)) || overValues.length === 0)
    return undefined;
  if (levels.some((level) => level.some(isWord) && level.some(isValue))) return undefined;
  const telling = levels.filter((level) => new Set(level).size > 1);
  const names = levels[0].map((name, c) => telling.map((level) => level[c]).join("_") || name);
  return { names: [below[depth - 1][0], ...names], skip: top + depth + 1 };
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
  const counts = countValues(names);
  let group = "";
  return names.map((name, c) => {
    group = above[c] || group;
    return name && group && counts.get(name) !== 1 ? `${group}_${name}` : name;
  });
}

/** How many rows stand above the table: titles, comments and export details. */
function countTitles(head: Head): number {
  const last = Math.min(MOST_TITLE_ROWS, head.rows.length - 1);
  const spread = commonest(head.rows.slice(-20).map(({ cells }) => extentOf(cells)));
  let top = 0;
  while (top < last && isTitle(head, top, spread)) top++;
  if (withLevels(head, top)) return top;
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
  if (isAnnotation(head, r) || /^([>*=])\1\1/.test(filled[0])) return true;
  if (!isWord(filled[0]) || filled.length >= spread) return false;
  if (filled.length === 1) return spread > 2 || extent === 1;
  if (extent >= spread || filled.filter(isValue).length > 2) return false;
  const namesFollow = head.below(r).some((next) => next.filter(isWord).length > filled.length);
  if (extent === spread - 1) return namesFollow && filled.length === 2;
  const short = row.length !== head.at(r + 1).length;
  return namesFollow || filled.length <= spread / (short ? 2 : 4);
}

/** A comment as wide as the table, as InfluxDB writes them, is no header if a row of names follows. */
function isAnnotation(head: Head, r: number): boolean {
  if (!/^#\s*\p{L}/u.test(head.at(r)[0])) return false;
  const next = head.below(r).findIndex(([first]) => !first.startsWith("#"));
  const names = next < 0 ? [] : head.at(r + 1 + next);
  const isName = (cell: string, c: number): boolean => (c === 0 && cell === "") || /^[\p{L}_]/u.test(cell);
  const overValues = (c: number): boolean => isWord(names[c]) && head.holdsValues(r + 1 + next, c);
  const several = next > 0 || r > 0 || extentOf(head.at(r)) < names.length || !isFitForNames(head.at(r));
  return several && isFitForNames(names) && names.every(isName) && names.some((_, c) => overValues(c));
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
