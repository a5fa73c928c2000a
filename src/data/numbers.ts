export type DecimalMark = "." | ",";

const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const PLAIN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** Rules out most text at a glance: a letter that is no exponent, a time, or a date. */
const NO_NUMBER = /[a-df-z:/_]|\d-\d/i;
const GROUPED = {
  ".": /^[+-]?[1-9]\d{0,2}([, '’]\d{3})+(\.\d*)?$/,
  ",": /^[+-]?[1-9]\d{0,2}([. '’]\d{3})+(,\d*)?$/,
};
const MISSING = /^(|\?|na|n\/a|#n\/a|nan|null|<na>)$/i;
// These may be real categories, such as the fault "none" or the result "-".
const MISSING_NUMBER = /^([-–—.]|--|none|missing|nat|-nan|n\.a\.)$/i;
/** What a failed formula shows, in the commonest languages of Excel, LibreOffice and Google Sheets. */
const FORMULA_ERROR =
  /^(#(n\/[adbv]|nv|[¡¿]?(div\/0|value|valeur|valore?|wert|waarde|ref|rif|bezug|verw|num|núm|nombre|zahl|getal|null|nul|spill|calc|error)!|¿?(name|nom|nome|nombre|naam)\?|#{2,})|err:5\d\d)$/i;
const INFINITE = /^[+−-]?(inf|infinity|∞|1[.,]#(inf|ind|[qs]nan)0*|nan\(ind\))$/i;

/** Whether a trimmed cell says that its value is absent. */
export function isMissing(cell: string): boolean {
  return cell.length <= 4 && MISSING.test(cell);
}

export function isMissingNumber(cell: string): boolean {
  return (
    isMissing(cell) ||
    (cell.length <= 7 && MISSING_NUMBER.test(cell)) ||
    isInfinite(cell) ||
    isFormulaError(cell)
  );
}

export function isFormulaError(cell: string): boolean {
  return (cell[0] === "#" || cell[3] === ":") && FORMULA_ERROR.test(cell);
}

/** Whether a cell holds an infinity, or another result that is no finite number, as programs print them. */
export function isInfinite(cell: string): boolean {
  return INFINITE.test(cell);
}

/** The finite number that a cell holds, or NaN. */
export function parseNumber(cell: string, mark: DecimalMark = "."): number {
  const value = parsePlainNumber(cell, mark);
  return Number.isNaN(value) ? parseDressedNumber(cell, mark) : value;
}

/** The number in a cell of only digits, a minus and the mark, or NaN. */
export function parsePlainNumber(cell: string, mark: DecimalMark): number {
  const markCode = mark === "." ? 46 : 44;
  const start = cell.charCodeAt(0) === 45 ? 1 : 0;
  let digits = 0;
  let point = -1;
  for (let i = start; i < cell.length; i++) {
    const code = cell.charCodeAt(i);
    if (code >= 48 && code <= 57) digits = digits * 10 + (code - 48);
    else if (code === markCode && point < 0) point = i;
    else return Number.NaN;
  }
  if (cell.length - start === (point < 0 ? 0 : 1)) return Number.NaN;
  const places = point < 0 ? 0 : cell.length - 1 - point;
  // The quotient of two exact doubles is rounded once, so this equals Number(cell) at a fraction of its cost.
  if (digits > Number.MAX_SAFE_INTEGER || places > 22) return finiteOrNaN(cell.replace(",", "."));
  return (start ? -digits : digits) / POWERS_OF_TEN[places];
}

/** Exponents, padding, thousands separators, currency and per cent signs, and other ways to write a minus. */
export function parseDressedNumber(cell: string, mark: DecimalMark): number {
  if (mark === "." && PLAIN.test(cell)) return finiteOrNaN(cell);
  if (NO_NUMBER.test(cell)) return Number.NaN;
  let text = undress(cell);
  const percent = text.endsWith("%");
  if (percent) text = text.slice(0, -1).trimEnd();
  if (GROUPED[mark].test(text)) text = text.replace(mark === "." ? /[, '’]/g : /[. '’]/g, "");
  else if (mark === "," && text.includes(".")) return Number.NaN;
  if (mark === ",") text = text.replace(",", ".");
  return PLAIN.test(text) ? finiteOrNaN(text) / (percent ? 100 : 1) : Number.NaN;
}

function undress(cell: string): string {
  return cell
    .replace(/[\s\uff00-\uffef]/g, (character) => character.normalize("NFKC"))
    .replace(/\p{Sc}/u, "")
    .trim()
    .replace(/[−–]/g, "-")
    .replace(/^\(([\d., ]+)\)$/, "-$1")
    .replace(/^([\d., ]+)-$/, "-$1");
}

function finiteOrNaN(text: string): number {
  const value = Number(text);
  return Number.isFinite(value) ? value : Number.NaN;
}

/** The number that a cell holds under whichever decimal mark fits, or NaN. */
export function parseEitherNumber(cell: string): number {
  const value = parseNumber(cell, cell.includes(",") && !cell.includes(".") ? "," : ".");
  return Number.isNaN(value) ? parseNumber(cell, ",") : value;
}

export function isNumber(cell: string): boolean {
  return !Number.isNaN(parseEitherNumber(cell)) || !Number.isNaN(parseNumber(cell));
}

/** The per cent or currency sign of a number, or "". */
export function signOf(cell: string): string {
  return /[%％\p{Sc}]/u.exec(cell)?.[0].normalize("NFKC") ?? "";
}
