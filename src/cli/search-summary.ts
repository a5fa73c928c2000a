import { amount } from "../common/format.js";
import { printable } from "../common/printable.js";
import { counted } from "../common/text.js";
import type { MinimizeResult } from "../optimize/minimize.js";
import { spreadOut } from "../optimize/pareto/dominance.js";
import type { FrontPoint } from "../optimize/pareto/front.js";
import { STOP_TEXTS } from "../optimize/stopping.js";
import { textTable } from "./table.js";
import { costColumns } from "./trial-csv.js";

const MOST_ROWS = 10;

/** A search's result for a person. Numbers keep all their digits, so that the best trial can be run again. */
export function searchSummary(result: MinimizeResult): string {
  const { evaluations, failures, firstError, method, seed, stopReason } = result;
  const failed = failures > 0 ? ` (${failures} failed)` : "";
  const count = `${counted(evaluations, "evaluation")}${failed}`;
  const lines = [
    ...(result.front?.length
      ? frontLines(result.front)
      : Number.isNaN(result.value)
        ? []
        : bestLines(result)),
    `Stopped after ${count}: ${STOP_TEXTS[stopReason]}. Method ${method}, seed ${seed}.`,
    ...(firstError === undefined || stopReason === "allFailed" ? [] : [`First failure: ${firstError}`]),
  ];
  return `${lines.map(printable).join("\n")}\n`;
}

function frontLines(front: readonly FrontPoint[]): string[] {
  const shown = spreadOut(front, MOST_ROWS);
  const names = [...new Set(shown.flatMap(({ x }) => Object.keys(x)))];
  const rows = [
    [...costColumns(front[0].values.length), ...names],
    ...shown.map(({ x, values }) => [
      ...values,
      ...names.map((name) => new Map(Object.entries(x)).get(name)),
    ]),
  ].map((row) => row.map((cell) => (cell === undefined ? "" : printable(String(cell)))));
  const rest =
    shown.length < front.length ? ` Here are ${shown.length}; --front or --json gives them all.` : "";
  return [`The Pareto front has ${counted(front.length, "point")}.${rest}`, ...textTable(rows).split("\n")];
}

function bestLines(result: MinimizeResult): string[] {
  const { x, value, standardError, feasible, violation } = result;
  const errors = new Map(Object.entries(result.standardErrors ?? {}));
  const errorOf = (name: string): string =>
    errors.get(name) === undefined ? "" : `  (standard error ${amount(errors.get(name) ?? NaN)})`;
  const width = Math.max(...Object.keys(x).map((name) => printable(name).length));
  return [
    feasible
      ? `Best cost ${value}${standardError === undefined ? "" : `, with a standard error of ${amount(standardError)}`}`
      : `No trial met the constraints. The nearest misses them by ${violation}, at cost ${value}`,
    ...Object.entries(x).map(
      ([name, setting]) => `  ${printable(name).padEnd(width)}  ${setting}${errorOf(name)}`,
    ),
  ];
}
