import type { MissingValues } from "../../data/missing.js";
import { isMissingNumber, isNumber } from "../../data/numbers.js";
import { cleanText, fractionOf, type Row } from "./cells.js";
import { looksLikeClock } from "./clock.js";

/** Titles and export details must end within this many rows. */
export const MOST_TITLE_ROWS = 200;
/** How many rows a would-be header or title is compared with. */
const COMPARED_ROWS = 20;

/** The first rows of a file, none of them blank, as clean text. */
export class Head {
  readonly #texts: string[][] = [];

  constructor(
    readonly rows: Row[],
    readonly missing: MissingValues,
  ) {}

  at(r: number): string[] {
    this.#texts[r] ??= this.rows[r].cells
      .map((cell) => cleanText(`${cell}`))
      .map((text) => (this.missing.has(text) && !isValue(text) ? "NA" : text));
    return this.#texts[r];
  }

  /** The next few rows. */
  below(r: number): string[][] {
    return this.rows.slice(r + 1, r + 1 + COMPARED_ROWS).map((_, k) => this.at(r + 1 + k));
  }

  /** Whether a column holds numbers or dates below row `r`, apart from gaps and a few mistakes. */
  holdsValues(r: number, column: number): boolean {
    const cells = this.below(r).map((row) => row[column] ?? "");
    const present = cells.filter((cell) => !isMissingNumber(cell));
    return fractionOf(present, isValue) > 0.5;
  }

  /** Whether a cell comes again further down its column, as a label does and a name does not. */
  recurs(r: number, column: number): boolean {
    return this.below(r).some((row) => row[column] === this.at(r)[column]);
  }

  /** The columns in which row `r` has a word. */
  wordsOf(r: number): number[] {
    return this.at(r).flatMap((cell, column) => (isWord(cell) ? [column] : []));
  }
}

export function isValue(cell: string): boolean {
  return isNumber(cell) || looksLikeClock(cell);
}

export function isWord(cell: string): boolean {
  return !isValue(cell) && !isMissingNumber(cell);
}

/** The number of cells up to the last that holds anything. */
export function extentOf(cells: Row["cells"]): number {
  return cells.findLastIndex((cell) => cell !== "") + 1;
}

/** Whether a row could be names: all different, and none empty but the first. */
export function isFitForNames(row: string[]): boolean {
  const names = row.slice(0, extentOf(row));
  return !names.includes("", 1) && new Set(names).size === names.length;
}
