import { quote } from "../../common/text.js";
import { isMissingNumber } from "../../data/numbers.js";

/** The numbers of one column, or of the columns of one curve side by side, row after row. */
export interface NumberBlock {
  values: Float64Array;
  /** Entries for each row. A column that never holds a number has 0, and a lone NaN for all its rows. */
  width: number;
}

/** One column of a table. */
export interface Field {
  name: string;
  index: number;
  /** Its header cell is empty, or there is no header. */
  unnamed: boolean;
  /** The format says that it holds categories. */
  categorical?: boolean;
  /** Where its numbers are. NaN stands where a cell is missing or holds text. */
  block: NumberBlock;
  offset: number;
  /** Text that is no number, and a number's own spelling where that may matter ("01"), in order of appearance. */
  texts: string[];
  /** By row: one more than the position of its text, or 0. Absent while there are no texts. */
  codes: Uint32Array | undefined;
  /** Its first number with a per cent or currency sign, the first that disagrees, and the row after the last. */
  signs?: { first: SignedCell; other?: SignedCell; next: number };
}

export interface SignedCell {
  row: number;
  cell: string;
  sign: string;
}

const NO_NUMBERS: NumberBlock = { values: Float64Array.of(Number.NaN), width: 0 };

/** Empty fields for a header's cells. An empty cell's column is known by its position. */
export function fieldsNamed(names: readonly string[]): Field[] {
  return names.map((name, index) => ({
    name: name || `column ${index + 1}`,
    index,
    unnamed: !name,
    categorical: undefined,
    block: NO_NUMBERS,
    offset: 0,
    texts: [],
    codes: undefined,
    signs: undefined,
  }));
}

export function numberAt({ block, offset }: Field, row: number): number {
  return block.values[row * block.width + offset];
}

export function textAt({ codes, texts }: Field, row: number): string | undefined {
  return codes && codes[row] > 0 ? texts[codes[row] - 1] : undefined;
}

/** The cell as it was written, or null if it is missing. */
export function labelAt(field: Field, row: number): string | null {
  const key = keyAt(field, row);
  return typeof key === "number" ? String(key) : key;
}

/** A value that is equal for two rows exactly when their labels are, and cheaper to get. */
export function keyAt(field: Field, row: number): string | number | null {
  const text = textAt(field, row);
  if (text !== undefined) return text;
  const value = numberAt(field, row);
  return Number.isNaN(value) ? null : value;
}

/** Whether the cell holds text that is neither a number nor a way to write a missing one. */
export function isWordAt(field: Field, row: number): boolean {
  const text = textAt(field, row);
  return text !== undefined && Number.isNaN(numberAt(field, row)) && !isMissingNumber(text);
}

export function columnOf(field: Field): string {
  return `column ${field.index + 1}${field.unnamed ? "" : ` (${quote(field.name)})`}`;
}
