import { type Dataset, subset } from "../../data/dataset.js";
import { thinned as thinnedWindows } from "../../data/windows/select.js";
import { realTime } from "../../data/windows/times.js";
import { range } from "../../math/matrix.js";
import type { Model } from "../../model/model.js";
import { noveltyOf } from "../../tasks/novelty/novelty.js";
import { type Axis, type Chart, charts, onOneScale } from "../chart.js";
import { nameOf, shownOf } from "../format.js";
import { html } from "../html.js";
import type { Section } from "../page.js";
import { extent, groupBy, thinned } from "../statistics.js";
import { recordingAxis, titled } from "./recording.js";
import { fileName, type Subject } from "./subject.js";

const MOST_UNITS = 6;
const MOST_SINGLE_WINDOWS = 15;
const MOST_POINTS = 600;
/** Cases rarer than one in this many are drawn at it. */
const RAREST = 1e6;
const RARITY: Axis = { label: "rarity (log scale)", log: true };

interface Point {
  index: number;
  novelty: number;
}

/** Novelty along a recording. */
export function noveltyOverTime({ model, shown, test }: Subject): Section | undefined {
  const dataset = test ?? shown;
  const windows = dataset?.windows;
  if (!dataset?.size || !windows) return undefined;
  const units = [...groupBy(pointsOf(model, dataset), ({ index }) => windows.units[index]).values()];
  const peakOf = (points: Point[]): number => extent([points.map(({ novelty }) => novelty)])[1];
  // With one window each, the units have no course in time, and share a chart.
  const single = units.length > 1 && units.every(({ length }) => length === 1);
  const highest = units
    .sort((a, b) => peakOf(b) - peakOf(a))
    .slice(0, single ? MOST_SINGLE_WINDOWS : MOST_UNITS);
  const which = test
    ? `window of ${fileName(test) ?? "the test data"} is`
    : "training window is. The model has seen them, so they look more usual than new ones will";
  const chartOf = (points: Point[]): Chart => {
    const x = points.map(({ index }) => realTime(windows, index));
    const y = points.map(rarityOf);
    return {
      title: titled("Novelty", dataset, points[0].index),
      x: recordingAxis(model, windows, points[0].index),
      y: RARITY,
      layers: [{ mark: "line", series: 0, ...thinned(x, y, MOST_POINTS) }],
    };
  };
  return {
    title: single ? "Novelty" : "Novelty over time",
    body: html`<p>How unusual each ${which}. At a rarity of 100, one in a hundred like the training ones
would be as unusual: a novelty of 0.99.${shownOf(highest.length, units.length, "units: the most unusual")}</p>
${charts(single ? [byUnit(dataset, highest.flat())] : onOneScale(highest.map(chartOf)))}`,
  };
}

function rarityOf({ novelty }: Point): number {
  return Math.min(RAREST, 1 / (1 - novelty));
}

function byUnit({ ids }: Dataset, points: Point[]): Chart {
  return {
    title: "Novelty of each unit's only window",
    x: RARITY,
    y: {
      label: nameOf(ids?.name ?? "unit"),
      categories: points.map(({ index }) => ids?.values[index] ?? `${index + 1}`),
    },
    layers: [{ mark: "dots", series: 0, x: points.map(rarityOf), y: [...points.keys()] }],
  };
}

function pointsOf({ data }: Model, dataset: Dataset): Point[] {
  const cases = thinnedWindows(dataset, range(0, dataset.size));
  return Array.from(noveltyOf(data.novelty, subset(dataset, cases)), (novelty, k) => ({
    index: cases[k],
    novelty,
  }));
}
