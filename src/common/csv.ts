/** Text that a spreadsheet would run as a formula. A plain signed number, such as the label -1, is not. */
const FORMULA = /^(?![+-](\d+\.?\d*|\.\d+)(e[+-]?\d+)?$)(\s*[=+\-@]|[\t\r])/i;

/** One line of CSV. Text that looks like a formula gets a leading apostrophe, so that it stays text. */
export function csvLine(cells: readonly (string | number | boolean)[]): string {
  return `${cells.map((cell) => (typeof cell === "string" ? csvText(cell) : cell)).join(",")}\n`;
}

function csvText(text: string): string {
  const safe = FORMULA.test(text) ? `'${text}` : text;
  // Where the list separator is a semicolon or a tab, those would start a new cell too.
  return /[",;\t\r\n]|^ | $/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
