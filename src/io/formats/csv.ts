import Papa from "papaparse";
import { InputError, option } from "../../common/errors.js";
import { checkLimit } from "../../data/limits.js";
import type { ReadOptions } from "../options.js";
import { reportReading } from "../progress.js";
import { type Cell, fractionOf, isBlank, literal, type Row } from "../table/cells.js";
import { finishGrid, startGrid } from "../table/grid.js";
import type { Table } from "../table/table.js";
import { delimiterNamed, guessDelimiter, nameOfDelimiter, SPACES, withSingleSpaces } from "./delimiter.js";
import { EncodingError } from "./encoding-error.js";
import type { Input } from "./input.js";
import { textPieces } from "./text.js";

/** The separator and the header are looked for in this many lines, or in fewer if they are very long. */
const HEAD_LINES = 50;
const FEWEST_HEAD_LINES = 4;
const HEAD_CHARACTERS = 1 << 19;
/** Excel's way to name the separator, in the first line. */
const SEPARATOR_LINE = /^"?sep=([^"\n])"?[ ,;\t]*(?=\n)/i;

const QUOTED_NA = /(?<!")"NA"(?!")/g;

type OnRow = (cells: Cell[], line: number) => void;

/** Reads delimited text a piece at a time. */
export async function read(input: Input, options: ReadOptions): Promise<Table> {
  checkLimit("delimitedBytes", input.size, input.name);
  const pieces = textPieces(input, options.encoding);
  const { text, end } = headOf(pieces, input);
  const delimiter = options.delimiter
    ? delimiterNamed(options.delimiter)
    : (SEPARATOR_LINE.exec(text)?.[1] ??
      guessDelimiter(text, options.decimal === ",", options.schema?.reading));
  const splitter = new RowSplitter(input.name, delimiter, quotesOnlyText(text, delimiter));
  const head: Row[] = [];
  splitter.push(text.replace(SEPARATOR_LINE, ""), end === input.size, (cells, line) =>
    head.push({ cells, line }),
  );
  const builder = startGrid(
    {
      name: input.name,
      format: `${nameOfDelimiter(delimiter)}-separated text`,
      unit: "line",
      head,
      delimiter: delimiter.trim() || delimiter,
      // Memory that is reserved but never written costs nothing, and growing it would cost a copy.
      expectedRows: end === input.size ? head.length : (1.25 * head.length * input.size) / end,
    },
    options,
  );
  for (const piece of pieces) {
    splitter.push(piece.text, piece.end === input.size, (cells, line) => builder.add(cells, line));
    if (piece.end < input.size) await reportReading(options, piece.end / input.size);
  }
  return finishGrid(builder);
}

function headOf(pieces: ReturnType<typeof textPieces>, input: Input): { text: string; end: number } {
  let [text, end, lines] = ["", 0, 0];
  while (lines < (text.length < HEAD_CHARACTERS ? HEAD_LINES : FEWEST_HEAD_LINES) && end < input.size) {
    const piece = pieces.next().value as { text: string; end: number };
    text += piece.text;
    end = piece.end;
    lines += piece.text.match(/[^\n]\n/g)?.length ?? 0;
    checkLimit("rowCharacters", text.length / (lines + 1), input.name);
  }
  if (text.split("\0", 1000).length > Math.min(999, text.length / 4 + 1)) {
    throw new EncodingError(
      `${input.name} is not text, or is UTF-16 without its mark: try ${option("encoding", "utf-16le")}.`,
    );
  }
  return { text, end };
}

/** R quotes text but neither numbers nor its missing value, so there "NA" is a label. Other programs quote every cell. */
function quotesOnlyText(text: string, delimiter: string): boolean {
  if (!text.includes('"')) return false;
  const lines = text.slice(0, text.lastIndexOf("\n", HEAD_CHARACTERS / 32) + 1 || undefined);
  const unquoted = lines.replace(/"[^"]*"/g, "").split("\n");
  return fractionOf(unquoted, (line) => line.replaceAll(delimiter.trim(), "").trim() !== "") > 0.5;
}

/** Cuts pieces of text into rows, keeping count of lines. Blank rows and Markdown fences are left out. */
class RowSplitter {
  readonly #parser: Papa.Parser;
  #pending = "";
  /** A row that spans many pieces is tried again only when there is twice as much of it. */
  #retryAt = 0;
  #line = 1;

  constructor(
    readonly name: string,
    readonly delimiter: string,
    readonly quotesText: boolean,
  ) {
    this.#parser = new Papa.Parser({ delimiter, newline: "\n" });
  }

  push(piece: string, last: boolean, onRow: OnRow): void {
    this.#pending += piece;
    if (!last && this.#pending.length < this.#retryAt) return;
    const cut = last ? this.#pending.length : this.#pending.lastIndexOf("\n") + 1;
    const lines = this.#pending.slice(0, cut);
    const spaced = this.delimiter === SPACES ? withSingleSpaces(lines) : lines;
    const text = this.quotesText ? spaced.replace(QUOTED_NA, `"${literal("NA")}"`) : spaced;
    const { data, errors, meta } = this.#parser.parse(text, 0, !last) as Papa.ParseResult<string[]>;
    const quoted = text.includes('"');
    data.forEach((cells, r) => {
      if (errors[0]?.row === r) {
        throw new InputError(
          `${this.name}, line ${this.#line}: a quoted cell does not end properly. Write a quote inside one as "".`,
        );
      }
      if (!cells.every(isBlank) && !cells[0].startsWith("```")) onRow(cells, this.#line);
      this.#line += quoted ? linesOf(cells) : 1;
    });
    this.#pending = text.slice(meta.cursor) + this.#pending.slice(cut);
    this.#retryAt = 2 * this.#pending.length;
    checkLimit("rowCharacters", this.#pending.length, `${this.name}, line ${this.#line},`);
  }
}

function linesOf(cells: string[]): number {
  let lines = 1;
  for (const cell of cells) if (cell.includes("\n")) lines += cell.split("\n").length - 1;
  return lines;
}
