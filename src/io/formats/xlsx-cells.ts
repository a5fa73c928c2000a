/** What a workbook's cells mean: shared texts, and number formats that make a number a time (ECMA-376 part 1, 18.8.30-31). */

import type { Cell } from "../table/cells.js";
import { dateText, durationText, MS_PER_DAY } from "./time-text.js";
import type { Package, XmlHandlers } from "./xlsx-package.js";

/** "clock" is a time of day, which may hide a date. */
type NumberKind = "number" | "date" | "clock" | "elapsed";

export interface CellContext {
  texts: string[];
  /** By a cell's style. */
  kinds: NumberKind[];
  date1904: boolean;
}

/** The serial numbers of 1 January 1970 in the two date systems. */
const EPOCH = { 1900: 25_569, 1904: 24_107 };
/** The 1900 system counts a 29 February 1900, so earlier serial numbers are a day out. */
const FALSE_LEAP_DAY = 60;
const LAST_SERIAL = 2_958_466;

/** Gathers the text of a cell or shared string from its value or runs, without phonetic guides. */
export function textGatherer(): Required<XmlHandlers> & { take(): string } {
  let [gathered, inText, inGuide] = ["", false, false];
  return {
    open(name) {
      if (name === "rPh") inGuide = true;
      inText = !inGuide && (name === "v" || name === "t");
    },
    close(name) {
      if (name === "rPh") inGuide = false;
      inText = false;
    },
    text(text) {
      if (inText) gathered += text;
    },
    take() {
      const text = gathered;
      gathered = "";
      return text.includes("_x")
        ? text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
        : text;
    },
  };
}

export async function readSharedTexts(workbook: Package, path: string | undefined): Promise<string[]> {
  const texts: string[] = [];
  const gatherer = textGatherer();
  await workbook.parse(path, {
    ...gatherer,
    close: (name) => (name === "si" ? texts.push(gatherer.take()) : gatherer.close(name)),
  });
  return texts;
}

export async function readNumberKinds(workbook: Package, path: string | undefined): Promise<NumberKind[]> {
  const custom = new Map<number, NumberKind>();
  const kinds: NumberKind[] = [];
  let list = "";
  await workbook.parse(path, {
    open(name, attributes, decode) {
      if (/^(numFmts|cellXfs|cellStyleXfs|dxfs)$/.test(name)) list = name;
      const { numFmtId, formatCode = "" } = attributes();
      const id = Number(numFmtId);
      if (list === "numFmts" && name === "numFmt") custom.set(id, kindOfCode(decode(formatCode)));
      if (list === "cellXfs" && name === "xf") kinds.push(custom.get(id) ?? builtInKind(id));
    },
  });
  return kinds;
}

function builtInKind(id: number): NumberKind {
  const within = (low: number, high: number): boolean => id >= low && id <= high;
  if (id === 46 || id === 79) return "elapsed";
  if (within(18, 21) || within(32, 33) || within(45, 47)) return "clock";
  return within(14, 22) || within(27, 36) || within(50, 58) || within(71, 81) ? "date" : "number";
}

function kindOfCode(code: string): NumberKind {
  const bare = code.replace(/"[^"]*"|[\\_*]./g, "");
  if (/\[(h+|m+|s+)\]/i.test(bare)) return "elapsed";
  const [letters] = bare.replace(/\[[^[\]]*\]/g, "").split(";");
  // Some programs leave a unit unquoted, as in 0.0 mm.
  if (/[0#?]/.test(letters.replace(/s[.,]0+/i, "s"))) return "number";
  if (/[dy]/i.test(letters)) return "date";
  return /[hs]/i.test(letters) ? "clock" : /m/i.test(letters) ? "date" : "number";
}

/** A cell from its type, style and text. Errors such as #DIV/0! keep their text. */
export function cellOf(type: string, style: number, text: string, context: CellContext): Cell {
  if (text === "") return "";
  if (type === "s") return context.texts[Number(text)] ?? "";
  if (type === "b") return text === "1" || text === "true" ? "TRUE" : "FALSE";
  if (type === "d") return text.replace(/^1899-12-3\dT|T00:00:00(\.0+)?$/g, "");
  const value = Number(text);
  if (type !== "n" || !Number.isFinite(value)) return text;
  const kind = context.kinds[style] ?? "number";
  // A long id keeps its digits, if the program that wrote it did.
  if (kind === "number")
    return Math.abs(value) > Number.MAX_SAFE_INTEGER && /^\d+$/.test(text) ? text : value;
  return Math.abs(value) < LAST_SERIAL ? timeOf(value, kind, context.date1904) : value;
}

/** A serial number of days as text, to the millisecond as spreadsheets show it. */
function timeOf(serial: number, kind: NumberKind, date1904: boolean): string {
  const milliseconds = Math.round(serial * MS_PER_DAY);
  const isDuration =
    kind === "elapsed" ||
    (kind === "clock" ? serial < FALSE_LEAP_DAY : !date1904 && Math.floor(serial) === 0);
  if (isDuration) return durationText(BigInt(milliseconds) * 1_000_000n);
  const epoch = date1904 ? EPOCH[1904] : EPOCH[1900] - Number(serial > 0 && serial < FALSE_LEAP_DAY);
  return dateText(milliseconds - epoch * MS_PER_DAY);
}
