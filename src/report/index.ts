// Each function loads its code when it is called, so that programs that make no report start quickly.
import * as v from "valibot";
import { parseOptions } from "../common/options.js";
import type { Model } from "../model/model.js";
import type { MinimizeResult } from "../optimize/minimize.js";
import type { Comparison } from "../papers/compare-summary.js";
import type { MinimizeReportOptions } from "./minimize.js";
import type { ModelReportOptions } from "./model/subject.js";

export type { MinimizeReportOptions, ModelReportOptions };

/** A model, its scores and its data as one HTML page that needs no network. */
export async function modelReport(model: Model, options: ModelReportOptions = {}): Promise<string> {
  return (await import("./model/report.js")).modelPage(model, options);
}

/** A finished search and its trials as one HTML page that needs no network. */
export async function minimizeReport(
  result: MinimizeResult,
  options: MinimizeReportOptions,
): Promise<string> {
  return (await import("./minimize.js")).minimizePage(result, options);
}

/** Several trainers' results and convergence as one HTML page that needs no network. */
export async function comparisonReport(
  comparison: Comparison,
  options: { title?: string } = {},
): Promise<string> {
  const title = v.optional(v.string("a string"), "Four trainers, one network");
  const checked = parseOptions(v.strictObject({ title }), options);
  return (await import("./comparison.js")).comparisonPage(comparison, checked.title);
}
