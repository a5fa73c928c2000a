/** Fill values: numbers such as -999 that loggers and databases write where they have no reading. */

import type { InputSummary } from "./input-summary.js";

/** Stretches of an array, such as a channel's cases. */
export interface Spans {
  values: Float64Array;
  valueStart: ArrayLike<number>;
  length: ArrayLike<number>;
}

const NINES = [2, 3, 4, 5, 6, 7, 8, 9, 10].flatMap((digits) =>
  ["", ".9", ".99", ".999"].map((decimals) => Number("9".repeat(digits) + decimals)),
);
/** Survey codes, the null of well logs, the ends of integer and float types, and the defaults of CMIP, SCPI and netCDF. */
const OTHER_CODES = [
  7777, 8888, 99_998, 999.25, 32_767, 32_768, 65_535, 2_147_483_647, 2_147_483_648, 4_294_967_295, 1e20, 1e30,
  9.9e37, 9.91e37, 9.96921e36, 3.4e38, 3.4028235e38, 3.402823e38,
];
/** Single precision rounds a long run of nines up to a power of ten, which is an ordinary amount. */
const SINGLE_NINES = NINES.map(Math.fround).filter((code) => `${code}`.startsWith("9"));
const CONVENTIONAL = new Set(
  [...NINES, ...SINGLE_NINES, ...OTHER_CODES, ...OTHER_CODES.map(Math.fround)].flatMap((code) => [
    code,
    -code,
  ]),
);
const SMALLEST_CODE = 99;

/**
 * How far a value must lie beyond the other readings, in widths of their range extended to zero.
 * A positive one may be a price or a cap, so it must lie further out.
 */
const CONVENTIONAL_GAP = { below: 1, above: 5 };
const OTHER_GAP = { below: 3, above: 100 };
const FEWEST_READINGS = 3;
/** Any other value must occur this often, among readings with this many different values. */
const FEWEST_REPEATS = 3;
const FEWEST_DISTINCT = 8;

export function isConventionalFill(value: number): boolean {
  return Math.abs(value) >= SMALLEST_CODE && CONVENTIONAL.has(value);
}

/** A code such as 99, which shows itself as one only by repeating. */
function isOftenReal(code: number): boolean {
  return Math.abs(code) < 100;
}

function liesApart(value: number, low: number, high: number, gap: typeof OTHER_GAP): boolean {
  const width = Math.max(high, 0) - Math.min(low, 0);
  if (value > 0) return width > 0 && value - high > gap.above * width;
  // A conventional code is also out of place as the only negative value.
  return low - value > gap.below * width || (low >= 0 && isConventionalFill(value));
}

/** The conventional codes that lie far outside the other readings, and any other value that does so repeatedly. */
export function findFills(spans: Spans): number[] {
  const all = extremesOf(spans, new Set());
  const codes = isConventionalFill(all.low) || isConventionalFill(all.high) ? countCodes(spans) : new Map();
  const rest = codes.size > 0 ? extremesOf(spans, new Set(codes.keys())) : all;
  if (rest.count < FEWEST_READINGS) return [];
  const fills: number[] = [...codes.keys()].filter(
    (code) =>
      liesApart(code, rest.low, rest.high, CONVENTIONAL_GAP) && (!isOftenReal(code) || codes.get(code) > 1),
  );
  const repeated = [
    ...(rest.lows >= FEWEST_REPEATS && liesApart(rest.low, rest.nextLow, rest.high, OTHER_GAP)
      ? [rest.low]
      : []),
    ...(rest.highs >= FEWEST_REPEATS && liesApart(rest.high, rest.low, rest.nextHigh, OTHER_GAP)
      ? [rest.high]
      : []),
  ];
  return repeated.length > 0 && isVaried(spans) ? [...fills, ...repeated] : fills;
}

/** The conventional codes that lie far outside an input's training range. */
export function fillsBeyond({ range, outside }: InputSummary = {}): number[] {
  if (!range) return [];
  // The range is of quantiles, so it says little of how far a long tail reaches.
  const gap = outside ? { ...CONVENTIONAL_GAP, above: OTHER_GAP.above } : CONVENTIONAL_GAP;
  return [...CONVENTIONAL].filter(
    (code) => (code < 0 || !isOftenReal(code)) && liesApart(code, range[0], range[1], gap),
  );
}

/** The number of readings, their two lowest and two highest values, and how often the extremes occur. */
function extremesOf(
  { values, valueStart, length }: Spans,
  skipped: Set<number>,
): Record<"count" | "low" | "nextLow" | "lows" | "high" | "nextHigh" | "highs", number> {
  let [low, nextLow, high, nextHigh] = [Infinity, Infinity, -Infinity, -Infinity];
  let [count, lows, highs] = [0, 0, 0];
  for (let i = 0; i < length.length; i++) {
    count += length[i];
    for (let at = valueStart[i], end = at + length[i]; at < end; at++) {
      const value = values[at];
      if (value >= nextLow && value <= nextHigh) continue;
      if (Number.isNaN(value) || (Math.abs(value) >= SMALLEST_CODE && skipped.has(value))) {
        count--;
        continue;
      }
      if (value === low) lows++;
      else if (value < low) [nextLow, low, lows] = [low, value, 1];
      else if (value < nextLow) nextLow = value;
      if (value === high) highs++;
      else if (value > high) [nextHigh, high, highs] = [high, value, 1];
      else if (value > nextHigh) nextHigh = value;
    }
  }
  return { count, low, nextLow, lows, high, nextHigh, highs };
}

function countCodes(spans: Spans): Map<number, number> {
  const counts = new Map<number, number>();
  someReading(spans, (value) => {
    if (isConventionalFill(value)) counts.set(value, (counts.get(value) ?? 0) + 1);
    return false;
  });
  return counts;
}

function isVaried(spans: Spans): boolean {
  const seen = new Set<number>([Number.NaN]);
  return someReading(spans, (value) => seen.add(value).size > FEWEST_DISTINCT + 1);
}

function someReading({ values, valueStart, length }: Spans, test: (value: number) => boolean): boolean {
  for (let i = 0; i < length.length; i++) {
    for (let at = valueStart[i], end = at + length[i]; at < end; at++) if (test(values[at])) return true;
  }
  return false;
}

/** Numbers to read as gaps. Most readings are told from them by two comparisons. */
export class FillSet {
  readonly #fills: Set<number>;
  readonly #below: number;
  readonly #above: number;

  constructor(fills: number[]) {
    this.#fills = new Set(fills);
    this.#below = Math.max(...fills.filter((fill) => fill <= 0));
    this.#above = Math.min(...fills.filter((fill) => fill > 0));
  }

  has(value: number): boolean {
    return (value <= this.#below || value >= this.#above) && this.#fills.has(value);
  }

  /** The values with NaN for each fill, in a copy if there is any, and how often each occurred. */
  clear({ values, valueStart, length }: Spans): { values: Float64Array; counts: Map<number, number> } {
    const counts = new Map<number, number>();
    let cleared = values;
    for (let i = 0; i < length.length && this.#fills.size > 0; i++) {
      for (let at = valueStart[i], end = at + length[i]; at < end; at++) {
        const value = cleared[at];
        if (!this.has(value)) continue;
        if (cleared === values) cleared = values.slice();
        cleared[at] = Number.NaN;
        counts.set(value, (counts.get(value) ?? 0) + 1);
      }
    }
    return { values: cleared, counts };
  }
}
