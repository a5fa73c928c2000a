/** Rows of cells as indented lines: the first column to the left, the others to the right. */
export function textTable(rows: string[][]): string {
  const widths = rows[0].map((_, k) => Math.max(...rows.map((row) => row[k].length)));
  const pad = (cell: string, k: number): string =>
    k === 0 ? cell.padEnd(widths[k]) : cell.padStart(widths[k]);
  return rows.map((row) => `  ${row.map(pad).join("   ")}`.trimEnd()).join("\n");
}
