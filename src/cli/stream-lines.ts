// Reads delimited text or JSON lines as they arrive. A row is one line, so that no stray quote swallows the rest.
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import Papa from "papaparse";
import { InputError, messageOf, OptionError, option } from "../common/errors.js";
import { counted } from "../common/text.js";
import { findNamed } from "../data/names.js";
import { delimiterNamed, guessDelimiter, SPACES, withSingleSpaces } from "../io/formats/delimiter.js";
import type { ReadOptions } from "../io/options.js";
import type { CaseStream } from "../io/stream/case-stream.js";
import { fieldsOf, inputsIn, unnamedColumn } from "../io/stream/fields.js";
import { cleanText, fractionOf } from "../io/table/cells.js";
import { isValue } from "../io/table/head.js";

const LONGEST_LINE = 10_000_000;
/** The header is looked for in this many lines. */
const HEAD_LINES = 50;
const DELIMITERS = [",", ";", "\t", "|", ", ", SPACES];

/** The whole lines of each chunk. A line that is too long is cut just past the limit. */
export async function* linesOf(
  chunks: AsyncIterable<Uint8Array>,
  encoding?: string,
): AsyncGenerator<string[]> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let [rest, afterReturn] = ["", false];
  for await (const bytes of chunks) {
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? encoding);
    const text = decoder.decode(bytes, { stream: true });
    const lines = text.slice(Number(afterReturn && text.startsWith("\n"))).split(/\r\n?|\n/);
    afterReturn = text.endsWith("\r");
    lines[0] = rest.length > LONGEST_LINE ? rest : rest + lines[0];
    rest = lines.pop() as string;
    yield lines;
  }
  yield [rest + (decoder?.decode() ?? "")];
}

/** Gives a stream the rows of a text, line by line. */
export class LineReader {
  #line = 0;
  #isJson: boolean | undefined;
  #header: { text?: string; names: string[]; delimiter: string } | undefined;

  constructor(
    readonly cases: CaseStream,
    readonly name: string,
    readonly options: ReadOptions,
  ) {
    const { format } = options;
    if (format !== undefined && format !== "csv" && format !== "json")
      throw new OptionError("format", "must be csv or json for a stream.");
    this.#isJson = format && format === "json";
  }

  add(text: string): void {
    const line = ++this.#line;
    if (text.trim() === "" || text === this.#header?.text) return;
    this.#isJson ??= text.trimStart().startsWith("{");
    if (!this.#isJson && !this.#header && !this.#opensWithRow(text)) return;
    let row: unknown;
    try {
      row = this.#parse(text);
    } catch (error) {
      row = new InputError(error instanceof SyntaxError ? "it is not a JSON object." : messageOf(error));
    }
    if (row !== undefined) this.cases.add(row, this.#header?.names, line);
  }

  #parse(text: string): unknown {
    if (text.length > LONGEST_LINE)
      throw new InputError(`it is past the limit of ${counted(LONGEST_LINE, "character")}.`);
    if (text.includes("\ufffd"))
      throw new InputError(
        `it is in another encoding. Name that, as in ${option("encoding", "windows-1252")}.`,
      );
    if (!this.#header) return JSON.parse(text);
    const { names, delimiter } = this.#header;
    const cells = cellsOf(text, delimiter);
    if (!cells) throw new InputError('a quoted cell does not end properly. Write a quote inside one as "".');
    const filled = cells.findLastIndex((cell) => cell.trim() !== "") + 1;
    if (filled === 0) return undefined;
    if (cells.length >= names.length && filled <= names.length) return cells;
    throw new InputError(`it has ${counted(cells.length, "cell")}, but the others have ${names.length}.`);
  }

  /** Looks for the header in a line, past any titles. Gives true if there is none, and this is the first row. */
  #opensWithRow(text: string): boolean {
    const { schema, reader } = this.cases;
    const { header, delimiter: given, decimal } = this.options;
    if (header && this.#line < header) return false;
    const delimiters = given ? [delimiterNamed(given)] : [schema.reading?.delimiter ?? [], DELIMITERS].flat();
    const found = (names: string[]): number =>
      inputsIn(fieldsOf(names, schema, reader.options), schema).length;
    const [best] = delimiters
      .map((delimiter) => ({ text, delimiter, names: namesIn(cellsOf(text, delimiter) ?? []) }))
      .sort((a, b) => found(b.names) - found(a.names) || b.names.length - a.names.length);
    const delimiter = given ? delimiters[0] : guessDelimiter(text, decimal === ",", schema.reading);
    const cells = cellsOf(text, delimiter) ?? [];
    const unnamed = cells.map((_, k) => unnamedColumn(k));
    // An unnamed channel is found by its position, and so in any line.
    const isNamed = [...schema.channels, ...schema.columns].some(({ name }) =>
      findNamed(
        best.names.map((name) => ({ name })),
        name,
      ),
    );
    const isUnnamed = !header && !isNamed && (found(best.names) === 0 || cells.some(isValue));
    const isRow = header === 0 || (isUnnamed && fractionOf(cells, isValue) > (found(unnamed) > 0 ? 0 : 0.5));
    if (isUnnamed && !isRow && this.#line < HEAD_LINES) return false;
    const chosen = isRow ? { delimiter, names: unnamed } : best;
    try {
      reader.expect(chosen.names);
    } catch (error) {
      const remedy = isRow ? " Its first line must name the columns." : "";
      throw new InputError(`Cannot read ${this.name}: ${messageOf(error)}${remedy}`);
    }
    this.#header = chosen;
    reader.delimiter = chosen.delimiter;
    return isRow;
  }
}

function namesIn(cells: string[]): string[] {
  const names = cells.map(cleanText);
  return names.slice(0, names.findLastIndex(Boolean) + 1);
}

/** Undefined if its quotes do not match. */
function cellsOf(line: string, delimiter: string): string[] | undefined {
  const text = delimiter === SPACES ? withSingleSpaces(line) : line;
  const { data, errors } = new Papa.Parser({ delimiter, newline: "\n" }).parse(text, 0, false);
  return errors.length > 0 ? undefined : data[0];
}
