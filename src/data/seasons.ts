// The seasons of a panel, and the window that covers them.

import { type Autocorrelations, pooledAutocorrelations, pooledPeriodogram } from "../math/autocorrelation.js";
import { clamp } from "../math/bounds.js";
import { spreadCases } from "../math/matrix.js";
import { argmax, dot, median, moments } from "../math/statistics.js";
import type { Panel } from "./windows/panel.js";

/** Longer cycles are not looked for, and forecasters leave them to the calendar. */
export const LONGEST_SEASON = 2100;
/** Seasons are looked for in at most this many series, and in their latest rows. */
const SAMPLE = { series: 300, rows: 10_000 };
/** The multiples of a season whose correlations count. */
const CYCLES = 4;
/** A season stands this many standard errors above the lags around it, and at least this high. */
const LEAST = { z: 4.5, correlation: 0.03 };
/** Changes beyond this many standard deviations are clipped, so that no outlier decides. */
const CLIP = 4;
/** A spectral line needs this many cycles, and this multiple of the median around it. Padding sharpens its period. */
const LINE = { cycles: 3, height: 20, padding: 16 };
/** A shorter season stands for a longer one if it has this fraction of its height. */
const NEARLY = 0.7;
const WINDOW = { least: 12, most: 400 };

interface Peak {
  season: number;
  height: number;
  pairs: number;
}

/** The lengths of the cycles in rows, the shortest first. `calendar` has those that the times suggest. */
export function findSeasons(panel: Panel, calendar: readonly number[]): number[] {
  const sample = Array.from(spreadCases(panel.series.length, SAMPLE.series)).flatMap((unit) =>
    panel.series[unit].targets.map((values) => values.subarray(-SAMPLE.rows)),
  );
  const correlations = pooledAutocorrelations(sample.map(whitened));
  const peaks = peaksOf(correlations);
  const longest = Math.max(...sample.map(({ length }) => length));
  // The calendar's word is taken for seasons that the data is too short to show, but not against the data.
  const suggested = calendar.filter((season) => {
    const peak = peaks[Math.round(season)];
    return season < longest && season <= LONGEST_SEASON && !(peak && isAbsent(peak));
  });
  const found = chainOf(peaks.filter(isPresent), peaks[lineOf(correlations) ?? 0]);
  const fitsIn = (season: number, other: number): boolean => {
    const times = Math.max(season, other) / Math.min(season, other);
    return Math.abs(times / Math.round(times) - 1) < 0.02;
  };
  const others = found.filter((season) => !suggested.some((other) => fitsIn(season, other)));
  return [...suggested, ...others].sort((a, b) => a - b);
}

const isPresent = ({ height, pairs }: Peak): boolean =>
  height > LEAST.correlation && Math.atanh(Math.min(height, 0.999)) * Math.sqrt(pairs) > LEAST.z;

const isAbsent = ({ height, pairs }: Peak): boolean => height + 1 / Math.sqrt(pairs) < LEAST.correlation;

/** The shortest divisor of the highest peak that is nearly as high, and then a multiple that is clearly higher. */
function chainOf(peaks: readonly Peak[], line?: Peak): number[] {
  const bound = ({ height, pairs }: Peak): number => height - LEAST.z / Math.sqrt(pairs);
  const best = peaks.reduce<Peak | undefined>((a, b) => (!a || bound(b) > bound(a) ? b : a), undefined);
  // Noise moves the top of a broad peak by a row or two, which the line's period does not.
  if (line && (!best || (best.season % line.season > 0 && line.height > bound(best)))) return [line.season];
  if (!best) return [];
  const divisors = [...peaks, ...(line ? [line] : [])]
    .sort((a, b) => a.season - b.season)
    .filter(({ season }) => best.season % season === 0);
  const first = divisors.find(({ height }) => height > NEARLY * best.height) as Peak;
  const isHigher = ({ height, pairs }: Peak): boolean =>
    height - first.height > Math.max(LEAST.correlation, (LEAST.z * (1 - first.height)) / Math.sqrt(pairs));
  const second = divisors.find(
    (peak) =>
      peak.season % first.season === 0 &&
      isHigher(peak) &&
      peak.height - first.height > NEARLY * (best.height - first.height),
  );
  if (!second) return [first.season];
  // Half or a third of a season is only a harmonic of it.
  return second.season > 3 * first.season ? [first.season, second.season] : [second.season];
}

/** The standardised residuals of a first-order autoregression with a constant, with 0 for a gap. */
function whitened(values: Float64Array): Float64Array {
  const standardised = (own: Float64Array): Float64Array => {
    const { mean, deviation } = moments(own);
    return own.map((value) => clamp((value - mean) / deviation, -CLIP, CLIP) || 0);
  };
  const levels = standardised(values);
  const [before, after] = [levels.subarray(0, -1), levels.subarray(1)];
  const slope = Math.min(1, dot(before, after) / dot(before, before)) || 0;
  return standardised(values.subarray(1).map((value, t) => value - slope * values[t]));
}

/** By its length, how far the autocorrelations at each season's multiples stand above those around them. */
function peaksOf({ sums, pairs }: Autocorrelations): Peak[] {
  const longest = sums.length;
  const [sumsTo, pairsTo] = [sums, pairs].map((own) => {
    let total = 0;
    return own.map((value) => (total += value));
  });
  const peaks: Peak[] = [];
  for (let season = 2; season <= LONGEST_SEASON && 2 * season <= longest + 1; season++) {
    let [height, count] = [0, 0];
    for (let lag = season; lag <= CYCLES * season && lag < longest && pairs[lag] > 0; lag += season) {
      const from = lag - Math.ceil(season / 2);
      const to = Math.min(from + season, longest - 1);
      height += sums[lag] - (pairs[lag] * (sumsTo[to] - sumsTo[from])) / (pairsTo[to] - pairsTo[from]);
      count += pairs[lag];
    }
    peaks[season] = { season, height: height / count, pairs: count };
  }
  return peaks;
}

/**
 * The period of the periodogram's highest line, if it stands far above the frequencies around it. Whitening leaves
 * little of a long, smooth cycle at any one lag, but all of that at one frequency (Fisher, 1929).
 */
function lineOf(correlations: Autocorrelations): number | undefined {
  const { length } = correlations.sums;
  const size = 2 ** Math.ceil(Math.log2(LINE.padding * Math.max(1, length)));
  const power = pooledPeriodogram(correlations, size);
  const first = Math.ceil(size / Math.min(LONGEST_SEASON, length / LINE.cycles));
  if (!(first < size / 2)) return undefined;
  const top = first + argmax(power.subarray(first, size / 2));
  const around = median(power.subarray(Math.ceil(top / 2), Math.min(size / 2, 3 * top))) as number;
  return power[top] > LINE.height * around ? Math.round(size / top) : undefined;
}

/** The rows of a window, where the user gives none: two horizons or two seasons, within a third of a usual series. */
export function usualWindow({ horizon, series }: Panel, seasons: readonly number[]): number {
  const usual = median(series.map(({ targets }) => targets[0].length)) ?? 0;
  const wanted = clamp(2 * Math.max(horizon, seasons[0] ?? 1), WINDOW.least, WINDOW.most);
  return Math.max(2, Math.round(Math.min(wanted, usual / 3)));
}
