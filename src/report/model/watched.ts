// What the sections about a detector share.
import type { Dataset } from "../../data/dataset.js";
import { realTime } from "../../data/windows/times.js";
import type { Model } from "../../model/model.js";
import type { Episode } from "../../tasks/novelty/episodes.js";
import type { DetectionScores } from "../../tasks/novelty/scores.js";
import type { Axis, Layer } from "../chart.js";
import { extent } from "../statistics.js";
import { recordingAxis, titled } from "./recording.js";
import type { Subject } from "./subject.js";

/** A span is drawn at least this fraction of the axis wide, so that a single case shows. */
const NARROWEST = 0.003;
const MOST_SPANS = 200;

/** The cases that a detector's report is about, and its answers. */
export interface Watched {
  dataset: Dataset;
  scores: DetectionScores;
  /** They are the training cases, and were not held out. */
  seen: boolean;
}

export type Span = Pick<Episode, "first" | "last">;

const known = new WeakMap<Subject, Watched>();

export function watchedOf(subject: Subject): Watched | undefined {
  const { model, shown, test, scored } = subject;
  const dataset = scored?.dataset ?? test ?? shown;
  if (!dataset?.size) return undefined;
  if (!known.has(subject)) {
    const given = scored?.dataset && scored.evaluation;
    const scores = given ?? model.evaluate({ ...dataset, target: undefined }, { onWarning() {} });
    known.set(subject, { dataset, scores: scores as DetectionScores, seen: !given && !test });
  }
  return known.get(subject);
}

/** Where a case lies along `axisOf`. */
export function placeOf({ windows }: Dataset, index: number): number {
  return windows ? realTime(windows, index) : index + 1;
}

export function axisOf(model: Model, { windows }: Dataset): Axis {
  return windows ? recordingAxis(model, windows) : { label: "case", whole: true };
}

/** Each named unit of a recording has charts of its own. Other cases share theirs. */
export function chartedUnit({ windows, ids }: Dataset, index: number): string | undefined {
  return windows && ids?.values[index];
}

export function titleFor(title: string, dataset: Dataset, index: number): string {
  return dataset.windows ? titled(title, dataset, index) : title;
}

/** The x of stretches of cases as one line with breaks, within the range of `along`. */
export function spansAlong(dataset: Dataset, spans: readonly Span[], along: ArrayLike<number>): number[] {
  const [least, most] = extent([along]);
  const margin = (NARROWEST * (most - least)) / 2;
  const longest = spans.toSorted((a, b) => b.last - b.first - (a.last - a.first)).slice(0, MOST_SPANS);
  return longest.flatMap(({ first, last }) => [
    Math.max(least, placeOf(dataset, first) - margin),
    Math.min(most, placeOf(dataset, last) + margin),
    NaN,
  ]);
}

/** Shades episodes from `low` to `high`. */
export function shading(x: number[], [low, high]: [number, number], label: string): Layer[] {
  const level = (value: number): number[] => x.map((each) => (Number.isNaN(each) ? NaN : value));
  return x.length > 0 && low < high
    ? [{ mark: "band", series: 1, label, x, y: level(high), low: level(low) }]
    : [];
}
