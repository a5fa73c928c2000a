// A detector's score beside its limit, and its episodes.

import { amount, percent } from "../../common/format.js";
import { capitalised } from "../../common/text.js";
import type { Model } from "../../model/model.js";
import { NOVEL } from "../../tasks/novelty/episodes.js";
import { fractionBelow, type Novelty } from "../../tasks/novelty/novelty.js";
import type { DetectionScores } from "../../tasks/novelty/scores.js";
import type { NoveltyTask } from "../../tasks/novelty/task.js";
import { countInWords, episodeTable, truthInWords } from "../../tasks/novelty/words.js";
import { table } from "../blocks.js";
import { type Chart, charts, type Layer } from "../chart.js";
import { nameOf, shownOf } from "../format.js";
import { html } from "../html.js";
import type { Section } from "../page.js";
import { extent, groupBy } from "../statistics.js";
import { fileName, type Subject } from "./subject.js";
import {
  axisOf,
  type Case,
  chartedUnit,
  levelAt,
  MOST_EPISODES,
  MOST_POINTS,
  type Span,
  seriesOf,
  shading,
  spansAlong,
  titleFor,
  type Watched,
  watchedOf,
} from "./watched.js";

const MOST_UNITS = 6;
/** Scores that reach this multiple of the limit go on a logarithmic axis, which ends as far below the limit. */
const LOG_FROM = 20;

export function alarms(subject: Subject): Section | undefined {
  const watched = watchedOf(subject);
  if (!watched) return undefined;
  const { model, test } = subject;
  const { dataset, scores, seen } = watched;
  const byUnit = [...groupBy(watched.cases, ({ index }) => chartedUnit(watched, index)).values()];
  const peakOf = (cases: Case[]): number => extent([cases.map(({ score }) => score)])[1];
  const highest = byUnit.sort((a, b) => peakOf(b) - peakOf(a)).slice(0, MOST_UNITS);
  const what = dataset.windows ? "window" : "case";
  let which = `held-out ${what} is`;
  if (seen)
    which = `training ${what} is. The detector has seen them, so they look more usual than new ones will`;
  if (dataset === test) which = `${what} of ${fileName(test) ?? "the test data"} is`;
  return {
    title: watched.order.timed ? "Novelty over time" : "Novelty",
    body: html`<p>How unusual each ${which}. A score above the limit raises an alarm.
${highest.some(({ length }) => length > MOST_POINTS) && "Of each short stretch, the lowest and highest are drawn. "}${truthInWords(scores)}${shownOf(highest.length, byUnit.length, "units: the most unusual")}</p>
${charts(highest.map((cases) => scoreChart(model, watched, cases)))}`,
  };
}

/** The anomaly score that has this novelty, by bisection. */
function scoreAt(scorers: Novelty, novelty: number): number {
  let [low, high] = [-40, 40];
  for (let step = 0; step < 40; step++) {
    const middle = (low + high) / 2;
    if (fractionBelow(scorers, Math.sinh(middle)) > novelty) high = middle;
    else low = middle;
  }
  return Math.sinh(high);
}

function scoreChart(model: Model, watched: Watched, cases: Case[]): Chart {
  const { scores } = watched;
  const { novelty: scorers, task } = model.data;
  const rate = (task as NoveltyTask).falseAlarmRate;
  const limit = scoreAt(scorers, 1 - rate);
  const x = cases.map(({ index }) => watched.order.position(index));
  // Each fold has a scale of its own, so held-out cases are put on the model's by their novelty.
  const all = cases.map(({ score, novelty = 0 }) =>
    scores.truth === "training" ? scoreAt(scorers, novelty) : score,
  );
  const log = limit > 0 && extent([all])[1] > LOG_FROM * limit;
  const y = log ? all.map((score) => Math.max(score, limit / LOG_FROM)) : all;
  const [low, high] = extent([y, [limit]]);
  const unit = chartedUnit(watched, cases[0].index);
  const own = <T extends Span>(spans: T[]): T[] =>
    spans.filter(({ first }) => chartedUnit(watched, first) === unit);
  const faulty = scores.faults
    ? own(scores.faults)
    : scores.predictions
        .filter(({ actual }) => actual === NOVEL)
        .map(({ index }) => ({ first: index, last: index }));
  const strip = spansAlong(watched, faulty, x);
  const above = log ? high * (high / low) ** 0.06 : high + 0.06 * (high - low);
  const layers: Layer[] = [
    ...shading(watched, own(scores.episodes), x, [low, high]),
    seriesOf(watched, x, y),
    {
      mark: "line",
      series: 1,
      label: `alarm (${percent(rate)} false alarms)`,
      x: extent([x]),
      y: [limit, limit],
    },
  ];
  if (strip.length > 0) {
    layers.push({
      mark: "line",
      series: 5,
      solid: true,
      label: "labelled faulty",
      x: strip,
      y: levelAt(strip, above),
    });
  }
  return {
    title: titleFor("Anomaly score", watched, cases[0].index),
    note:
      log && low <= limit / LOG_FROM
        ? `Scores below ${amount(limit / LOG_FROM, 2)} are drawn at that level.`
        : undefined,
    x: axisOf(model, watched, cases[0].index),
    y: { label: log ? "score (log scale)" : "score", log },
    layers,
  };
}

export function episodes(subject: Subject): Section | undefined {
  const scores = watchedOf(subject)?.scores ?? (subject.scored?.evaluation as DetectionScores | undefined);
  if (!scores?.episodes.length) return undefined;
  const { header, rows } = episodeTable(scores.episodes, MOST_EPISODES, nameOf);
  return {
    title: "Episodes",
    body: html`<p>${countInWords(scores.episodes)}. Successive alarms form one episode, until the score has settled
back to its usual level. Each input's percentage is its part of those alarms'
scores.${shownOf(rows.length, scores.episodes.length, "episodes: those with the most alarms")}</p>
${table(header.map(capitalised), rows)}`,
  };
}
