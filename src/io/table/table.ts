import { InputError, option } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import type { Channel } from "../../data/dataset.js";
import { countValues } from "../../data/names.js";
import type { TaskOption } from "../../data/targets.js";
import { columnOf, type Field, isWordAt, keyAt, labelAt, numberAt } from "./field.js";
import { isWord } from "./head.js";
import { mixedSigns, mixedSignsInWords } from "./signs.js";

/** Rows to read, in order. An entry of -1 reads as missing. Undefined means every row. */
export type Rows = Int32Array | undefined;

/** A message offers at most this many words as spellings of a missing value. */
const MOST_SPELLINGS = 4;

/** How many cells hold numbers, numbers with a fraction, and words. */
interface Tally {
  numbers: number;
  fractions: number;
  words: number;
}

/** What every format is read into, before anything is made of its layout. */
export class Table {
  size = 0;
  /** Curves that the format itself marks as such, one case for each row. */
  curves: Channel[] = [];
  headerless = false;
  /** What separates the cells of a text file. */
  delimiter: string | undefined;
  /** The roles and the task that the format declares. */
  declared: { target?: string; targets?: string[]; task?: TaskOption; group?: string } = {};
  readonly notes: string[] = [];
  /** Pairs of a row and its line, wherever that is not the line after the last row's. */
  readonly lineJumps: [row: number, line: number][] = [];
  readonly #tallies = new Map<Field, Tally>();
  readonly #distincts = new Map<Field, number>();
  readonly #counts = new Map<Field, Map<string, number>>();

  constructor(
    readonly name: string,
    readonly format: string,
    readonly fields: Field[],
    /** What a row's number counts, for messages. */
    readonly unit: "line" | "row" | "record" = "line",
  ) {}

  fieldsAt(columns: number[]): Field[] {
    return columns.map((column) => this.fields[column]);
  }

  labels(field: Field, rows?: Rows): (string | null)[] {
    const labels = new Array<string | null>(rows?.length ?? this.size);
    for (let i = 0; i < labels.length; i++) {
      const row = rows ? rows[i] : i;
      labels[i] = row < 0 ? null : labelAt(field, row);
    }
    return labels;
  }

  /** The numbers, with NaN for text too. They may be the table's own, so they must not be changed. */
  numbers(field: Field, rows?: Rows): Float64Array {
    if (!rows && field.block.width === 1) return field.block.values.subarray(0, this.size);
    const numbers = new Float64Array(rows?.length ?? this.size);
    for (let i = 0; i < numbers.length; i++) {
      const row = rows ? rows[i] : i;
      numbers[i] = row < 0 ? Number.NaN : numberAt(field, row);
    }
    return numbers;
  }

  /** What a column holds. Only for a table that is complete. */
  tally(field: Field): Tally {
    const known = this.#tallies.get(field);
    if (known) return known;
    const tally = { numbers: 0, fractions: 0, words: 0 };
    // Each text is judged once: 1 for a word, -1 for anything else.
    const verdicts = new Int8Array(field.texts.length + 1);
    for (let row = 0; row < this.size; row++) {
      const value = numberAt(field, row);
      const code = field.codes ? field.codes[row] : 0;
      verdicts[code] ||= isWordAt(field, row) ? 1 : -1;
      if (verdicts[code] > 0) tally.words++;
      else if (!Number.isNaN(value)) tally.numbers++;
      if (Math.floor(value) < value) tally.fractions++;
    }
    this.#tallies.set(field, tally);
    return tally;
  }

  /** How many different labels a column has, counting a missing one as one more. Only for a table that is complete. */
  distinct(field: Field, rows?: Rows): number {
    const count = (!rows && this.#distincts.get(field)) || this.#countDistinct(field, rows);
    if (!rows) this.#distincts.set(field, count);
    return count;
  }

  #countDistinct(field: Field, rows?: Rows): number {
    const numbers = field.codes ? undefined : this.numbers(field, rows);
    if (numbers?.every((value, i) => i === 0 || value > numbers[i - 1])) return numbers.length;
    return new Set<unknown>(numbers ?? this.labels(field, rows)).size;
  }

  /** How often each label occurs. Only for a table that is complete. */
  counts(field: Field): Map<string, number> {
    const counts = this.#counts.get(field) ?? countValues(this.labels(field));
    this.#counts.set(field, counts);
    return counts;
  }

  isEmpty(field: Field): boolean {
    for (let row = 0; row < this.size; row++) if (keyAt(field, row) !== null) return false;
    return true;
  }

  /** Refuses the first word in a column that must hold numbers, and numbers in different units. */
  checkNumbers(field: Field, remedy = "Correct it, or leave the cell empty."): void {
    const mixed = mixedSigns(field, this.size);
    if (mixed) throw this.errorAt(mixed[0].row, field, mixedSignsInWords(mixed, this.placeOf(mixed[1].row)));
    if (!field.codes || this.tally(field).words === 0) return;
    let row = 0;
    while (!isWordAt(field, row)) row++;
    const word = `${labelAt(field, row)}`;
    const words = new Set(field.texts.slice(0, 1000).filter((text) => isWord(text) && !text.includes(",")));
    const spellings = words.size > 0 && words.size <= MOST_SPELLINGS ? [...words].join(",") : undefined;
    const gap = `If it stands for no value, give ${option("missing", spellings)}.`;
    throw this.errorAt(row, field, `${quote(word)} is not a number. ${remedy} ${gap}`);
  }

  /** Where a row is in the file, such as "line 12". */
  placeOf(row: number): string {
    let [low, high] = [0, this.lineJumps.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.lineJumps[middle][0] <= row) low = middle + 1;
      else high = middle;
    }
    const [from, line] = this.lineJumps[low - 1] ?? [0, 1];
    return `${this.unit} ${line + row - from}`;
  }

  errorAt(row: number, field: Field, problem: string): InputError {
    return new InputError(`${this.name}, ${this.placeOf(row)}, ${columnOf(field)}: ${problem}`);
  }
}
