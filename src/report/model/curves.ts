import type { Channel, Dataset } from "../../data/dataset.js";
import { evenTimes, readingsAt } from "../../data/readings.js";
import { interpolate, type Readings } from "../../math/interpolation.js";
import { quantiles } from "../../math/statistics.js";
import type { Layer } from "../chart.js";
import { extent, groupBy, sampleOf, thinned } from "../statistics.js";

/** A typical curve is worked out from at most this many cases, at no more than this many times. */
const MOST_CASES = 200;
const MOST_TIMES = 300;
const FEWEST_TIMES = 20;
/** A median is drawn where it rests on at least this fraction of the cases that it does at best. */
const ENOUGH_CASES = 0.2;
/** Curves with no more readings than this get a dot at each. */
const FEW_READINGS = 12;

export type Line = Pick<Layer, "x" | "y">;

/** The median curve, and the edges of the middle of the curves: by default, half of them. */
export interface Typical {
  median: Line;
  band: Pick<Layer, "x" | "y" | "low">;
}

function lineOf({ times, values }: Readings): Line {
  return thinned(times, values, MOST_TIMES);
}

/** One case's curve, with a dot at each reading where a line alone would mislead or not show. */
export function curveLayers(readings: Readings, look: Pick<Layer, "series" | "label">): Layer[] {
  const line: Layer = { mark: "line", solid: true, ...look, ...lineOf(readings) };
  return readings.times.length > FEW_READINGS ? [line] : [line, { ...line, mark: "dots", label: undefined }];
}

/** Several cases' curves as one line with breaks. */
export function bundleOf(channel: Channel, cases: readonly number[], most: number): Line {
  const lines = sampleOf(cases, most).map((index) => lineOf(readingsAt(channel, index)));
  return {
    x: lines.flatMap(({ x }) => [...Array.from(x), NaN]),
    y: lines.flatMap(({ y }) => [...Array.from(y), NaN]),
  };
}

/** A case counts only between its first and last reading. Times that few cases reach are left out. */
export function typicalOf(channel: Channel, cases: readonly number[], tail = 0.25): Typical {
  const curves = sampleOf(cases, MOST_CASES)
    .map((index) => readingsAt(channel, index))
    .filter(({ times }) => times.length > 0);
  const grid = gridFor(curves);
  const onGrid = curves.map((curve) =>
    interpolate(curve, grid).map((value, k) =>
      grid[k] < curve.times[0] || grid[k] > curve.times[curve.times.length - 1] ? NaN : value,
    ),
  );
  const present = Array.from(grid, (_, k) => onGrid.map((values) => values[k]).filter(Number.isFinite));
  const enough = ENOUGH_CASES * Math.max(...present.map(({ length }) => length));
  const spreads = present.map((values) =>
    quantiles(values.length >= enough ? values : [], [tail, 0.5, 1 - tail]),
  );
  const [low, middle, high] = [0, 1, 2].map((k) => spreads.map((spread) => spread[k]));
  return { median: { x: grid, y: middle }, band: { x: grid, y: high, low } };
}

/** The curves' own times where they share them and those are few, or else even steps. */
function gridFor(curves: readonly Readings[]): Float64Array {
  const longest = Math.max(0, ...curves.map((curve) => curve.times.length));
  const most = Math.min(MOST_TIMES, Math.max(FEWEST_TIMES, 2 * longest));
  const times = new Set<number>();
  for (const curve of curves) for (const time of curve.times.subarray(0, most + 1)) times.add(time);
  if (times.size <= most) return Float64Array.from(times).sort();
  const [start, end] = extent(curves.map((curve) => curve.times));
  return evenTimes({ start, end }, most);
}

/** The numbers of the cases of each class. */
export function casesByClass({ target }: Dataset): Map<string, number[]> {
  const labels = target?.kind === "classes" ? target.values : [];
  return groupBy(
    [...labels.keys()].filter((i) => labels[i] !== null),
    (i) => `${labels[i]}`,
  );
}
