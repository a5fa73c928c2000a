import { InputError, messageOf } from "../../common/errors.js";

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"?`;
/** What `JSON.parse` would reorder, round or refuse. */
const FRAGILE = String.raw`"\d+"\s*:|\bNaN\b|\bInfinity\b|(?<![\w.+"-])-?\d{16,}(?![\d.eE])`;

/**
 * Parses JSON or JSON Lines, with Python's NaN and Infinity. Integers past 2^53 come back as text. Keys that
 * are whole numbers come back with a space before them, which keeps them in the order of the file.
 */
export function parseJson(whole: string, file: string): unknown {
  const text = (
    new RegExp(FRAGILE).test(whole) ? whole.replace(new RegExp(`${FRAGILE}|${STRING}`, "g"), protect) : whole
  ).replace(/^```.*$/gm, "");
  if (text.trim() === "") throw new InputError(`${file} is empty.`);
  const parsePart = (part: string, place: string): unknown => {
    try {
      return JSON.parse(part);
    } catch (cause) {
      throw new InputError(`${place} is not valid JSON: ${messageOf(cause).replace(/\s+/g, " ")}.`, {
        cause,
      });
    }
  };
  // In one JSON value, a comma would stand between the end of an object and the start of the next.
  if (!/[}\]][ \t]*\n\s*[{[]/.test(text)) return parsePart(text, file);
  return text
    .split("\n")
    .flatMap((line, index) => (line.trim() === "" ? [] : [parsePart(line, `${file}, line ${index + 1},`)]));
}

function protect(token: string): string {
  if (token.startsWith('"')) return token.endsWith(":") ? `" ${token.slice(1)}` : token;
  if (token === "NaN") return "null";
  if (token === "Infinity") return "1e999";
  return Number.isSafeInteger(Number(token)) ? token : `"${token}"`;
}
