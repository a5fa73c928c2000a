import { InputError } from "../common/errors.js";
import { quote } from "../common/text.js";
import { areCodes, areLevels } from "../data/categories.js";
import type { Column } from "../data/dataset.js";
import { countValues } from "../data/names.js";
import { isMissingNumber, parseNumber } from "../data/numbers.js";
import type { ColumnSchema } from "../data/schema.js";
import { show } from "./memory-curves.js";
import { readClock } from "./table/clock.js";

/** As JSON writes a `Date`, or only the day. */
const ISO_DATE = /^\d{4}-\d\d-\d\d($|[T ]\d\d:)/;

export function isAbsent(value: unknown): boolean {
  return value === null || value === undefined || Number.isNaN(value);
}

/** One field of rows in memory. */
export function toColumn(name: string, cells: unknown[], field: string, trained?: ColumnSchema): Column {
  const kind = trained?.kind;
  const refuse = (i: number, expected: string): InputError =>
    new InputError(`${quote(name)} in ${field}[${i}] must be ${expected}, not ${show(cells[i])}.`);
  const first = cells.find((cell) => !isAbsent(cell) && cell !== "");
  const dated = trained
    ? (first instanceof Date || isIsoDate(first)) && trained.dated
    : first instanceof Date;
  if (dated && field === "rows") {
    const values = Float64Array.from(cells, (cell, i) => secondsOf(cell, () => refuse(i, "a valid date")));
    return { kind: "number", name, values, dated };
  }
  const numbers = new Float64Array(cells.length);
  let [present, texts, firstText] = [0, 0, -1];
  for (let i = 0; i < cells.length; i++) {
    const cell = cells[i] ?? Number.NaN;
    if (typeof cell === "number") numbers[i] = cell;
    else if (typeof cell === "string" || typeof cell === "boolean") numbers[i] = parseNumber(`${cell}`);
    else throw refuse(i, "a number, a string, a boolean or null");
    if (Math.abs(numbers[i]) === Number.POSITIVE_INFINITY) throw refuse(i, "finite");
    if (!Number.isNaN(numbers[i])) present++;
    else if (!isMissingNumber(`${cell}`.trim()) && texts++ === 0) firstText = i;
  }
  const labels = (): (string | null)[] =>
    Array.from(cells, (cell) => (isAbsent(cell) || cell === "" ? null : `${cell}`));
  const holdsCategories = (): boolean => {
    if (texts === 0) return field === "rows" && typeof first === "string" && areCodes(countValues(labels()));
    const allStrings = !cells.some((cell) => typeof cell === "number" && !Number.isNaN(cell));
    return texts > present || allStrings || areLevels(countValues(labels()));
  };
  if (kind ? kind === "category" : holdsCategories()) return { kind: "category", name, values: labels() };
  if (texts > 0) throw refuse(firstText, "a number");
  return { kind: "number", name, values: numbers };
}

function isIsoDate(cell: unknown): cell is string {
  return typeof cell === "string" && ISO_DATE.test(cell);
}

function secondsOf(cell: unknown, refuse: () => Error): number {
  if (isAbsent(cell) || cell === "") return Number.NaN;
  if (isIsoDate(cell)) return readClock([cell], undefined, refuse).seconds[0];
  if (cell instanceof Date && !Number.isNaN(cell.getTime())) return cell.getTime() / 1000;
  throw refuse();
}
