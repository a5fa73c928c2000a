import { OptionError } from "../../common/errors.js";
import { SHORTEST_CURVE } from "../channels.js";
import { nameKey } from "../names.js";
import { isMissingNumber, isNumber, parseNumber } from "../numbers.js";
import type { ReadOptions } from "../options.js";
import { targetNames } from "../targets.js";
import { namesId, namesTarget } from "../vocabulary.js";
import { cleanText, commonest, isWord, type Row, share } from "./cells.js";
import { looksLikeClock } from "./clock.js";

export interface Header {
  /** A name, or "", for each column. Absent if the file has no header. */
  names?: string[];
  width: number;
  /** How many of the rows come before the data. */
  skip: number;
  /** Rows that are neither names nor data: titles, export details, units. */
  skipped: Row[];
}

/** Titles and the like must end within this many rows. */
const MOST_TITLE_ROWS = 200;
/** How many data rows a would-be header is compared with. */
const COMPARED_ROWS = 20;

/** Finds the column names among the first rows of a file, none of which is blank. */
export function findHeader(head: Row[], options: ReadOptions): Header {
  const cache: string[][] = [];
  const textOf = (r: number): string[] => {
    cache[r] ??= head[r].cells.map((cell) => cleanText(`${cell}`));
    return cache[r];
  };
  const below = (r: number): string[][] =>
    head.slice(r + 1, r + 1 + COMPARED_ROWS).map((_, k) => textOf(r + 1 + k));
  const width = commonest(head.map(({ cells }) => cells.length));

  let top = options.header ? head.findIndex(({ line }) => line === options.header) : 0;
  if (top < 0)
    throw new OptionError("header", `is ${options.header}, but that line is empty or too far down.`);
  if (options.header === undefined) {
    const last = Math.min(MOST_TITLE_ROWS, head.length - 1);
    const spread = commonest(head.slice(-COMPARED_ROWS).map(({ cells }) => extentOf(cells.map(String))));
    while (top < last && isTitle(textOf(top), below(top), spread)) top++;
    top = pastDetails(head, top, textOf);
  }
  if (options.header === 0 || (!options.header && !isHeader(textOf(top), below(top), options))) {
    const used = head.reduce((most, { cells }) => Math.max(most, extentOf(cells.map(String))), 0);
    return { width: Math.min(width, used), skip: top, skipped: head.slice(0, top) };
  }

  let skip = top + 1;
  if (skip < head.length - 1 && isSecondHeader(textOf(skip), below(skip))) {
    if (!options.header && !isFitForNames(textOf(top)) && extentOf(textOf(skip)) >= extentOf(textOf(top)))
      top++;
    skip++;
  }
  const names = withGroups(textOf(top), top > 0 ? textOf(top - 1) : []);
  // R leaves the column of row names out of the header.
  if (
    width === names.length + 1 &&
    below(top).every((row) => row.length === width && row[width - 1] !== "")
  ) {
    if (below(top).every((row, k) => row[0] === `${k + 1}`) || below(top).every((row) => isWord(row[0]))) {
      names.unshift("");
    }
  }
  names[0] = names[0].replace(/^#\s*(?=\S)/, "");
  return { names, width: names.length, skip, skipped: head.slice(0, skip).filter((_, r) => r !== top) };
}

/** The number of cells up to the last that holds anything. */
function extentOf(row: string[]): number {
  return row.findLastIndex((cell) => cell !== "") + 1;
}

function isValue(cell: string): boolean {
  return isNumber(cell) || looksLikeClock(cell);
}

/** Whether a column of `rows` holds numbers or dates, apart from gaps and the odd slip. */
function holdsValues(rows: string[][], column: number): boolean {
  const cells = rows.map((row) => row[column] ?? "").filter((cell) => !isMissingNumber(cell));
  return share(cells, isValue) > 0.5;
}

/** A title, a comment or a "key, value" line: it starts with a word and fills few of the table's columns. */
function isTitle(row: string[], below: string[][], spread: number): boolean {
  const filled = row.filter((cell) => cell !== "");
  if (filled.length === 0) return true;
  if (!isWord(filled[0]) && !filled[0].startsWith("-")) return false;
  if (/^(#|%|\/\/)/.test(filled[0]) && extentOf(row) !== spread) return true;
  const headerFollows = below.some((next) => next.filter(isWord).length > filled.length);
  if (filled.length === 1) return spread > 2 || (spread === 2 && (row[0] !== "" || headerFollows));
  if (extentOf(row) >= spread - 1) return headerFollows && filled.length === 2 && extentOf(row) < spread;
  return (
    headerFollows ||
    (filled.length <= spread / 2 && row.length !== below[0].length) ||
    filled.length <= spread / 4
  );
}

/** Export details may be as wide as a narrow table. They end at a row of names with only values below it. */
function pastDetails(head: Row[], top: number, textOf: (r: number) => string[]): number {
  const last = Math.min(head.length - 2, top + MOST_TITLE_ROWS);
  for (let r = top + 1; r <= last && extentOf(textOf(r - 1)) <= 3; r++) {
    const [row, gap] = [textOf(r), head[r].line > head[r - 1].line + 1];
    if (!isWord(textOf(r - 1)[0]) || isValue(textOf(r - 1)[0])) break;
    if (!isFitForNames(row) || row.some(isValue) || (!gap && r === top + 1)) continue;
    const rest = head.slice(r + 1, r + 1 + COMPARED_ROWS).map((_, k) => textOf(r + 1 + k));
    if (rest.every((next) => isValue(next[0])) || (gap && row.some((_, c) => holdsValues(rest, c)))) return r;
  }
  return top;
}

function isFitForNames(row: string[]): boolean {
  const names = row.slice(1, extentOf(row));
  return !names.includes("") && new Set([row[0], ...names]).size === names.length + 1;
}

function isHeader(row: string[], below: string[][], { target, id, schema }: ReadOptions): boolean {
  const values = row.filter(isValue);
  const words = row.flatMap((cell, c) => (isWord(cell) && !isValue(cell) ? [c] : []));
  if (values.length === 0) return words.length > 0;
  const known = new Set(
    [
      target || [],
      id ?? [],
      schema?.target ? targetNames(schema.target) : [],
      schema?.columns.map(({ name }) => name) ?? [],
    ]
      .flat()
      .map(nameKey),
  );
  const lone = words.filter((c) => below.every((next) => next[c] !== row[c]));
  if (lone.some((c) => known.has(nameKey(row[c])) || namesTarget(row[c]))) return true;
  const overValues = words.filter((c) => holdsValues(below, c));
  if (overValues.length >= Math.min(2, values.length)) return true;
  const dates = values.filter(looksLikeClock);
  if (dates.length >= SHORTEST_CURVE) return !below.some((next) => next.filter(looksLikeClock).length > 1);
  const axis = axisOf(row);
  const grid = new Set(schema?.channels[0]?.positional ? [] : schema?.channels[0]?.grid);
  if (grid.size > 1 && new Set(axis).size === grid.size && axis.every((time) => grid.has(time))) return true;
  if (axis.length < 2 || !isMonotonic(axis)) return false;
  if (overValues.length > 0 || lone.some((c) => namesId(row[c]))) return true;
  return (
    axis.length >= SHORTEST_CURVE && standsOut(axis, below.map(axisOf), lone.length > 0 || row[0] === "")
  );
}

function axisOf(row: string[]): number[] {
  return row
    .filter(isNumber)
    .map((cell) => parseNumber(cell, cell.includes(",") ? "," : ".") || parseNumber(cell) || 0);
}

/** Strictly rising or falling. A header that starts again for each channel counts too. */
function isMonotonic(axis: number[]): boolean {
  const restart = axis.indexOf(axis[0], 1);
  if (restart > 1 && axis.length % restart === 0 && axis.every((time, k) => time === axis[k % restart])) {
    return restart >= SHORTEST_CURVE && isMonotonic(axis.slice(0, restart));
  }
  const direction = Math.sign(axis[1] - axis[0]);
  return direction !== 0 && axis.every((time, k) => k === 0 || Math.sign(time - axis[k - 1]) === direction);
}

function isEven(axis: number[]): boolean {
  const step = (axis[axis.length - 1] - axis[0]) / (axis.length - 1);
  return step !== 0 && axis.every((time, k) => k === 0 || Math.abs((time - axis[k - 1]) / step - 1) < 0.1);
}

/** Whether rising numbers are an axis, and not just a first curve that happens to rise like the others. */
function standsOut(axis: number[], curves: number[][], named: boolean): boolean {
  if (curves.length === 0) return named || isEven(axis);
  if (isEven(axis) && !curves.some((curve) => isEven(curve.slice(1)))) return true;
  const [least, most] = curves
    .flat()
    .reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);
  const outside = share(axis, (time) => time < 2 * least - most || time > 2 * most - least) > 0.5;
  return outside || (named && curves.length > 2 && !curves.some(isMonotonic));
}

/** A row of units under the names, or the names under a row of groups. */
function isSecondHeader(row: string[], below: string[][]): boolean {
  if (row.some((cell, c) => isValue(cell) || (isWord(cell) && below.some((next) => next[c] === cell))))
    return false;
  const overValues = row.filter((cell, c) => cell !== "" && holdsValues(below, c));
  const words = overValues.filter(isWord);
  const bracketed = row.every((cell) => /^(|-+|[([].*[)\]])$/.test(cell));
  return (
    words.length >= 2 || (words.length === 1 && bracketed) || row.every((cell) => /^(|:?---+:?)$/.test(cell))
  );
}

/** Names that repeat are told apart by the group written above them, as merged cells leave it. */
function withGroups(names: string[], above: string[]): string[] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  let group = "";
  return names.map((name, c) => {
    group = above[c] || group;
    return name && group && (counts.get(name) as number) > 1 ? `${group}_${name}` : name;
  });
}
