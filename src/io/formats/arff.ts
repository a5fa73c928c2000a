import { InputError } from "../../common/errors.js";
import { counted, quote } from "../../common/text.js";
import { checkLimit } from "../../data/limits.js";
import type { ReadOptions } from "../options.js";
import { fillTable } from "../table/builder.js";
import { cleanText } from "../table/cells.js";
import { fieldsNamed } from "../table/field.js";
import { findRuns } from "../table/runs.js";
import { Table } from "../table/table.js";
import { namesTarget } from "../vocabulary.js";
import type { Input } from "./input.js";
import { type NumberedLine, packCases, readTagged, readValues } from "./tagged.js";

interface Attribute {
  name: string;
  type: "numeric" | "nominal" | "text" | "relational";
  /** What a sparse row means by leaving it out. */
  zero: string;
}

const QUOTED = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`;
const DECLARATION = new RegExp(String.raw`^(${QUOTED}|[^\s{]+)\s*(\S.*)$`);
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

/** Reads Weka's format, dense or sparse. A relational attribute holds one channel on each of its lines. */
export async function read(input: Input, options: ReadOptions): Promise<Table> {
  const { tags, data } = readTagged(input, options);
  const attributes = readAttributes(tags, input.name);
  checkLimit("cells", attributes.length * data.length, input.name);
  const locate = (i: number): string => `${input.name}, line ${data[i].line}`;
  const records = data.map(({ text }, i) => readRecord(text, attributes, () => locate(i)));
  const isPlain = (_: unknown, c: number): boolean => attributes[c].type !== "relational";
  const plain = attributes.filter(isPlain);

  const table = new Table(input.name, "ARFF", fieldsNamed(plain.map(({ name }) => name)));
  for (const field of table.fields) field.categorical = plain[field.index].type === "nominal";
  const last = table.fields.at(-1);
  const inCurve = findRuns(table.fields).some((run) => run.fields.at(-1) === last);
  const target = table.fields.find(({ name }) => namesTarget(name)) ?? (inCurve ? undefined : last);
  if (target)
    table.declared = {
      target: target.name,
      task: plain[target.index].type === "numeric" ? "regress" : "classify",
    };
  const rows = records.map((cells, i) => ({ cells: cells.filter(isPlain), line: data[i].line }));
  fillTable(table, rows, { ...options, decimal: "." });
  for (const field of table.fields) if (plain[field.index].type === "numeric") table.checkNumbers(field);

  const bags = records.map((cells) =>
    cells.filter((_, c) => !isPlain(_, c)).flatMap((bag) => bag.split("\n")),
  );
  const count = bags[0]?.length ?? 0;
  checkLimit("channels", count, input.name);
  const cases = bags.map((bag, i) =>
    bag.map((text, c) => ({ values: readValues(text.split(","), () => `${locate(i)}, channel ${c + 1}`) })),
  );
  table.curves = packCases(cases, count, locate);
  return table;
}

function readAttributes(tags: (NumberedLine & { tag: string })[], file: string): Attribute[] {
  const attributes: Attribute[] = [];
  let nested = false;
  for (const { tag, text, line } of tags) {
    if (tag === "end") nested = false;
    if (tag !== "attribute" || nested) continue;
    const refuse = (): string => `${file}, line ${line}`;
    const [, name, type] = DECLARATION.exec(text) ?? [];
    const attribute = { name: cleanText(unquote(name ?? "")), zero: "0" };
    if (type?.startsWith("{") && type.includes("}")) {
      const [zero] = splitValues(type.slice(1, type.lastIndexOf("}")), refuse);
      attributes.push({ ...attribute, type: "nominal", zero: unquote(zero) });
    } else if (/^(numeric|real|integer)\b/i.test(type)) attributes.push({ ...attribute, type: "numeric" });
    else if (/^(string|date)\b/i.test(type)) attributes.push({ ...attribute, type: "text", zero: "" });
    else if (/^relational\b/i.test(type)) attributes.push({ ...attribute, type: "relational", zero: "" });
    else
      throw new InputError(`${refuse()}: an @attribute needs a name and a known type, not ${quote(text)}.`);
    nested = attributes[attributes.length - 1].type === "relational";
  }
  if (attributes.length === 0) throw new InputError(`${file} has no @attribute lines.`);
  return attributes;
}

function readRecord(text: string, attributes: Attribute[], locate: () => string): string[] {
  if (text.startsWith("{")) return readSparse(text, attributes, locate);
  const cells = splitValues(text, locate);
  // A case's weight may follow its values, in braces.
  if (cells.length === attributes.length + 1 && /^\{.*\}$/.test(cells[attributes.length])) cells.pop();
  if (cells.length === attributes.length) return cells.map(unquote);
  throw new InputError(
    `${locate()}: the row has ${counted(cells.length, "value")}, not ${attributes.length}.`,
  );
}

function readSparse(text: string, attributes: Attribute[], locate: () => string): string[] {
  const cells = attributes.map(({ zero }) => zero);
  const inner = /^\{(.*?)\}(?:\s*,\s*\{[\d.]+\})?$/.exec(text)?.[1];
  if (inner === undefined) throw new InputError(`${locate()}: a sparse row must end with "}".`);
  for (const entry of inner.trim() === "" ? [] : splitValues(inner, locate, /,/)) {
    const [, index, value] = /^(\d+)\s+(.*)$/.exec(entry) ?? [];
    if (!(Number(index) < cells.length)) {
      throw new InputError(`${locate()}: ${quote(entry)} must be an attribute's number and its value.`);
    }
    cells[Number(index)] = unquote(value);
  }
  return cells;
}

/** The trimmed values of a line, still in their quotes, up to any comment. */
function splitValues(
  text: string,
  locate: () => string,
  separator = text.includes(",") ? /,/ : /\s/,
): string[] {
  if (!/['"%]/.test(text))
    return text.split(text.includes(",") || separator.test(",") ? "," : /\s+/).map((cell) => cell.trim());
  const cells: string[] = [];
  let [start, end, open] = [0, 0, ""];
  for (; end < text.length && (open || text[end] !== "%"); end++) {
    const character = text[end];
    if (open && character === "\\") end++;
    else if (open) open = character === open ? "" : open;
    else if (character === "'" || character === '"') open = character;
    else if (separator.test(character)) {
      cells.push(text.slice(start, end).trim());
      start = end + 1;
    }
  }
  if (open) throw new InputError(`${locate()}: a quote is never closed.`);
  cells.push(text.slice(start, end).trim());
  return separator.test(",") ? cells : cells.filter(Boolean);
}

function unquote(cell: string): string {
  if (cell[0] !== "'" && cell[0] !== '"') return cell;
  return cell.slice(1, -1).replace(/\\(.)/g, (_, character) => ESCAPES[character] ?? character);
}
