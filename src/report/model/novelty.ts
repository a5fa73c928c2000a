import { percent } from "../../common/format.js";
import { type Dataset, subset } from "../../data/dataset.js";
import { thinned as thinnedWindows } from "../../data/windows/select.js";
import { realTime } from "../../data/windows/times.js";
import { range } from "../../math/matrix.js";
import type { Model } from "../../model/model.js";
import { noveltyOf } from "../../tasks/novelty/novelty.js";
import type { NoveltyTask } from "../../tasks/novelty/task.js";
import { type Chart, charts, type Layer, onOneScale } from "../chart.js";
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
export function noveltyOverTime(subject: Subject): Section | undefined {
  return (subject.test ?? subject.shown)?.windows && noveltySection(subject);
}

/** A detector's held-out novelty beside its limit, along a recording or from case to case. */
export function alarms(subject: Subject): Section | undefined {
  const { model, shown, test, scored } = subject;
  const heldOut =
    scored?.dataset === (test ?? shown) ? (scored?.evaluation.predictions as Point[]) : undefined;
  return noveltySection(subject, heldOut, (model.data.task as NoveltyTask).falseAlarmRate);
}

function noveltySection(
  { model, shown, test }: Subject,
  heldOut?: Point[],
  rate?: number,
): Section | undefined {
  const dataset = test ?? shown;
  if (!dataset?.size) return undefined;
  const units = [
    ...groupBy(heldOut ?? pointsOf(model, dataset), ({ index }) => dataset.windows?.units[index]).values(),
  ];
  const peakOf = (points: Point[]): number => extent([points.map(({ novelty }) => novelty)])[1];
  const highest = units.sort((a, b) => peakOf(b) - peakOf(a)).slice(0, MOST_UNITS);
  const what = dataset.windows ? "window" : "case";
  let which = `training ${what} is. The model has seen them, so they look more usual than new ones will`;
  if (heldOut) which = `held-out ${what} is`;
  if (test) which = `${what} of ${fileName(test) ?? "the test data"} is`;
  return {
    title: dataset.windows ? "Novelty over time" : "Novelty",
    body: html`<p>How unusual each ${which}. At a rarity of 100, one in a hundred like the training ones
would be as unusual: a novelty of 0.99.${shownOf(highest.length, units.length, "units: the most unusual")}</p>
${charts(onOneScale(highest.map((points) => chartOf(model, dataset, points, rate))))}`,
  };
}

function pointsOf({ data }: Model, dataset: Dataset): Point[] {
  const cases = thinnedWindows(dataset, range(0, dataset.size));
  return Array.from(noveltyOf(data.novelty, subset(dataset, cases)), (novelty, k) => ({
    index: cases[k],
    novelty,
  }));
}

function chartOf(model: Model, dataset: Dataset, points: Point[], rate?: number): Chart {
  const { windows } = dataset;
  const x = points.map(({ index }) => (windows ? realTime(windows, index) : index + 1));
  const y = points.map(({ novelty }) => Math.min(RAREST, 1 / (1 - novelty)));
  const layers: Layer[] = [{ mark: windows ? "line" : "dots", series: 0, ...thinned(x, y, MOST_POINTS) }];
  if (rate)
    layers.push({
      mark: "line",
      series: 1,
      label: `alarm (${percent(rate)} false alarms)`,
      x: extent([x]),
      y: [1 / rate, 1 / rate],
    });
  return {
    title: windows ? titled("Novelty", dataset, points[0].index) : "Novelty",
    x: windows ? recordingAxis(model, windows) : { label: "case", whole: true },
    y: { label: "rarity (log scale)", log: true },
    layers,
  };
}
