import { DAY, WEEK } from "../data/calendar/dates.js";
import { extentOf } from "../math/bounds.js";

/** A period in seconds, and how many of its harmonics a linear model is given. */
export interface Cycle {
  period: number;
  harmonics: number;
}

/** Three harmonics tell the seven weekdays apart. */
const CYCLES: Cycle[] = [
  { period: DAY, harmonics: 2 },
  { period: WEEK, harmonics: 3 },
  { period: 365.2425 * DAY, harmonics: 2 },
];

/** The cycles that the dates run through at least once, and in which they do not all have one phase. */
export function cyclesOf(seconds: Float64Array): Cycle[] {
  const [first, last] = extentOf(seconds);
  return CYCLES.filter(
    ({ period }) => last - first > 0.9 * period && seconds.some((time) => (time - seconds[0]) % period !== 0),
  );
}

/** How far through its period a time is, from 0 to 1. */
export function phaseOf(seconds: number, period: number): number {
  return seconds / period - Math.floor(seconds / period);
}
