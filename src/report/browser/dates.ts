// Ticks on an axis of seconds since 1970, in UTC.
export const DAY = 86_400;
const MONTH = 30.4375 * DAY;
const SHORT_STEPS = [
  0.001,
  0.01,
  0.1,
  0.5,
  1,
  5,
  15,
  60,
  300,
  900,
  3600,
  3 * 3600,
  6 * 3600,
  12 * 3600,
  DAY,
  2 * DAY,
  7 * DAY,
  14 * DAY,
];
const MONTH_STEPS = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200];

/** Round times from `least` to `most`, at most about `count` of them. */
export function dateTicks(least: number, most: number, count: number): number[] {
  const smallest = (most - least) / Math.max(2, count);
  const short = SHORT_STEPS.find((step) => step >= smallest);
  const months =
    MONTH_STEPS.find((step) => step * MONTH >= smallest) ?? 12 * Math.ceil(smallest / MONTH / 12);
  const step = short ?? months * MONTH;
  const first = Math.floor(least / step);
  const ticks = Array.from({ length: Math.ceil(most / step) - first + 1 }, (_, k) =>
    short ? (first + k) * short : Date.UTC(1970, (first + k) * months) / 1000,
  ).filter((tick) => tick >= least && tick <= most);
  // A single tick gives the axis no scale.
  return ticks.length > 1 || step === SHORT_STEPS[0] ? ticks : dateTicks(least, most, Math.max(2, count) + 1);
}

/** Writes times without the parts that are round in all of these. */
export function dateWriter(times: readonly number[]): (time: number) => string {
  const whole = (time: number): string =>
    new Date(Math.round(1000 * time)).toISOString().slice(0, 23).replace("T", " ");
  const texts = times.map(whole);
  const round = ["-01-01 00:00:00.000", "-01 00:00:00.000", " 00:00:00.000", ":00.000", ".000"].find((end) =>
    texts.every((text) => text.endsWith(end)),
  );
  return (time) => whole(time).slice(0, 23 - (round?.length ?? 0));
}

/** The texts of ticks. Only the first of a day repeats its date. */
export function dateTexts(ticks: number[]): string[] {
  const texts = ticks.map(dateWriter(ticks));
  return texts.map((text, k) => text.slice(texts[k - 1]?.startsWith(text.slice(0, 10)) ? 11 : 0));
}
