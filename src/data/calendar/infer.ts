// Chooses a calendar by minimum description length (Rissanen 1978): the bits to state the calendar, which of
// its periods are absent, and the rows that are off their time.
import type { RegularCalendar } from "./calendar.js";
import { candidatesFor } from "./candidates.js";
import { type Placement, place, type SeriesTimes } from "./place.js";

const INEXACT_BITS = 6;
/** If fewer rows than this fraction directly follow another, the times are irregular rather than incomplete. */
const FEWEST_ADJACENT = 0.25;
/** Absent periods take memory too, so there may be this many for each row, and a small file may have more. */
const MOST_PER_ROW = 10;
const ALWAYS_ALLOWED = 2_000_000;

/** A calendar, and how well a recording fills it. */
export interface CalendarFit {
  calendar: RegularCalendar;
  placements: Placement[];
  rows: number;
  /** The periods without a row, between each series' first and last. */
  absent: number;
  /** Few rows directly follow another. */
  sparse: boolean;
}

export function fitOf(calendar: RegularCalendar, placements: Placement[]): CalendarFit {
  let [rows, absent, intervals, adjacent] = [0, 0, 0, 0];
  for (const { periods } of placements) {
    rows += periods.length;
    for (let k = 1; k < periods.length; k++) {
      const skipped = periods[k] - periods[k - 1] - 1;
      absent += skipped;
      intervals++;
      if (skipped === 0) adjacent++;
    }
  }
  return { calendar, placements, rows, absent, sparse: adjacent < FEWEST_ADJACENT * intervals };
}

/** The most periods that a recording of so many rows may span. */
export function mostPeriods(rows: number): number {
  return Math.max(ALWAYS_ALLOWED, MOST_PER_ROW * rows);
}

/** The calendar that describes the times most briefly, if any has a period for each row. */
export function inferCalendar(all: SeriesTimes[], dated: boolean): CalendarFit | undefined {
  let [best, fewest]: [CalendarFit | undefined, number] = [undefined, Infinity];
  for (const { calendar, bits } of candidatesFor(all, dated)) {
    if (bits >= fewest) continue;
    const placements = place(calendar, all);
    if (!Array.isArray(placements)) continue;
    const fit = fitOf(calendar, placements);
    const inexact = placements.reduce((sum, placement) => sum + placement.inexact, 0);
    const total = bits + bitsToChoose(fit.absent, fit.rows) + INEXACT_BITS * inexact;
    if (total < fewest && fit.rows + fit.absent <= mostPeriods(fit.rows)) [best, fewest] = [fit, total];
    if (fewest === 0) break;
  }
  return best;
}

/** The bits to say how many periods are absent, and which. */
function bitsToChoose(absent: number, present: number): number {
  const share = (count: number): number => count && count * Math.log2((absent + present) / count);
  return Math.log2(absent + 1) + share(absent) + share(present);
}
