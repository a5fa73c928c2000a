import { type Dataset, subset } from "../../data/dataset.js";
import { thinned as thinnedWindows } from "../../data/windows/select.js";
import { realTime } from "../../data/windows/times.js";
import { range } from "../../math/matrix.js";
import type { Model } from "../../model/model.js";
import { noveltyOf } from "../../tasks/novelty/novelty.js";
import { type Chart, charts, onOneScale } from "../chart.js";
import { shownOf } from "../format.js";
import { html } from "../html.js";
import type { Section } from "../page.js";
import { extent, groupBy, thinned } from "../statistics.js";
import { recordingAxis, titled } from "./recording.js";
import { fileName, type Subject } from "./subject.js";

const MOST_UNITS = 6;
const MOST_POINTS = 600;
/** Cases rarer than one in this many are drawn at it. */
const RAREST = 1e6;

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
  const highest = units.sort((a, b) => peakOf(b) - peakOf(a)).slice(0, MOST_UNITS);
  const which = test
    ? `window of ${fileName(test) ?? "the test data"} is`
    : "training window is. The model has seen them, so they look more usual than new ones will";
  const chartOf = (points: Point[]): Chart => {
    const x = points.map(({ index }) => realTime(windows, index));
    const y = points.map(({ novelty }) => Math.min(RAREST, 1 / (1 - novelty)));
    return {
      title: titled("Novelty", dataset, points[0].index),
      x: recordingAxis(model, windows),
      y: { label: "rarity (log scale)", log: true },
      layers: [{ mark: "line", series: 0, ...thinned(x, y, MOST_POINTS) }],
    };
  };
  return {
    title: "Novelty over time",
    body: html`<p>How unusual each ${which}. At a rarity of 100, one in a hundred like the training ones
would be as unusual: a novelty of 0.99.${shownOf(highest.length, units.length, "units: the most unusual")}</p>
${charts(onOneScale(highest.map(chartOf)))}`,
  };
}

function pointsOf({ data }: Model, dataset: Dataset): Point[] {
  const cases = thinnedWindows(dataset, range(0, dataset.size));
  return Array.from(noveltyOf(data.novelty, subset(dataset, cases)), (novelty, k) => ({
    index: cases[k],
    novelty,
  }));
}
