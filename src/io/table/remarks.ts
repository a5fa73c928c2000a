import { listOf, quote } from "../../common/text.js";
import { type Cell, cleanText, fractionOf, isBlank, type Row } from "./cells.js";
import { isValue, isWord } from "./head.js";
import type { Table } from "./table.js";

/** How a line that ends the data starts, in instruments' and databases' exports. */
const MARKER = /^([>*=<-]{3}|\[.*\]$|\(\d+ rows?)/;
const SAMPLE_ROWS = 50;

/** Keeps the lines that are not data out of a table: comments, the header again, and remarks after the last row. */
export class Remarks {
  readonly #skipped: Row[] = [];
  /** Lines that are remarks only if no data follow them. */
  #held: Row[] = [];
  readonly #names: Cell[];
  readonly #leadsWithValues: boolean;
  readonly #allowsComments: boolean;

  /** `names` is the header as it was written, and `sample` the first rows below it. */
  constructor(
    readonly table: Table,
    names: Cell[] | undefined,
    sample: Row[],
    readonly addRow: (cells: Cell[], line: number) => void,
  ) {
    const rows = sample
      .slice(0, SAMPLE_ROWS)
      .map(({ cells }) => cells.slice(0, 100).map((cell) => `${cell}`.trim()));
    const uncommented = rows.filter(([first]) => !first.startsWith("#"));
    const hasValues = fractionOf(uncommented, (row) => row.some(isValue)) > 0.5;
    this.#names = hasValues && names?.some((name) => isWord(`${name}`)) ? names : [];
    this.#leadsWithValues = fractionOf(uncommented, ([first]) => isValue(first)) > 0.5;
    this.#allowsComments =
      hasValues &&
      fractionOf(
        rows.filter((row) => row.some(isValue)),
        ([first]) => first.startsWith("#"),
      ) < 0.5;
  }

  add(cells: Cell[], line: number): void {
    const [first, last] = [cells[0], cells[cells.length - 1]];
    const lead = typeof first === "string" ? first.charCodeAt(0) : 0;
    // Nearly every row is told from a remark by these comparisons alone. The codes are of #, *, -, <, = and >.
    const marked =
      lead === 35 || lead === 42 || (lead >= 60 && lead <= 62) || (lead === 45 && `${first}`[1] === "-");
    const odd =
      marked ||
      last === "" ||
      last === this.#names[cells.length - 1] ||
      cells.length !== this.table.fields.length;
    if (odd && this.#setsAside({ cells, line })) return;
    if (this.#held.length > 0) this.#release();
    this.addRow(cells, line);
  }

  /** Notes what was skipped. */
  finish(): void {
    const { table } = this;
    if (table.size === 0) this.#release();
    const skipped = [...this.#skipped, ...this.#held];
    if (skipped.length === 0) return;
    const lines = listOf(
      skipped.map(({ line }) => `${line}`),
      5,
    );
    const text = quote(cleanText(skipped[0].cells.filter((cell) => !isBlank(cell)).join(" ")));
    table.notes.push(`Skipped ${table.unit}${skipped.length > 1 ? "s" : ""} ${lines} (${text}) as no data.`);
  }

  #setsAside(row: Row): boolean {
    const { cells } = row;
    const names = this.#names;
    if (cells.length === names.length && cells.every((cell, c) => cell === names[c]))
      return this.#skipped.push(row) > 0;
    const first = `${cells[0]}`.trim();
    const isMarked = first.startsWith("#") || MARKER.test(first);
    if (!(isMarked || this.#leadsWithValues) || !isWord(first)) return false;
    const fits = cells.length === this.table.fields.length;
    const hasValues = cells.some((cell) => isValue(`${cell}`.trim()));
    if (first.startsWith("#") && this.#allowsComments && (!hasValues || (!fits && /^#\D/.test(first))))
      return this.#skipped.push(row) > 0;
    const isAlone = cells.slice(1).every(isBlank);
    const ends = this.#leadsWithValues
      ? isAlone || !fits || (isMarked && !hasValues)
      : MARKER.test(first) && (isAlone || !fits);
    return ends && this.#held.push(row) > 0;
  }

  #release(): void {
    for (const { cells, line } of this.#held) this.addRow(cells, line);
    this.#held = [];
  }
}
