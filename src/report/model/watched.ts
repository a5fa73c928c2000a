// What the sections about a detector share.
import type { Dataset } from "../../data/dataset.js";
import type { Model } from "../../model/model.js";
import { CaseOrder } from "../../tasks/novelty/case-order.js";
import type { Episode } from "../../tasks/novelty/episodes.js";
import type { DetectionScores } from "../../tasks/novelty/scores.js";
import type { Detection } from "../../tasks/novelty/task.js";
import { largestEpisodes } from "../../tasks/novelty/words.js";
import type { ScoredCase } from "../../tasks/task.js";
import type { Evaluation } from "../../tasks/tasks.js";
import type { Axis, Layer } from "../chart.js";
import { nameOf } from "../format.js";
import { extent, thinned } from "../statistics.js";
import { recordingAxis } from "./recording.js";
import type { Subject } from "./subject.js";

/** A span is drawn at least this fraction of the axis wide, so that it shows behind a line in a small chart. */
const NARROWEST = 0.015;
export const MOST_POINTS = 1000;
export const MOST_EPISODES = 15;

export type Case = ScoredCase & Pick<Detection, "score">;
export type Span = Pick<Episode, "first" | "last">;

/** The cases that a detector's report is about, and its answers. */
export interface Watched {
  dataset: Dataset;
  order: CaseOrder;
  scores: DetectionScores;
  /** Its answers in order of time, also for the cases that the scores skipped for a blank label. */
  cases: readonly Case[];
  /** They are the training cases, and were not held out. */
  seen: boolean;
}

const known = new WeakMap<Subject, Watched>();

export function watchedOf(subject: Subject): Watched | undefined {
  const { model, shown, test, scored } = subject;
  const dataset = scored?.dataset ?? test ?? shown;
  if (!dataset?.size) return undefined;
  if (!known.has(subject)) {
    const unlabelled = (): Evaluation =>
      model.evaluate({ ...dataset, target: undefined }, { onWarning() {} });
    const given = scored?.dataset && scored.evaluation;
    const scores = (given ?? unlabelled()) as DetectionScores;
    const order = new CaseOrder(dataset);
    const cases = order.sort((scores.skipped > 0 ? unlabelled() : scores).predictions as Case[]);
    known.set(subject, { dataset, order, scores, cases, seen: !given && !test });
  }
  return known.get(subject);
}

export function axisOf(
  model: Model,
  { dataset: { windows, sequence }, order }: Watched,
  index: number,
): Axis {
  if (windows) return recordingAxis(model, windows, index);
  return order.timed ? { label: "time", dates: sequence?.dated } : { label: "case", whole: true };
}

/** Each named unit of a recording has charts of its own. Other cases share theirs. */
export function chartedUnit({ order }: Watched, index: number): string | undefined {
  return order.timed ? order.units?.[index] : undefined;
}

export function titleFor(title: string, watched: Watched, index: number): string {
  const unit = chartedUnit(watched, index);
  return unit === undefined
    ? title
    : `${title}: ${nameOf(watched.dataset.ids?.name ?? "group")} ${nameOf(unit)}`;
}

/** The x of stretches of cases as one line with breaks, within the range of `along`. Those that touch are joined. */
export function spansAlong({ order }: Watched, spans: readonly Span[], along: ArrayLike<number>): number[] {
  const [least, most] = extent([along]);
  const step = (most - least) / Math.max(1, along.length - 1);
  const joined: [start: number, end: number][] = [];
  for (const { first, last } of spans.toSorted((a, b) => order.position(a.first) - order.position(b.first))) {
    const [from, to] = [order.position(first), order.position(last)];
    const margin = Math.max(step, NARROWEST * (most - least) - (to - from)) / 2;
    const [start, end] = [Math.max(least, from - margin), Math.min(most, to + margin)];
    const before = joined.at(-1);
    if (before && start <= before[1]) before[1] = Math.max(before[1], end);
    else joined.push([start, end]);
  }
  return joined.flatMap((ends) => [...ends, NaN]);
}

/** Shades the largest episodes from `low` to `high`. All of a long recording's would cover the chart. */
export function shading(
  watched: Watched,
  episodes: readonly Episode[],
  along: ArrayLike<number>,
  [low, high]: [number, number],
): Layer[] {
  const x = spansAlong(watched, largestEpisodes(episodes, MOST_EPISODES), along);
  const label = episodes.length > MOST_EPISODES ? "largest episodes" : "episode";
  return x.length > 0 && low < high
    ? [{ mark: "band", series: 1, label, x, y: levelAt(x, high), low: levelAt(x, low) }]
    : [];
}

/** One height along a line with breaks. */
export function levelAt(x: readonly number[], height: number): number[] {
  return x.map((each) => (Number.isNaN(each) ? NaN : height));
}

/** A line through the readings of a recording. Other cases get dots, unless only their extremes can be drawn. */
export function seriesOf({ order }: Watched, x: number[], y: number[]): Layer {
  const joined = x.length > MOST_POINTS || (order.timed && x.length > 1);
  return { mark: joined ? "line" : "dots", series: 0, ...thinned(x, y, MOST_POINTS) };
}
