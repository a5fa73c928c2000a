import * as v from "valibot";
import { InputError, OptionError, option } from "../../common/errors.js";
import { oneOf } from "../../common/options.js";
import { brief } from "../../common/text.js";
import { median } from "../../math/statistics.js";
import { periodsOf } from "../calendar/calendar.js";
import type { Recording } from "../dataset.js";
import { type Channel, curveAt } from "../dataset.js";
import { limitOf } from "../limits.js";
import type { TaskOption } from "../targets.js";
import {
  ABSENT,
  asksForWindows,
  type Extent,
  extentInWords,
  extentOn,
  rowsIn,
  SUM_PERIODS,
  toExtent,
  type Windowing,
  type WindowOptions,
} from "./windowing.js";

/** The usual spacing is the median of about this many intervals. */
const SAMPLED_INTERVALS = 10_000;
/** A recording whose rows are this many times closer or further apart than in training has another rate. */
const OTHER_RATE = 1.9;
const LONGEST_HORIZON = 2000;

/** The channel whose readings count as rows: the one to forecast, or else the one read most often. */
export function referenceOf({ units, targets }: Recording, forecasts: boolean): Channel {
  if (forecasts) return targets[0];
  const total = ({ length }: Channel): number => length.reduce((a, b) => a + b, 0);
  if (units.channels.length > 0) return units.channels.reduce((a, b) => (total(b) > total(a) ? b : a));
  throw new InputError(
    `${units.source?.name ?? "The data"} has no channel to cut into windows. To forecast its target, give ${option("horizon")}.`,
  );
}

export function axisOf({ positional, clock }: Channel): Windowing["axis"] {
  if (positional) return "rows";
  return clock ? "clock" : "numbers";
}

/** The median time from one row to the next, or undefined if no unit has two. */
export function spacingOf(reference: Channel): number | undefined {
  // An odd stride does not fall in with rows that come in pairs.
  const stride = Math.ceil(reference.values.length / SAMPLED_INTERVALS) | 1;
  const intervals: number[] = [];
  reference.length.forEach((_, unit) => {
    const { times } = curveAt(reference, unit);
    for (let k = 1; k < times.length; k += stride) intervals.push(times[k] - times[k - 1]);
  });
  const usual = median(intervals);
  return usual && Number(usual.toPrecision(10));
}

type Asked = WindowOptions & { task?: TaskOption; target?: unknown; schema?: { windowing?: Windowing } };

export function checkWindowOptions(options: Asked): void {
  const { horizon, task = "regress" } = options;
  if (horizon !== undefined && task !== "regress" && task !== "forecast")
    throw new OptionError("horizon", `asks for a forecast, which the task ${task} does not make.`);
  checkRemainingLife(options);
  if (options.schema?.windowing) return;
  for (const name of ["step", "absent", "sum"] as const) {
    if (options[name] && !asksForWindows(options))
      throw new OptionError(
        "window",
        `is needed with ${option(name)}: say how many rows make one case. To forecast, give ${option("horizon")}.`,
      );
  }
  for (const name of ["season", "known"] as const) {
    if (options[name] && horizon === undefined)
      throw new OptionError("horizon", `is needed with ${option(name)}: say how far to forecast.`);
  }
}

function checkRemainingLife({
  remainingLife,
  window,
  horizon,
  target,
  task = "regress",
  schema,
}: Asked): void {
  if (!remainingLife) return;
  const refuse = (problem: string): Error => new OptionError("remainingLife", problem);
  if (target) throw refuse(`makes the target itself, so leave out ${option("target")}.`);
  if (horizon !== undefined || task !== "regress")
    throw refuse(
      `is a number for each window, and does not go with ${horizon === undefined ? option("task", task) : option("horizon")}.`,
    );
  const trained = schema?.windowing?.remainingLife;
  if (schema && !trained) throw refuse("applies only to a model that was trained with it.");
  if (schema && remainingLife !== true && remainingLife !== trained)
    throw refuse(
      `is ${remainingLife}, but the model has ${trained === true ? "no cap" : `a cap of ${trained}`}.`,
    );
  if (!schema && window === undefined)
    throw new OptionError(
      "window",
      `is needed with ${option("remainingLife")}: say how many rows make one case.`,
    );
}

/** The seasons that the option gives, the shortest first. */
export function givenSeasons(season: NonNullable<WindowOptions["season"]>): number[] {
  return [...new Set([season].flat())].filter((rows) => rows > 1).sort((a, b) => a - b);
}

/** The windowing that the options ask for. Without a window it has one of a row. */
export function planWindows(
  reference: Channel,
  options: WindowOptions,
  rules: Pick<Windowing, "calendar" | "absent" | "sum">,
): Windowing {
  const { calendar, absent } = rules;
  const periods = absent && calendar && calendar.kind !== "irregular" ? periodsOf(calendar) : undefined;
  const [axis, spacing] = [axisOf(reference), periods?.spacing ?? spacingOf(reference) ?? 1];
  const [window, step, horizon] = (["window", "step", "horizon"] as const).map((name) => {
    const extent = toExtent(options[name]);
    if (!extent || "rows" in extent) return extent;
    if (axis !== "clock")
      throw new OptionError(name, "must be a number of rows, since the times are not dates or times of day.");
    const cut = extentOn(rules, extent);
    if (rowsIn(cut, spacing) > 0) return cut;
    if (name === "step") return "rows" in cut ? { rows: 1 } : cut;
    throw new OptionError(
      name,
      `is shorter than the ${extentInWords({ seconds: periods?.step ?? spacing })} between rows.`,
    );
  });
  if (horizon && rowsIn(horizon, spacing) > LONGEST_HORIZON)
    throw new OptionError("horizon", `is past the limit of ${extentInWords({ rows: LONGEST_HORIZON })}.`);
  return { window: window ?? { rows: 1 }, step: step ?? { rows: 1 }, horizon, axis, spacing, ...rules };
}

/** Refuses a recording on which a model's windows would mean something else than in training. */
export function checkSpacing(reference: Channel, trained: Windowing, owner: string): void {
  const axis = axisOf(reference);
  if (axis === "rows" || trained.axis === "rows") return;
  if (axis !== trained.axis) {
    const [own, wanted] = axis === "clock" ? ["dates", "plain numbers"] : ["plain numbers", "dates"];
    throw new InputError(`${owner} has ${own} as its times, but the model was trained on ${wanted}.`);
  }
  checkRate(spacingOf(reference) ?? trained.spacing, trained, owner);
}

export function isOtherRate(a: number, b: number): boolean {
  return Math.max(a / b, b / a) >= OTHER_RATE;
}

/** Refuses rows `spacing` apart, if a model counts rows that came at another rate. */
export function checkRate(spacing: number, trained: Windowing, owner: string): void {
  const countsRows = [trained.window, trained.horizon].some((extent) => extent && "rows" in extent);
  if (!countsRows || !isOtherRate(spacing, trained.spacing)) return;
  const inWords = (time: number): string =>
    trained.axis === "clock" ? extentInWords({ seconds: time }) : brief(time);
  throw new InputError(
    `${owner} has a row every ${inWords(spacing)}, but the model counts rows that were ${inWords(trained.spacing)} apart.`,
  );
}

/** Refuses windows that were cut otherwise than a model's. */
export function checkSameCut(given: Windowing, trained: Windowing): void {
  const inWords = (extent: Extent): string => extentInWords(extentOn(given, extentOn(trained, extent)));
  const [own, wanted] = [given, trained].map(
    ({ window, horizon }) => inWords(window) + (horizon ? ` and a horizon of ${inWords(horizon)}` : ""),
  );
  if (own !== wanted)
    throw new InputError(`The data has a window of ${own}, but the model takes one of ${wanted}.`);
}

/** Whether two recordings' rows were laid out by the same rules. */
export function sameRules(a: Windowing, b: Windowing): boolean {
  const rulesOf = ({ calendar, absent, sum }: Windowing): string =>
    JSON.stringify([absent && calendar, absent, sum]);
  return rulesOf(a) === rulesOf(b) && !a.calendar === !b.calendar;
}

/** Whether two forecasts have the same targets and known inputs. */
export function sameInputs(a: Windowing, b: Windowing): boolean {
  const inputsOf = ({ targets, known, levels }: Windowing): string =>
    JSON.stringify([targets, known, levels]);
  return inputsOf(a) === inputsOf(b);
}

/** Whether a recording, where it was left to its own data, came out as a model's did. */
export function sameFindings(own: Windowing, trained: Windowing): boolean {
  if (JSON.stringify(own.horizon) !== JSON.stringify(trained.horizon)) return true;
  const sameWindow = !own.defaultWindow || JSON.stringify(own.window) === JSON.stringify(trained.window);
  return (
    sameWindow && (!trained.targets || own.targets?.[0] !== trained.targets[0] || sameInputs(own, trained))
  );
}

const extentOption = v.optional(
  v.custom<number | string>(
    (given) => toExtent(given) !== undefined,
    "a number of rows, or a duration such as 90s, 15min, 6h or 7d",
  ),
);

const isSeason = (rows: unknown): boolean =>
  typeof rows === "number" && (rows === 1 || (rows >= 2 && rows <= limitOf("length")));

/** Checks `WindowOptions`, as entries of a larger set of options. */
export const windowEntries = {
  window: extentOption,
  step: extentOption,
  horizon: extentOption,
  season: v.optional(
    v.custom<number | readonly number[]>(
      (given) => [given].flat().every(isSeason),
      "a number of rows from 2 to 1,000,000, several of them, or 1 for none",
    ),
  ),
  known: v.optional(
    v.union([v.string(), v.array(v.string()), v.literal(false)], "a column name, an array of them or false"),
  ),
  remainingLife: v.optional(
    v.custom<boolean | number>(
      (given) => typeof given === "boolean" || (Number.isFinite(given) && (given as number) > 0),
      "true, or a number above 0",
    ),
  ),
  absent: v.optional(oneOf(ABSENT)),
  sum: v.optional(
    v.union([v.boolean(), v.picklist(SUM_PERIODS)], `true, or one of ${SUM_PERIODS.join(", ")}`),
  ),
};
