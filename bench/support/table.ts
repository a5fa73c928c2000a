/** Prints a Markdown table under a heading. Numbers get three significant digits, and a gap a dash. */
export function printTable(
  title: string,
  header: readonly string[],
  rows: readonly (readonly (string | number | undefined)[])[],
): void {
  const cell = (value: string | number | undefined): string =>
    typeof value === "number" ? figure(value) : (value ?? "–");
  const lines = [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`);
  console.log(`\n### ${title}\n\n${lines.join("\n")}`);
}

export function figure(value: number): string {
  return String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
}

/** How many times faster `ours` is than `theirs`, given both as times. */
export function speedUp(ours: number, theirs: number | undefined): string | undefined {
  return theirs === undefined ? undefined : `${figure(theirs / ours)}x`;
}
