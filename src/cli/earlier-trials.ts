// Reads the log of an earlier search, whose space may have been another, as trials for a new one.
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../common/errors.js";
import { readBytes } from "../node/files.js";
import type { KnownTrial } from "../optimize/options.js";
import type { Choice, Parameter, Space } from "../optimize/space.js";
import { columnOf, costColumns } from "./trial-csv.js";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const NON_FINITE = /^[+-]?(nan|inf|infinity)$/i;

export async function readEarlierTrials(path: string, space: Space, objectives = 1): Promise<KnownTrial[]> {
  const { default: Papa } = await import("papaparse");
  const text = withNewlines(legacyHookDecode(await readBytes(path)));
  // A spreadsheet may have saved it with another separator, which stands beside the log's own column.
  const [, after, before] =
    /(?:^|[,;\t]) *"?cost(?:_1)?"? *([,;\t])|([,;\t]) *"?cost(?:_1)?"? *$/m.exec(text) ?? [];
  const delimiter = after ?? before ?? ",";
  const [header = [], ...rows] = Papa.parse<string[]>(text, { delimiter }).data;
  const columns = header.map((cell) => unguarded(cell).trim());
  const required = Object.keys(space).filter((name) => !space[name].when);
  const costs = costColumns(objectives);
  if (objectives > 1 && columns.includes(`cost_${objectives + 1}`) && !(`cost_${objectives + 1}` in space))
    throw new InputError(
      `"${path}" has more than ${objectives} objectives. Remove the columns of the others.`,
    );
  for (const column of [...required.map((name) => columnOf(name, objectives)), ...costs]) {
    if (!columns.includes(column))
      throw new InputError(
        `"${path}" has no column "${column}". Add one that holds its value in those trials.`,
      );
  }
  checkDropped(path, columns, rows, space, objectives);

  return rows.flatMap((cells, index) => {
    if (cells.every((cell) => cell.trim() === "")) return [];
    const refuse = (problem: string): never => {
      throw new InputError(`In "${path}", row ${index + 2} ${problem}.`);
    };
    if (cells.length !== columns.length)
      refuse(`has ${cells.length} cells, and the header ${columns.length}`);
    const cellOf = (column: string): string => cells[columns.indexOf(column)] ?? "";
    const numberIn = (column: string): number => {
      const cell = cellOf(column).trim();
      if (cell === "" || NON_FINITE.test(cell)) return NaN;
      return numberOf(cell, delimiter) ?? refuse(`has "${cell}" under "${column}", which is not a number`);
    };
    const listIn = (column: string): number[] | undefined => {
      const cell = cellOf(column).trim();
      if (cell === "" || cell === "[]") return undefined;
      const items = /^\[(.*)\]$/.exec(cell)?.[1].split(",") ?? [""];
      const wrong = (): never =>
        refuse(`has "${cell}" under "${column}", which is not a list such as [0.5,-1]`);
      return items.map((item) => numberOf(item.trim(), ",") ?? wrong());
    };
    const valueIn = (name: string, parameter: Parameter): Choice =>
      "choices" in parameter
        ? choiceOf(cellOf(columnOf(name, objectives)), parameter.choices, delimiter)
        : numberIn(columnOf(name, objectives));
    const x = Object.fromEntries(
      Object.entries(space).map(([name, parameter]) => [name, valueIn(name, parameter)]),
    );
    const [inequalities, equalities] = ["inequalities", "equalities"].map(listIn);
    // Without the values of its constraints, an infeasible trial can only count as a failure.
    const failed = /^(false|0)$/i.test(cellOf("feasible").trim()) && !inequalities && !equalities;
    const values = costs.map((column) => (failed ? NaN : numberIn(column)));
    return [{ x, ...(objectives > 1 ? { values } : { value: values[0] }), inequalities, equalities }];
  });
}

/** A log's parameters stand between its trial numbers and its costs. Were one ignored, its effect would be put down to the others. */
function checkDropped(
  path: string,
  columns: readonly string[],
  rows: readonly string[][],
  space: Space,
  objectives: number,
): void {
  const kept = Object.keys(space).map((name) => columnOf(name, objectives));
  for (let k = columns.indexOf("trial") + 1; k < columns.indexOf(costColumns(objectives)[0]); k++) {
    const values = new Set(rows.map((cells) => cells[k]?.trim()).filter(Boolean));
    if (columns[k] === "" || kept.includes(columns[k]) || values.size <= 1) continue;
    throw new InputError(
      `The trials in "${path}" differ in "${columns[k]}", which the space lacks. Keep it in the space, with one choice or equal ends if it is now fixed. If it has no effect on the cost, remove its column.`,
    );
  }
}

function withNewlines(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** Without the apostrophe that keeps text from being run as a formula. */
function unguarded(cell: string): string {
  return cell.replace(/^'(?=\s*[=+\-@]|[\t\r])/, "");
}

function numberOf(cell: string, delimiter: string): number | undefined {
  const plain = delimiter === "," ? cell : cell.replace(",", ".");
  return NUMBER.test(plain) ? Number(plain) : undefined;
}

/** The choice that a cell stands for, also as a spreadsheet rewrites it. Otherwise the cell, which is outside the space. */
function choiceOf(cell: string, choices: readonly Choice[], delimiter: string): Choice {
  const spellings = [cell, unguarded(cell), cell.trim(), String(numberOf(cell.trim(), delimiter) ?? cell)];
  if (/^(true|false)$/i.test(cell.trim())) spellings.push(cell.trim().toLowerCase());
  const names = choices.map((choice) => withNewlines(String(choice)));
  const at = spellings.map((text) => names.indexOf(text)).find((index) => index >= 0);
  return at === undefined ? cell : choices[at];
}
