// The calendars that a recording might have, each with the bits that it takes to state it.
import { median } from "../../math/statistics.js";
import { DAY_RULES, MONDAY, MONTH, type RegularCalendar } from "./calendar.js";
import { DAY, HOUR, modulo, monthOf, toDate, WEEK, weekdayOf } from "./dates.js";
import { type SeriesTimes, wallTimes } from "./place.js";

export interface Candidate {
  calendar: RegularCalendar;
  bits: number;
}

const WORKING_DAYS = [0, 1, 2, 3, 4];
/** Monday to Friday is expected, while any other choice of weekdays must be spelt out. */
const WORKING_DAYS_BITS = 2;
const WEEKDAYS_BITS = 12;
/** Opening hours are looked for in steps of at least this many seconds. */
const FINEST_OPENING = 60;
/** Rows that are always this fraction of a day or a month apart may be daily or monthly. */
const NEARLY = 0.7;
/** Steps are judged on about this many intervals. */
const SAMPLED_INTERVALS = 20_000;

/** Of calendars that fit equally well, the earlier is meant. Later ones are made only if they are asked for. */
export function* candidatesFor(all: SeriesTimes[], dated: boolean): Generator<Candidate> {
  const intervals = intervalsOf(all);
  if (intervals.length === 0) return;
  const usual = median(intervals) as number;
  const least = intervals.reduce((a, b) => Math.min(a, b));
  const steps = (sizes: number[], local?: true): Candidate[] =>
    [...new Set(sizes)]
      .filter((size) => size > 0)
      .map((size) => ({ calendar: { kind: "steps", size, ...(local && { local }) }, bits: 0 }));
  const walls = (): Float64Array[] => all.map(wallTimes).filter((times) => times.length > 0);
  const inUnits = (unit: number): number[] => {
    const counts = intervals.map((interval) => Math.round(interval / unit));
    return [commonest(counts), Math.round(least / unit), 1];
  };
  if (dated && least > NEARLY * DAY) {
    if (least > NEARLY * MONTH) yield* months(walls(), inUnits(MONTH));
    yield* steps(
      [...inUnits(DAY), 7].map((count) => count * DAY),
      true,
    );
    yield* weekdays(walls());
    return;
  }
  // Where rows come a little early or late, the step is the round number nearest to their usual interval.
  const unit = dated && [HOUR, 60, 1].find((size) => usual > 0.9 * size);
  const round = unit ? unit * Math.round(usual / unit) : Number(usual.toPrecision(2));
  const sizes = [commonest(intervals), least, round];
  yield* steps(sizes);
  if (all.some(({ zone = [] }) => zone.length > 1)) yield* steps(sizes, true);
  if (dated) yield* openingHours(walls(), sizes[0]);
}

function intervalsOf(all: SeriesTimes[]): number[] {
  const rows = all.reduce((sum, { times }) => sum + times.length, 0);
  // An odd stride does not fall in with rows that come in pairs.
  const stride = Math.ceil(rows / SAMPLED_INTERVALS) | 1;
  const intervals: number[] = [];
  for (const { times } of all) {
    for (let k = 1; k < times.length; k += stride)
      intervals.push(Number((times[k] - times[k - 1]).toPrecision(10)));
  }
  return intervals;
}

/** The most frequent value; of equals, the least. */
function commonest(values: number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce((a, b) => ((b[1] - a[1] || a[0] - b[0]) > 0 ? b : a))[0];
}

function months(walls: Float64Array[], sizes: number[]): Candidate[] {
  const sample = walls.slice(0, 100).flatMap((times) => Array.from(times.subarray(0, 100)));
  const usualDay = commonest(sample.map((time) => toDate(time).getUTCDate()));
  const days = [1, ...DAY_RULES.slice(0, 1), usualDay, ...DAY_RULES.slice(1)];
  return [...new Set(sizes)].flatMap((size) => {
    const month = commonest(sample.map((time) => modulo(monthOf(time), size)));
    return [...new Set(days)].map(
      (day): Candidate => ({ calendar: { kind: "months", size, month, day }, bits: 0 }),
    );
  });
}

/** The weekdays that have a row, and those that no series has passed. `dayOf` is a row's midnight. */
function openDays(walls: Float64Array[], dayOf: (time: number, first: number) => number): number[] {
  const [seen, passed] = [new Set<number>(), new Set<number>()];
  for (const times of walls) {
    for (const time of times) seen.add(weekdayOf(dayOf(time, times[0])));
    const end = Math.min(times[times.length - 1], times[0] + WEEK);
    for (let time = times[0]; time < end; time += DAY) passed.add(weekdayOf(time));
  }
  return [0, 1, 2, 3, 4, 5, 6].filter((day) => seen.has(day) || !passed.has(day));
}

/** The weekdays as they were seen, and Monday to Friday, with their bits. */
function dayChoices(open: number[]): [days: number[], bits: number][] {
  const seen: [number[], number] = [open, open.length === 7 ? 0 : WEEKDAYS_BITS];
  return open.every((day) => day < 5) ? [[WORKING_DAYS, WORKING_DAYS_BITS], seen] : [seen];
}

function weekdays(walls: Float64Array[]): Candidate[] {
  const open = openDays(walls, (time, first) => DAY * Math.round((time - modulo(first, DAY)) / DAY));
  return dayChoices(open)
    .filter(([days]) => days.length > 1 && days.length < 7)
    .map(([days, bits]) => ({
      calendar: { kind: "weekly", size: DAY, slots: days.map((day) => day * DAY) },
      bits,
    }));
}

/** The same hours on each open day, or hours of their own for each weekday. */
function openingHours(walls: Float64Array[], size: number): Candidate[] {
  if (size < FINEST_OPENING || size >= DAY) return [];
  const seen = new Set<number>();
  for (const times of walls)
    for (const time of times) seen.add(Math.round(modulo(time - MONDAY, WEEK)) % WEEK);
  if (seen.size >= WEEK / size) return [];
  const ascending = (slots: Iterable<number>): number[] => [...new Set(slots)].sort((a, b) => a - b);
  // Each unbroken run of slots takes a start and an end.
  const runsIn = (slots: number[]): number => slots.filter((slot, k) => slot - slots[k - 1] !== size).length;
  const bitsOf = (slots: number[], span: number): number => runsIn(slots) * 2 * Math.log2(span / size);
  const [own, hours] = [ascending(seen), ascending([...seen].map((slot) => slot % DAY))];
  // Times of day that seldom come again are irregular rows, which any list of slots would fit.
  if (2 * runsIn(hours) > walls.reduce((rows, times) => rows + times.length, 0)) return [];
  const alike = dayChoices(openDays(walls, (time) => time)).map(([days, bits]) => ({
    slots: days.flatMap((day) => hours.map((hour) => day * DAY + hour)),
    bits: bits + bitsOf(hours, DAY),
  }));
  return [...alike, { slots: own, bits: WEEKDAYS_BITS + bitsOf(own, WEEK) }].map(({ slots, bits }) => ({
    calendar: { kind: "weekly", size, slots },
    bits,
  }));
}
