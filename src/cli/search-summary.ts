import { amount } from "../common/format.js";
import { printable } from "../common/printable.js";
import { counted } from "../common/text.js";
import type { MinimizeResult } from "../optimize/minimize.js";
import { STOP_TEXTS } from "../optimize/stopping.js";

/** A search's result for a person. Numbers keep all their digits, so that the best trial can be run again. */
export function searchSummary(result: MinimizeResult): string {
  const { evaluations, failures, firstError, method, seed, stopReason } = result;
  const failed = failures > 0 ? ` (${failures} failed)` : "";
  const count = `${counted(evaluations, "evaluation")}${failed}`;
  const lines = [
    ...(Number.isNaN(result.value) ? [] : bestLines(result)),
    `Stopped after ${count}: ${STOP_TEXTS[stopReason]}. Method ${method}, seed ${seed}.`,
    ...(firstError === undefined || stopReason === "allFailed" ? [] : [`First failure: ${firstError}`]),
  ];
  return `${lines.map(printable).join("\n")}\n`;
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
