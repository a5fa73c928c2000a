import * as v from "valibot";
import { amount } from "../common/format.js";
import { parseOptions } from "../common/options.js";
import { counted } from "../common/text.js";
import type { Point } from "../optimize/evaluators/evaluator.js";
import type { MinimizeResult } from "../optimize/minimize.js";
import type { TrialRecord } from "../optimize/options.js";
import type { Choice, Parameter, Space } from "../optimize/space.js";
import { STOP_TEXTS } from "../optimize/stopping.js";
import { cautions, table, tiles } from "./blocks.js";
import { type Axis, axisFor, type Chart, charts, jittered, type Layer } from "./chart.js";
import { nameOf, shownOf } from "./format.js";
import { type Html, html } from "./html.js";
import { renderPage, type Section } from "./page.js";
import { frontSections } from "./search/front.js";
import {
  dots,
  MOST_CHARTS,
  MOST_DOTS,
  parameterAxis,
  parameterName,
  type Success,
  valueIn,
} from "./search/parameters.js";
import { groupBy, sampleOf, thinned } from "./statistics.js";

const MOST_PARAMETER_ROWS = 1000;
const MOST_FAILURES = 10;

export interface MinimizeReportOptions {
  /** What `onTrial` was given during the run. */
  trials: readonly TrialRecord[];
  /** The run's space, which tells the report of ranges, log scales and choices. */
  space?: Space;
  maximize?: boolean;
  title?: string;
}

const optionsSchema = v.strictObject({
  trials: v.array(v.unknown(), "the list of records that onTrial was given"),
  space: v.optional(v.unknown()),
  maximize: v.optional(v.boolean("true or false")),
  title: v.optional(v.string("a string")),
});

/** A run, with its trials in order. */
interface ReportedSearch extends MinimizeReportOptions {
  result: MinimizeResult;
  successes: Success[];
  /** What the objective's value is called. */
  goal: string;
}

export function minimizePage(result: MinimizeResult, options: MinimizeReportOptions): string {
  parseOptions(optionsSchema, options);
  const trials = options.trials.toSorted((a, b) => a.number - b.number);
  const successes = trials.filter((trial) => "cost" in trial);
  const search = { ...options, result, trials, successes, goal: options.maximize ? "value" : "cost" };
  const sought = result.front
    ? "the Pareto front"
    : options.maximize
      ? "the greatest value"
      : "the least cost";
  const findings = result.front?.length
    ? frontSections(result.front, successes, options.space)
    : [bestPoint(search), ...(result.front ? [] : [progress(search), byParameter(search)])];
  return renderPage({
    kind: "Search report",
    title: options.title ?? `The search for ${sought}`,
    summary: summary(search),
    sections: [...findings, failures(search)],
  });
}

function summary({ result, trials, goal }: ReportedSearch): Html {
  const { value, feasible, evaluations, failures, iterations, method, seed, stopReason } = result;
  const found = !Number.isNaN(value);
  const figures = tiles([
    result.front
      ? {
          name: "Pareto front",
          value: result.front.length.toLocaleString("en"),
          detail: result.front.length === 1 ? "point" : "points",
        }
      : {
          name: `Best ${goal}`,
          value: amount(value, 6),
          detail:
            result.standardError === undefined
              ? `over ${counted(Object.keys(result.x).length, "parameter")}`
              : `a mean of repeats, with a standard error of ${amount(result.standardError)}`,
        },
    {
      name: "Evaluations",
      value: evaluations.toLocaleString("en"),
      detail: `in ${counted(iterations, "iteration")}`,
    },
    {
      name: "Failed",
      value: failures.toLocaleString("en"),
      detail: failures === 1 ? "evaluation" : "evaluations",
    },
  ]);
  return html`<p class="lead">The search ended because ${STOP_TEXTS[stopReason]}.</p>
<p>Method: ${method}, with seed ${seed}.</p>${figures}${cautions([
    ...(result.warnings ?? []),
    !found && "No evaluation succeeded, so there is no best point.",
    found &&
      !feasible &&
      `No point met the constraints. The best one misses them by ${amount(result.violation)}.`,
    trials.length < evaluations &&
      `The charts hold only ${trials.length.toLocaleString("en")} of the evaluations. The others, such as those before a resume, were not recorded.`,
  ])}`;
}

function bestPoint({ result, space }: ReportedSearch): Section | undefined {
  if (Number.isNaN(result.value)) return undefined;
  const entries = Object.entries(result.x);
  const errors = result.standardErrors && new Map(Object.entries(result.standardErrors));
  const rows = entries
    .slice(0, MOST_PARAMETER_ROWS)
    .map(([key, value]) => [
      parameterName(result.x, key),
      typeof value === "number" ? amount(value, 6) : nameOf(value),
      ...(errors ? [amount(errors.get(key) ?? NaN)] : []),
      ...(space ? [describeRange(space[key], value)] : []),
    ]);
  const note = shownOf(rows.length, entries.length, "parameters");
  return {
    title: "The best point",
    body: [
      note && html`<p>${note}</p>`,
      table(
        ["Parameter", "Best", ...(errors ? ["Standard error"] : []), ...(space ? ["Searched"] : [])],
        rows,
      ),
    ],
  };
}

function describeRange(parameter: Parameter, best: Choice): string {
  if ("choices" in parameter) return counted(parameter.choices.length, "choice");
  const { min, max, step } = parameter;
  const atEdge = min < max && (best === min || best === max);
  return `${amount(min, 6)} to ${amount(max, 6)}${step ? ` in steps of ${amount(step, 6)}` : ""}${atEdge ? " (best at the edge)" : ""}`;
}

function progress({ successes, goal, maximize }: ReportedSearch): Section | undefined {
  if (successes.length === 0) return undefined;
  const x: number[] = [];
  const y: number[] = [];
  let best = NaN;
  for (const { number, cost, feasible } of successes) {
    if (!feasible || (maximize ? cost <= best : cost >= best)) continue;
    x.push(number, number);
    y.push(best, cost);
    best = cost;
  }
  const last = successes[successes.length - 1].number;
  const line: Layer = {
    mark: "line",
    series: 1,
    solid: true,
    ...thinned([...x, last], [...y, best], MOST_DOTS),
  };
  const across: Axis = { label: "evaluation", whole: true };
  const sample = sampleOf(successes, MOST_DOTS);
  const all: Chart = {
    title: "Every evaluation",
    x: across,
    y: axisFor(goal, [y, sample.map(({ cost }) => cost)]),
    layers: [...dots(sample, ({ number }) => number), { ...line, label: "best so far" }],
  };
  const bestSoFar: Chart = { title: `Best ${goal} so far`, x: across, y: axisFor(goal, [y]), layers: [line] };
  return {
    title: "Progress",
    body: html`<p>A best ${goal} that is still improving at the right edge may gain from a larger
budget.${shownOf(sample.length, successes.length, "evaluations")}</p>${charts(x.length > 0 ? [bestSoFar, all] : [all])}`,
  };
}

function byParameter({ result, successes, space, goal }: ReportedSearch): Section | undefined {
  if (successes.length === 0) return undefined;
  const sample = sampleOf(successes, MOST_DOTS);
  const keys = [...new Set([result, ...sample].flatMap(({ x }) => Object.keys(x)))];
  const y = axisFor(goal, [[result.value], sample.map(({ cost }) => cost)]);
  const list = keys.slice(0, MOST_CHARTS).map((key): Chart => {
    const title = parameterName(result.x, key);
    const isActive = ({ x }: { x: Point }): boolean => Object.hasOwn(x, key);
    const values = [result, ...sample].filter(isActive).map(({ x }) => valueIn(x, key));
    const axis = parameterAxis(title, space?.[key], values);
    const place = (x: Point): number =>
      axis.categories?.indexOf(`${valueIn(x, key)}`) ?? Number(valueIn(x, key));
    const scattered = dots(sample.filter(isActive), ({ x, number }) =>
      axis.categories ? jittered(place(x), number, "x") : place(x),
    );
    const best: Layer = { mark: "point", series: 1, label: "best", x: [place(result.x)], y: [result.value] };
    return { title, x: axis, y, layers: isActive(result) ? [...scattered, best] : scattered };
  });
  return {
    title: `How each parameter bears on the ${goal}`,
    body: html`<p>Each dot is an evaluation. The other parameters vary too, so look at the edge of the cloud on the side of
the best: where it is level, the parameter matters little.${shownOf(list.length, keys.length, "parameters")}</p>${charts(list)}`,
  };
}

function failures({ trials }: ReportedSearch): Section | undefined {
  const byMessage = [
    ...groupBy(
      trials.filter((trial) => "error" in trial),
      ({ error }) => error,
    ),
  ];
  if (byMessage.length === 0) return undefined;
  const rows = byMessage
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_FAILURES)
    .map(([error, failed]) => [error.slice(0, 500), failed.length.toLocaleString("en"), failed[0].number]);
  return {
    title: "Failures",
    body: html`<p>A failed evaluation counts against the budget, and the search goes
on.${shownOf(rows.length, byMessage.length, "messages")}</p>${table(["Message", "Evaluations", "First"], rows)}`,
  };
}
