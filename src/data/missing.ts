import { parseNumber } from "./numbers.js";

/** The ways to write a missing value that a user has named. Letter case and a number's spelling do not matter. */
export class MissingValues {
  readonly numbers: Set<number>;
  readonly #texts: Set<string>;

  constructor(spellings: readonly string[] | false | undefined) {
    const all = spellings || [];
    const numbers = all.map((text) => parseNumber(text)).filter((value) => !Number.isNaN(value));
    // A binary file may hold the number in single precision.
    this.numbers = new Set(numbers.flatMap((value) => [value, Math.fround(value)]));
    this.#texts = new Set(all.map((text) => text.toLowerCase()));
  }

  get isEmpty(): boolean {
    return this.#texts.size === 0;
  }

  has(cell: unknown): boolean {
    if (typeof cell === "number") return this.numbers.has(cell);
    return typeof cell === "string" && !this.isEmpty && this.#texts.has(cell.trim().toLowerCase());
  }
}
