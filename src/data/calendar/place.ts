import { median } from "../../math/statistics.js";
import { countsDays, periodsOf, type RegularCalendar } from "./calendar.js";
import { DAY, modulo } from "./dates.js";
import { offsetAt, type Zone } from "./zone.js";

/** A row may lie this fraction of a step off its period: a late logger, or a month's end moved by a holiday. */
const SLACK = 0.15;
/** Within this fraction of a step it is on time. */
const EXACT = 1e-3;

/** The ascending times of one series' rows, counted from `start`. */
export interface SeriesTimes {
  start: number;
  times: Float64Array;
  zone?: Zone;
}

/** Where a series lies on a calendar. */
export interface Placement {
  /** Each row's period number. */
  periods: Float64Array;
  /** How long after the calendar's own times its rows come, such as their time of day. */
  phase: number;
  /** The rows that are not on time. */
  inexact: number;
}

/** The first row that has no period of its own. */
export interface Stray {
  series: number;
  row: number;
}

/** The rows' times as the wall clock showed them. */
export function wallTimes({ start, times, zone }: SeriesTimes): Float64Array {
  return times.map((time) => start + time + offsetAt(zone, start + time));
}

/** Numbers the rows of each series, which has a phase of its own. */
export function place(calendar: RegularCalendar, all: SeriesTimes[]): Placement[] | Stray {
  const arithmetic = periodsOf(calendar);
  const { timeOf, nearest, step, local } = arithmetic;
  const exact = EXACT * (countsDays(arithmetic) ? DAY : step);
  const placements: Placement[] = [];
  for (const [series, own] of all.entries()) {
    const times = local ? wallTimes(own) : own.times.map((time) => own.start + time);
    const phase = phaseOf(calendar, times);
    const periods = new Float64Array(times.length);
    let inexact = 0;
    for (let row = 0; row < times.length; row++) {
      periods[row] = nearest(times[row] - phase);
      const error = Math.abs(times[row] - phase - timeOf(periods[row]));
      if (!(error <= SLACK * step) || periods[row] === periods[row - 1]) return { series, row };
      if (error > exact) inexact++;
    }
    placements.push({ periods, phase, inexact });
  }
  return placements;
}

function phaseOf({ kind, size }: RegularCalendar, times: Float64Array): number {
  if (times.length === 0 || (kind === "weekly" && size < DAY)) return 0;
  const cycle = kind === "steps" ? size : DAY;
  const first = modulo(times[0], cycle);
  if (kind !== "steps") return first;
  // The first row may itself be late.
  const errors = Array.from(times.subarray(0, 101), (time) => modulo(time - first + cycle / 2, cycle));
  const late = (median(errors) as number) - cycle / 2;
  return Math.abs(late) > EXACT * cycle ? first + late : first;
}
