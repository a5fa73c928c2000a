// The inputs behind a detector's alarms, each against its healthy range.
import { percent } from "../../common/format.js";
import { counted } from "../../common/text.js";
import { type Channel, type Column, curveAt } from "../../data/dataset.js";
import type { ValueRange } from "../../data/input-summary.js";
import { rowsIn, type Windows } from "../../data/windows/windowing.js";
import { interpolate } from "../../math/interpolation.js";
import { LEADING_RATIO } from "../../tasks/novelty/contributions.js";
import { type Episode, NOVEL } from "../../tasks/novelty/episodes.js";
import { type Chart, charts, type Layer } from "../chart.js";
import { nameOf, shownOf } from "../format.js";
import { html } from "../html.js";
import type { Section } from "../page.js";
import { extent, groupBy, sampleOf } from "../statistics.js";
import { bundleOf, type Line, typicalOf } from "./curves.js";
import { placed } from "./inputs.js";
import { type Subject, timeAxis } from "./subject.js";
import {
  axisOf,
  chartedUnit,
  MOST_POINTS,
  seriesOf,
  shading,
  titleFor,
  type Watched,
  watchedOf,
} from "./watched.js";

const MOST_INPUTS = 6;
const EXAMPLES = 12;
/** A band of healthy curves leaves out this fraction on each side, as the ranges of a schema do. */
const TAIL = 0.01;
const FEWEST_FOR_BAND = 5;

/** An input that leads episodes of one unit. */
interface Leader {
  name: string;
  episodes: Episode[];
  /** The alarms of those episodes, and its mean contribution to them. */
  alarms: number;
  fraction: number;
}

export function leadingInputs(subject: Subject): Section | undefined {
  const watched = watchedOf(subject);
  if (!watched?.scores.episodes.length) return undefined;
  const leaders = leadersOf(watched);
  const list = leaders.slice(0, MOST_INPUTS).flatMap((leader) => {
    const [first, ...others] = chartsOf(subject, watched, leader);
    const note = `${percent(leader.fraction, 0)} of the score in ${counted(leader.alarms, "alarm")}`;
    return [{ ...first, note }, ...others];
  });
  return {
    title: "The inputs behind the alarms",
    body: html`<p>The inputs that contribute most, with the episodes that each leads. An input can raise an alarm within
its healthy range, by sticking, by changing its pattern, or by no longer moving with the others.${shownOf(MOST_INPUTS, leaders.length, "leading inputs")}</p>${charts(list)}`,
  };
}

/** Those that add most to all the alarms. A false alarm is spread over many inputs, which give way to a clear cause. */
function leadersOf(watched: Watched): Leader[] {
  const pairs = watched.scores.episodes.flatMap((episode) =>
    episode.contributors.map((name) => ({ name, episode })),
  );
  const leaders = [
    ...groupBy(pairs, ({ name, episode }) =>
      JSON.stringify([name, chartedUnit(watched, episode.first)]),
    ).values(),
  ]
    .map((own): Leader => {
      const [{ name }] = own;
      const episodes = own.map(({ episode }) => episode);
      const alarms = episodes.reduce((sum, episode) => sum + episode.alarms, 0);
      const total = episodes.reduce((sum, each) => sum + each.alarms * each.contributions[name], 0);
      return { name, episodes, alarms, fraction: total / alarms };
    })
    .sort((a, b) => b.alarms * b.fraction - a.alarms * a.fraction);
  return leaders.filter(({ fraction }) => fraction >= LEADING_RATIO * leaders[0].fraction);
}

function chartsOf(subject: Subject, watched: Watched, leader: Leader): Chart[] {
  const { model } = subject;
  const { dataset } = watched;
  const { name, episodes } = leader;
  const unit = chartedUnit(watched, episodes[0].first);
  const all = watched.order.sort(Array.from({ length: dataset.size }, (_, index) => ({ index })));
  const cases = all.map(({ index }) => index).filter((index) => chartedUnit(watched, index) === unit);
  const named = <T extends { name: string }>(inputs: T[]): T | undefined =>
    inputs.find((input) => input.name === name);
  const range = named([...model.schema.channels, ...model.schema.columns])?.summary?.range;
  const channel = named(dataset.channels);
  const title = titleFor(nameOf(name), watched, cases[0]);
  if (channel && !dataset.windows) return curveCharts(subject, watched, channel, cases, title, range);

  const { line, axis } = channel
    ? { line: traceOf(watched, channel, cases), axis: { label: nameOf(name) } }
    : valuesOf(watched, named(dataset.columns) as Column, cases);
  const height = axis.categories
    ? ([-0.5, axis.categories.length - 0.5] as ValueRange)
    : extent([line.y, range ?? []]);
  const layers: Layer[] = [
    ...shading(watched, episodes, line.x, height),
    line,
    ...healthyRange(line.x, range),
  ];
  return [{ title, x: axisOf(model, watched, cases[0]), y: axis, layers }];
}

function healthyRange(along: ArrayLike<number>, range?: ValueRange): Layer[] {
  if (!range) return [];
  const [start, end] = extent([along]);
  const [low, high] = range;
  const x = [start, end, NaN, start, end];
  return [
    { mark: "line", series: 2, solid: true, label: "healthy range", x, y: [low, low, NaN, high, high] },
  ];
}

/** A unit's recording, put together from what each window adds to the one before. */
function traceOf(watched: Watched, channel: Channel, cases: readonly number[]): Layer {
  const { windowing, spacing } = watched.dataset.windows as Windows;
  const step = Math.max(1, rowsIn(windowing.step, spacing));
  const [x, y]: number[][] = [[], []];
  for (const index of cases) {
    const { times, values, origin } = curveAt(channel, index);
    const end = watched.order.position(index);
    for (let k = Math.max(0, values.length - step); k < values.length; k++) {
      x.push(end + times[k] - origin);
      y.push(values[k]);
    }
    if (values.length > 0) continue;
    x.push(end);
    y.push(NaN);
  }
  return seriesOf(watched, x, y);
}

function valuesOf(watched: Watched, column: Column, cases: number[]): { line: Layer; axis: Chart["y"] } {
  const some = column.kind === "number" ? cases : sampleOf(cases, MOST_POINTS);
  const { axis, positions } = placed(column, some, "y");
  const x = some.map((index) => watched.order.position(index));
  const line = seriesOf(watched, x, positions);
  return { line: axis.categories ? { ...line, mark: "dots" } : line, axis };
}

/** Curves that raised an alarm, among the training curves if the report has them, or else among those that raised none. */
function curveCharts(
  { model, shown, test }: Subject,
  watched: Watched,
  channel: Channel,
  cases: readonly number[],
  title: string,
  range?: ValueRange,
): Chart[] {
  const alarmed = new Set(
    watched.cases.flatMap(({ index, prediction }) => (prediction === NOVEL ? [index] : [])),
  );
  const bundle = bundleOf(
    channel,
    cases.filter((index) => alarmed.has(index)),
    EXAMPLES,
  );
  const axes = { x: timeAxis(model, channel), y: { label: nameOf(channel.name) } };
  const curves = (line: Line): Layer => ({ mark: "guide", series: 1, label: "raised an alarm", ...line });
  const training = shown === test ? undefined : shown?.channels.find(({ name }) => name === channel.name);
  const usual = [...(training ?? channel).length.keys()].filter((index) => training || !alarmed.has(index));
  if (usual.length < FEWEST_FOR_BAND)
    return [{ title, ...axes, layers: [...healthyRange(bundle.x, range), curves(bundle)] }];

  const { median, band } = typicalOf(training ?? channel, usual, TAIL);
  const middle = { times: Float64Array.from(median.x), values: Float64Array.from(median.y) };
  const centred = (x: ArrayLike<number>, y: ArrayLike<number> = []): number[] =>
    Array.from(x, (time, k) => (Number.isNaN(time) ? NaN : y[k] - interpolate(middle, [time])[0]));
  const healthy: Layer = {
    mark: "band",
    series: 2,
    label: training ? "healthy range" : "raised none",
    ...band,
  };
  return [
    { title, ...axes, layers: [healthy, curves(bundle)] },
    {
      title: `${title}, less the healthy median`,
      ...axes,
      layers: [
        { ...healthy, y: centred(band.x, band.y), low: centred(band.x, band.low) },
        curves({ x: bundle.x, y: centred(bundle.x, bundle.y) }),
      ],
    },
  ];
}
