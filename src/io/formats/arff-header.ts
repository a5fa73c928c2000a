import { utc } from "@date-fns/utc";
import { parse } from "date-fns/parse";
import { InputError } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import { cleanText } from "../table/cells.js";
import type { NumberedLine } from "./tagged.js";
import { dateText, zonedText } from "./time-text.js";

export interface Attribute {
  name: string;
  type: "numeric" | "nominal" | "text" | "relational";
  /** What a sparse row means by leaving it out. */
  zero: string;
  /** A nominal attribute's values. */
  values?: string[];
  /** A date's pattern, as Java's SimpleDateFormat takes it. */
  pattern?: string;
  /** The attributes within a relational one. */
  inner: Attribute[];
}

const QUOTED = String.raw`'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"`;
const DECLARATION = new RegExp(String.raw`^(${QUOTED}|[^\s{]+)\s*(\S.*)$`);
const NOMINAL = new RegExp(String.raw`^\{((?:${QUOTED}|[^}'"])*|[^}]*)\}`);
const DATE = new RegExp(String.raw`^date\b\s*(${QUOTED}|[^%{]*)`, "i");
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };
/** Two-digit years fall within fifty years of this one. */
const REFERENCE_DATE = Date.UTC(2020, 0, 1);

export function readAttributes(tags: (NumberedLine & { tag: string })[], file: string): Attribute[] {
  const attributes: Attribute[] = [];
  let open = attributes;
  for (const { tag, text, line } of tags) {
    if (tag === "end") open = attributes;
    if (tag !== "attribute") continue;
    const attribute = readAttribute(text, () => `${file}, line ${line}`);
    open.push(attribute);
    if (attribute.type === "relational") open = attribute.inner;
  }
  if (attributes.length === 0) throw new InputError(`${file} has no @attribute lines.`);
  return attributes;
}

function readAttribute(text: string, locate: () => string): Attribute {
  const [, name = "", type = ""] = DECLARATION.exec(text) ?? [];
  const attribute = { name: cleanText(unquote(name)), zero: "", inner: [] };
  const [listed, date] = [NOMINAL.exec(type)?.[1], DATE.exec(type)?.[1]];
  if (listed !== undefined) {
    const commas = splitValues(listed, locate, /,/);
    const values = (commas.length > 1 ? commas : splitValues(listed, locate)).map(unquote);
    return { ...attribute, type: "nominal", values, zero: values[0] ?? "" };
  }
  if (date !== undefined) return { ...attribute, type: "text", pattern: unquote(date.trim()) };
  if (/^(numeric|real|integer)\b/i.test(type)) return { ...attribute, type: "numeric", zero: "0" };
  if (/^string\b/i.test(type)) return { ...attribute, type: "text" };
  if (/^relational\b/i.test(type)) return { ...attribute, type: "relational" };
  throw new InputError(`${locate()}: an @attribute needs a name and a known type, not ${quote(text)}.`);
}

/** The trimmed values of a line, still in their quotes, up to any comment. Weka parts them by any run of commas and spaces. */
export function splitValues(text: string, locate: () => string, separator?: RegExp): string[] {
  if (!separator) return splitValues(text, locate, /[\s,]/).filter(Boolean);
  if (!/['"%]/.test(text)) return text.split(separator).map((cell) => cell.trim());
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
  return cells;
}

export function unquote(cell: string): string {
  if (cell[0] !== "'" && cell[0] !== '"') return cell;
  return cell.slice(1, -1).replace(/\\(.)/g, (_, character) => ESCAPES[character] ?? character);
}

/** A date in an attribute's own pattern, as ISO 8601. */
export function isoDate(cell: string, { name, pattern = "" }: Attribute, locate: () => string): string {
  if (pattern === "" || cell === "?" || cell === "") return cell;
  // Java's letters are those of Unicode, which date-fns takes, except for zones.
  const letters = pattern.replace(/('[^']*')|[Zz]+/g, (_, literal) => literal ?? "XX");
  const zoned = /X/.test(letters.replace(/'[^']*'/g, ""));
  const text =
    zoned && !letters.includes("XXX")
      ? cell
          .replace(/\b(UTC|GMT)\b(?![+-])/, "Z")
          .replace(/(?:GMT)?([+-]\d\d):?(\d\d)(?!\d)(?=[^:]*$)/, "$1$2")
      : cell;
  const refuse = (cause?: unknown): InputError =>
    new InputError(
      `${locate()}: ${quote(cell)} does not fit ${quote(pattern)}, the date format of ${quote(name)}.`,
      { cause },
    );
  let time: number;
  try {
    time = parse(text, letters, REFERENCE_DATE, {
      in: utc,
      useAdditionalDayOfYearTokens: true,
      useAdditionalWeekYearTokens: true,
    }).getTime();
  } catch (cause) {
    throw refuse(cause);
  }
  if (Number.isNaN(time)) throw refuse();
  return zoned ? zonedText(time, "Z") : dateText(time);
}
