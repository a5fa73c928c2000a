import { counted, listOf, quote } from "../../common/text.js";
import { FillSet } from "../../data/fill-values.js";
import type { MissingValues } from "../../data/missing.js";
import { isFormulaError, isInfinite, isMissingNumber, isNumber } from "../../data/numbers.js";
import type { ReadOptions } from "../options.js";
import { namesId, namesRowNumber, namesTime } from "../vocabulary.js";
import { type Field, numberAt } from "./field.js";
import type { Table } from "./table.js";

/** Empties the cells that hold a formula's error, an infinity or one of `missing`, and notes how many did. */
export function clearGaps(table: Table, missing: MissingValues, options: ReadOptions): void {
  const counts = new Map<string, number>();
  const count = (spelling: string, times = 1): unknown =>
    counts.set(spelling, (counts.get(spelling) ?? 0) + times);
  const fills = new FillSet([...missing.numbers]);
  for (const field of table.fields) {
    if (missing.numbers.size > 0) clearNumbers(table, field, fills, isKey(field, table, options), count);
    if (field.codes) clearTexts(table, field, missing, count);
  }
  table.curves = table.curves.map((curve) => {
    const cleared = fills.clear(curve);
    for (const [value, times] of cleared.counts) count(`${value}`, times);
    return { ...curve, values: cleared.values };
  });
  if (counts.size === 0) return;
  const spellings = Array.from(
    counts,
    ([spelling, times]) => `${quote(spelling)} in ${counted(times, "cell")}`,
  );
  table.notes.push(`Read as missing: ${listOf(spellings, 5)}.`);
}

/** Whether a column may be the id or the time. */
function isKey({ name, index, unnamed }: Field, table: Table, { id, time, schema }: ReadOptions): boolean {
  const told = [id, time, schema?.reading?.id, schema?.reading?.time]
    .flat()
    .flatMap((names) => names?.split(","));
  if (told.includes(name)) return true;
  return unnamed
    ? index === 0 && !table.headerless
    : namesId(name) || namesRowNumber(name) || namesTime(name);
}

/** Ids and times run through any number, so theirs is missing only if it is negative and the others are not near. */
function clearNumbers(
  table: Table,
  field: Field,
  fills: FillSet,
  key: boolean,
  count: (spelling: string) => unknown,
): void {
  const { block, offset, codes } = field;
  const lower = (least: number, value: number): number =>
    value < least && !fills.has(value) ? value : least;
  const least = key ? table.numbers(field).reduce(lower, 0) : 0;
  for (let row = 0; row < table.size; row++) {
    const value = numberAt(field, row);
    if (!fills.has(value) || (key && value >= 2 * least - 1)) continue;
    block.values[row * block.width + offset] = Number.NaN;
    if (codes) codes[row] = 0;
    count(`${value}`);
  }
}

function clearTexts(
  table: Table,
  field: Field,
  missing: MissingValues,
  count: (spelling: string) => unknown,
): void {
  const { texts } = field;
  const codes = field.codes as Uint32Array;
  const isNamed = (text: string): boolean => missing.has(text) && !isNumber(text);
  // Among other words, "inf" is a category.
  const numeric = texts.every((text) => isMissingNumber(text) || isNamed(text) || isNumber(text));
  const isGap = (text: string): boolean =>
    isFormulaError(text) || isNamed(text) || (numeric && isInfinite(text));
  if (!texts.some(isGap)) return;
  field.texts = [];
  const recoded = texts.map((text) => (isGap(text) ? 0 : field.texts.push(text)));
  for (let row = 0; row < table.size; row++) {
    const code = codes[row];
    if (code === 0) continue;
    codes[row] = recoded[code - 1];
    if (codes[row] === 0) count(texts[code - 1]);
  }
  if (field.texts.length === 0) field.codes = undefined;
}
