import { SHORTEST_CURVE } from "../../data/channels.js";
import { nameKey } from "../../data/names.js";
import { parseEitherNumber } from "../../data/numbers.js";
import { targetNames } from "../../data/targets.js";
import { extentOf } from "../../math/bounds.js";
import type { ReadOptions } from "../options.js";
import { namesDate, namesId, namesTarget } from "../vocabulary.js";
import { fractionOf } from "./cells.js";
import { looksLikeClock } from "./clock.js";
import { type Head, isValue, MOST_TITLE_ROWS } from "./head.js";

/** Whether row `r` names the columns. The hard case is a header of numbers, which are the axis of a curve. */
export function isHeader(head: Head, r: number, options: ReadOptions): boolean {
  const row = head.at(r);
  const values = row.filter(isValue);
  const words = head.wordsOf(r);
  if (values.length === 0) return words.length > 0;
  if (numbersColumns(head, r)) return true;
  const lone = words.filter((column) => !head.recurs(r, column)).map((column) => row[column]);
  const known = knownNames(options);
  if (lone.some((name) => known.has(nameKey(name)) || namesTarget(name))) return true;
  const overValues = words.filter((column) => head.holdsValues(r, column)).length;
  if (overValues >= Math.min(2, values.length)) return true;
  if (values.filter(looksLikeClock).length >= SHORTEST_CURVE) {
    return !head.below(r).some((next) => next.filter(looksLikeClock).length > 1);
  }
  const axis = firstPeriod(numbersOf(row));
  if (isTrainedGrid(axis, options)) return true;
  if (!isMonotonic(axis)) return false;
  if (overValues > 0 || lone.some(namesId)) return true;
  if (words.some((column) => headsLabels(head, r, column)))
    return axis.length >= SHORTEST_CURVE || isEven(axis);
  const named = lone.length > 0 || row[0] === "";
  return axis.length >= SHORTEST_CURVE && standsOut(axis, head.below(r).map(numbersOf), named);
}

/**
 * The header's line in a later file, if the user had to name it for training: the one that holds the most of
 * the model's names, so that a file with other titles or none still reads. 0 means that it has no header either.
 */
export function trainedHeader(head: Head, options: ReadOptions): number | undefined {
  const { schema } = options;
  const line = schema?.reading?.header;
  if (!schema || line === undefined) return undefined;
  if (line === 0) return head.wordsOf(0).some((column) => head.holdsValues(0, column)) ? undefined : 0;
  const { id = [], time = [], channel = [], value = [] } = schema.reading ?? {};
  const channels = schema.channels.map(({ name }) => name);
  const known = new Set([
    ...knownNames(options),
    ...[id, time, channel, value, channels].flat().map(nameKey),
  ]);
  const scores = head.rows.slice(0, MOST_TITLE_ROWS).map((_, r) => {
    const row = head.at(r);
    const named = new Set(
      row.map(nameKey).filter((key) => known.has(key) || known.has(key.replace(/_?\d+$/, ""))),
    );
    return named.size + (isTrainedGrid(numbersOf(row), options) ? row.length : 0);
  });
  const most = Math.max(...scores);
  const lines = head.rows.filter((_, r) => scores[r] === most).map((row) => row.line);
  return most === 0 ? undefined : lines.includes(line) ? line : lines[0];
}

/** Columns without names, as pandas writes them: 0, 1, 2…, after an empty cell above any row names. */
function numbersColumns(head: Head, r: number): boolean {
  const row = head.at(r);
  const indexed = row[0] === "";
  if (!row.slice(indexed ? 1 : 0).every((cell, c) => cell === `${c}`)) return false;
  const below = head.below(r);
  if (indexed) return below.every(([first]) => first !== "");
  const holdsFractions = (c: number): boolean =>
    fractionOf(below, (next) => /[.,]/.test(next[c] ?? "")) > 0.9;
  return row.length > 2 && row.every((_, c) => holdsFractions(c));
}

/** Whether a word never comes again in a column whose other words nearly all do. */
function headsLabels({ rows }: Head, r: number, column: number): boolean {
  const [word, ...labels] = rows.slice(r, r + 500).map(({ cells }) => `${cells[column]}`.trim());
  const repeats = (label: string): boolean => labels.indexOf(label) !== labels.lastIndexOf(label);
  return !labels.includes(word) && fractionOf(labels, repeats) >= 0.75;
}

/** Whether a row names a column that the options or a model know, or else an id, a date or a target. */
export function holdsRole(row: string[], options: ReadOptions): boolean {
  const known = knownNames(options);
  return row.some(
    (name) => known.has(nameKey(name)) || namesId(name) || namesDate(name) || namesTarget(name),
  );
}

function knownNames({ target, id, schema }: ReadOptions): Set<string> {
  const trained = schema?.target ? targetNames(schema.target) : [];
  const columns = schema?.columns.map(({ name }) => name) ?? [];
  return new Set([target || [], id ?? [], trained, columns].flat().map(nameKey));
}

function numbersOf(row: string[]): number[] {
  return row.map(parseEitherNumber).filter((value) => !Number.isNaN(value));
}

function isTrainedGrid(axis: number[], { schema }: ReadOptions): boolean {
  const channel = schema?.channels[0];
  const grid = new Set(channel?.positional ? [] : channel?.grid);
  return grid.size > 1 && new Set(axis).size === grid.size && axis.every((time) => grid.has(time));
}

/** Strictly rising or strictly falling. */
export function isMonotonic(values: ArrayLike<number>): boolean {
  const direction = Math.sign(values[1] - values[0]);
  for (let k = 1; k < values.length; k++) {
    if (Math.sign(values[k] - values[k - 1]) !== direction) return false;
  }
  return Math.abs(direction) === 1;
}

/** An axis may start again for each channel. */
function firstPeriod(values: number[]): number[] {
  const period = values.indexOf(values[0], 1);
  const repeats = period >= SHORTEST_CURVE && values.every((value, k) => value === values[k % period]);
  return repeats ? values.slice(0, period) : values;
}

function isEven(values: number[]): boolean {
  const step = (values[values.length - 1] - values[0]) / (values.length - 1);
  return values.every((value, k) => k === 0 || Math.abs((value - values[k - 1]) / step - 1) < 0.1);
}

/** Whether rising numbers are an axis, and not just a first curve that happens to rise. */
function standsOut(axis: number[], curves: number[][], named: boolean): boolean {
  if (curves.length === 0) return named || isEven(axis);
  if (isEven(axis) && !curves.some((curve) => isEven(curve.slice(1)))) return true;
  const readings = curves.flat();
  const [least, most] = extentOf(readings);
  if (fractionOf(axis, (time) => time < 2 * least - most || time > 2 * most - least) > 0.5) return true;
  return named && curves.length > 2 && !curves.some(isMonotonic);
}
