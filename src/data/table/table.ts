import { InputError } from "../../common/errors.js";
import type { Channel } from "../dataset.js";
import { quote } from "../names.js";
import { isMissingNumber } from "../numbers.js";
import type { Task } from "../targets.js";

/** One column of a table. */
export interface Field {
  name: string;
  index: number;
  /** Its header cell is empty, or there is no header. */
  unnamed: boolean;
  /** By row: text that is no number, or a number's own spelling where that may matter ("01"). */
  texts: (string | undefined)[];
  /** The format says that it holds categories. */
  categorical?: boolean;
}

/** Rows to read, in order. An entry of -1 reads as missing. Undefined means every row. */
export type Rows = Int32Array | undefined;

/** How many cells hold numbers, numbers with a fraction, and words. */
interface Tally {
  numbers: number;
  fractions: number;
  words: number;
}

/** What every format is read into, before anything is made of its layout. */
export class Table {
  size = 0;
  /** Row after row. NaN where a cell is missing or holds text. */
  cells: Float64Array = new Float64Array();
  /** Curves that the format itself marks as such, one case for each row. */
  curves: Channel[] = [];
  headerless = false;
  /** The roles and the task that the format declares. */
  declared: { target?: string; task?: Task; group?: string } = {};
  readonly notes: string[] = [];
  /** Pairs of a row and its line, wherever that is not the line after the last row's. */
  readonly lineJumps: [row: number, line: number][] = [];
  readonly #tallies = new Map<Field, Tally>();

  constructor(
    readonly name: string,
    readonly format: string,
    readonly fields: Field[],
    /** What a row's number counts, for messages. */
    readonly unit: "line" | "row" | "record" = "line",
  ) {}

  numberAt(row: number, field: Field): number {
    return this.cells[row * this.fields.length + field.index];
  }

  /** The cell as it was written, or null if it is missing. */
  labelAt(row: number, field: Field): string | null {
    const text = field.texts[row];
    if (text !== undefined) return text;
    const value = this.numberAt(row, field);
    return Number.isNaN(value) ? null : String(value);
  }

  /** A value that is equal for two rows exactly when their labels are, and cheaper to get. */
  keyAt(row: number, field: Field): string | number | null {
    const value = field.texts[row] ?? this.numberAt(row, field);
    return Number.isNaN(value) ? null : value;
  }

  labels(field: Field, rows?: Rows): (string | null)[] {
    const labels = new Array<string | null>(rows?.length ?? this.size);
    for (let i = 0; i < labels.length; i++) {
      const row = rows ? rows[i] : i;
      labels[i] = row < 0 ? null : this.labelAt(row, field);
    }
    return labels;
  }

  /** The numbers, with NaN for text too. */
  numbers(field: Field, rows?: Rows): Float64Array {
    const numbers = new Float64Array(rows?.length ?? this.size);
    for (let i = 0; i < numbers.length; i++) {
      const row = rows ? rows[i] : i;
      numbers[i] = row < 0 ? Number.NaN : this.numberAt(row, field);
    }
    return numbers;
  }

  /** Whether the cell holds text that is neither a number nor a way to write a missing one. */
  isWord(row: number, field: Field): boolean {
    const text = field.texts[row];
    return text !== undefined && Number.isNaN(this.numberAt(row, field)) && !isMissingNumber(text);
  }

  /** What a column holds. Only for a table that is complete. */
  tally(field: Field): Tally {
    const known = this.#tallies.get(field);
    if (known) return known;
    const tally = { numbers: 0, fractions: 0, words: 0 };
    let wasWord = false;
    for (let row = 0; row < this.size; row++) {
      const value = this.numberAt(row, field);
      if (!wasWord || field.texts[row] !== field.texts[row - 1]) wasWord = this.isWord(row, field);
      if (wasWord) tally.words++;
      else if (!Number.isNaN(value)) tally.numbers++;
      if (Math.floor(value) < value) tally.fractions++;
    }
    this.#tallies.set(field, tally);
    return tally;
  }

  isEmpty(field: Field): boolean {
    for (let row = 0; row < this.size; row++) if (this.keyAt(row, field) !== null) return false;
    return true;
  }

  /** Refuses the first word in a column that must hold numbers. */
  checkNumbers(field: Field, remedy = "Correct it, or leave the cell empty."): void {
    for (let row = 0; row < Math.min(this.size, field.texts.length); row++) {
      if (!this.isWord(row, field)) continue;
      throw this.errorAt(row, field, `${quote(field.texts[row] as string)} is not a number. ${remedy}`);
    }
  }

  /** Where a row is in the file, such as "line 12". */
  placeOf(row: number): string {
    const [from, line] = this.lineJumps.findLast(([start]) => start <= row) ?? [0, 1];
    return `${this.unit} ${line + row - from}`;
  }

  errorAt(row: number, field: Field, problem: string): InputError {
    return new InputError(`${this.name}, ${this.placeOf(row)}, ${columnOf(field)}: ${problem}`);
  }
}

export function columnOf(field: Field): string {
  return `column ${field.index + 1}${field.unnamed ? "" : ` (${quote(field.name)})`}`;
}

/** Fields for a header's cells. An empty cell's column is known by its position. */
export function fieldsNamed(names: readonly string[]): Field[] {
  return names.map((name, index) => ({
    name: name || `column ${index + 1}`,
    index,
    unnamed: !name,
    texts: [],
  }));
}
