// Decides a recording's calendar, from its times or from a model, and what its absent periods mean.
import { InputError, OptionError, option } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import { type Calendar, countsDays, periodsOf } from "../calendar/calendar.js";
import { type CalendarFit, fitOf, inferCalendar } from "../calendar/infer.js";
import { place, type SeriesTimes } from "../calendar/place.js";
import { calendarInWords } from "../calendar/words.js";
import { type Channel, curveAt } from "../dataset.js";
import { onGrid, seriesTimesOf, type TimedRecording } from "./grid.js";
import { checkRate, checkSpacing, referenceOf } from "./plan.js";
import { SUM_CALENDARS, summedBy } from "./sum.js";
import { writtenTime } from "./times.js";
import type { Windowing, WindowOptions } from "./windowing.js";

/** From this fraction of absent periods on, a count that is never 0 may have had its zeros left out. */
const MANY_ABSENT = 0.2;
const FEWEST_ABSENT = 5;
/** A later file needs this many rows to show a rate of its own. */
const FEWEST_FOR_RATE = 4;

type Rules = Pick<Windowing, "calendar" | "absent" | "sum">;

/** The calendar that a recording's times follow, however sparsely. */
export function calendarFitOf(recording: TimedRecording, reference: Channel): CalendarFit | undefined {
  return inferCalendar(seriesTimesOf(recording, reference), recording.starts !== undefined);
}

/**
 * The recording with a row for each period, and the rules that a model keeps. It stays on its own times if those
 * are irregular, or if nothing is forecast and no option asks for periods.
 */
export function onOwnCalendar(whole: TimedRecording, options: WindowOptions): [TimedRecording, Rules] {
  const forecasts = options.horizon !== undefined;
  const sum = options.sum || undefined;
  const absent = options.absent ?? (sum && "zero");
  const recording = typeof sum === "string" ? summedBy(sum, whole, referenceOf(whole, forecasts)) : whole;
  const reference = referenceOf(recording, forecasts);
  if (reference.positional && !absent) return [recording, { calendar: { kind: "irregular" }, sum }];
  const fit =
    typeof sum === "string"
      ? fitTo(SUM_CALENDARS[sum], seriesTimesOf(recording, reference))
      : calendarFitOf(recording, reference);
  const isDaily = fit && countsDays(periodsOf(fit.calendar));
  if (fit && forecasts && !absent && (isDaily || !fit.sparse)) checkAbsent(fit, reference);
  const usable =
    fit && (!fit.sparse || typeof sum === "string" || (absent === "zero" && (isDaily || !whole.starts)));
  // Rows that come at any time of day are summed by the day.
  if (!usable && !isDaily && sum === true && whole.starts)
    return onOwnCalendar(whole, { ...options, sum: "day" });
  if (!usable && absent === "zero") {
    throw new OptionError(
      sum ? "sum" : "absent",
      `needs periods, but the times are irregular.${whole.starts ? ` Give ${option("sum")} to add up each day's rows.` : ""}`,
    );
  }
  if (!usable || reference.positional) return [recording, { calendar: { kind: "irregular" }, sum }];
  const rules = { calendar: fit.calendar, absent: absent ?? (forecasts ? ("gap" as const) : undefined), sum };
  return [rules.absent ? onGrid(recording, reference, fit, absent === "zero") : recording, rules];
}

function fitTo(calendar: Calendar, all: SeriesTimes[]): CalendarFit | undefined {
  if (calendar.kind === "irregular") return undefined;
  const placements = place(calendar, all);
  return Array.isArray(placements) ? fitOf(calendar, placements) : undefined;
}

function checkAbsent({ calendar, rows, absent }: CalendarFit, target: Channel): void {
  if (absent < Math.max(FEWEST_ABSENT, MANY_ABSENT * (rows + absent))) return;
  const isCount = (value: number): boolean => Number.isNaN(value) || (Number.isInteger(value) && value > 0);
  if (!target.length.every((_, unit) => curveAt(target, unit).values.every(isCount))) return;
  throw new OptionError(
    "absent",
    `must be zero or gap: ${quote(target.name)} is never 0, and ${absent.toLocaleString("en")} of its ` +
      `${(rows + absent).toLocaleString("en")} periods (${calendarInWords(calendar, target.clock === true)}) have no row. ` +
      `Give ${option("absent", "zero")} if those had none, or ${option("absent", "gap")} if they are unknown.`,
  );
}

/** The recording as a model's was laid out. Refuses one whose rows would mean something else. */
export function onTrainedCalendar(whole: TimedRecording, trained: Windowing): TimedRecording {
  const { calendar, absent, sum, horizon } = trained;
  const owner = whole.units.source?.name ?? "The recording";
  const given = referenceOf(whole, horizon !== undefined);
  const timed = !given.positional && Boolean(given.clock) === (trained.axis === "clock");
  if (!calendar || calendar.kind === "irregular" || !absent || !timed) {
    checkSpacing(given, trained, owner);
    return whole;
  }
  const recording = typeof sum === "string" ? summedBy(sum, whole, given) : whole;
  const reference = referenceOf(recording, horizon !== undefined);
  const all = seriesTimesOf(recording, reference);
  const { step, spacing } = periodsOf(calendar);
  const [fit, own] = [fitTo(calendar, all), calendarFitOf(recording, reference)];
  const ownPeriods = own && periodsOf(own.calendar);
  if (own && ownPeriods && !own.sparse && own.rows >= FEWEST_FOR_RATE && !(fit && absent === "zero"))
    checkRate(ownPeriods.step, { ...trained, spacing: step }, owner);
  // Months may be dated by another of their days than in training.
  const inexact = (one: CalendarFit): number => one.placements.reduce((sum, { inexact }) => sum + inexact, 0);
  const chosen = own && ownPeriods?.spacing === spacing && (!fit || inexact(own) < inexact(fit)) ? own : fit;
  if (chosen) return onGrid(recording, reference, chosen, absent === "zero");
  if (calendar.kind === "steps" && absent === "gap") {
    checkSpacing(reference, trained, owner);
    return recording;
  }
  const { series, row } = place(calendar, all) as { series: number; row: number };
  const time = writtenTime(
    all[series].start + all[series].times[row],
    recording.starts !== undefined,
    recording.notation,
    series,
  );
  throw new InputError(
    `${owner} has a row at ${time}, which is not on the model's calendar: ${calendarInWords(calendar, trained.axis === "clock")}.`,
  );
}
