// The period and the real time of each row of a recording that is laid out on its calendar.
import { countsDays, type Periods, periodsOf, type RegularCalendar } from "./calendar.js";
import { DAY, modulo } from "./dates.js";
import type { Spelling } from "./spelling.js";
import { offsetAt, type Zone } from "./zone.js";

/** How a file wrote its times, with a zone for each unit. */
export interface Notation {
  spelling?: Spelling;
  zones?: Zone[];
}

/** The periods of a recording whose channels have a row for each, at multiples of the calendar's mean spacing. */
export interface Grid {
  calendar: RegularCalendar;
  units: {
    /** The period of row 0. Row k has period `first + k`. */
    first: number;
    phase: number;
    /** Where row 0 lies on an even axis that all units share, and that stays near the real time. */
    start: number;
    /** Each row's real time, or NaN if it was absent. */
    times: Float64Array;
  }[];
}

const arithmetic = new WeakMap<Grid, Periods>();

/** The real time of a unit's row, which may be absent or lie past its end. */
export function timeOfRow(grid: Grid, unit: number, row: number, zone?: Zone): number {
  const { first, phase, times } = grid.units[unit];
  if (Number.isFinite(times[row])) return times[row];
  const periods = arithmetic.get(grid) ?? periodsOf(grid.calendar);
  arithmetic.set(grid, periods);
  const due = (k: number): number => periods.timeOf(first + k) + phase;
  if (!periods.local) return due(row);
  let last = Math.min(row, times.length - 1);
  while (last > 0 && Number.isNaN(times[last])) last--;
  const offset = offsetAt(zone, times[last]);
  // Days keep the time of day of the last row, which summer time may have moved.
  const moved = countsDays(periods) ? modulo(times[last] + offset - due(last) + DAY / 2, DAY) - DAY / 2 : 0;
  return due(row) + moved - offset;
}
