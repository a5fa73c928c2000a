import { percent } from "../../common/format.js";
import { counted } from "../../common/text.js";
import { anchorsOf, type Dataset, subset } from "../../data/dataset.js";
import { readingsAt } from "../../data/readings.js";
import { lastWindows } from "../../data/windows/select.js";
import { realTime } from "../../data/windows/times.js";
import type { Windows } from "../../data/windows/windowing.js";
import { DEFAULT_LEVEL } from "../../ensemble/calibration.js";
import { locate } from "../../math/interpolation.js";
import { mean } from "../../math/statistics.js";
import type { Model } from "../../model/model.js";
import type { ScoredCase } from "../../tasks/task.js";
import { type Chart, charts, type Layer } from "../chart.js";
import { html } from "../html.js";
import type { Section } from "../page.js";
import { groupBy, sampleOf, thinned } from "../statistics.js";
import { pairsOf } from "./predicted.js";
import { recordingAxis, titled } from "./recording.js";
import { type Scored, type Subject, targetNamesOf } from "./subject.js";

const MOST_UNITS = 2;
/** A chart of held-out forecasts shows this many in a row, and errors are averaged over this many. */
const SHOWN_WINDOWS = 150;
const AVERAGED_WINDOWS = 2000;
/** The black one among the looks. */
const ACTUAL = 5;

export function forecasts({ model, shown, test, scored }: Subject): Section | undefined {
  const latest = test ?? shown;
  if (!latest?.windows) return undefined;
  const level = scored?.level ?? DEFAULT_LEVEL;
  const ends = Array.from(lastWindows(latest.windows).subarray(0, MOST_UNITS));
  const tried = scored?.dataset && scored;
  const leads = [...new Set([0, model.times.length - 1])];
  return {
    title: "Forecasts",
    body: html`<p>What the model expects after the end of the recording. The band should hold ${percent(level)} of the values to come.</p>
${charts([...ends.map((index) => pastTheEnd(model, latest, index, level)), ...(tried ? errorByLead(model, tried) : [])])}${
  tried &&
  html`<p>The latest forecasts for windows that training had not seen, each drawn at the time that it was for.</p>
${charts(leads.map((lead) => heldOut(model, tried, lead)))}`
}`,
  };
}

function pastTheEnd(model: Model, dataset: Dataset, index: number, level: number): Chart {
  const windows = dataset.windows as Windows;
  const [name] = targetNamesOf(model);
  const [{ times, prediction, lower, upper }] = model.forecast(subset(dataset, [index]), { level });
  const own = dataset.channels.find(
    (channel) => dataset.target?.kind === "curve" && channel.name === dataset.target.channel.name,
  );
  const past = readingsAt(own ?? dataset.channels[0], index);
  const [end, anchor] = [realTime(windows, index), past.values[past.values.length - 1]];
  const x = [end, ...times.map((time) => Number(time) / (windows.dated ? 1000 : 1))];
  return {
    title: titled("Past the end", dataset, index),
    x: recordingAxis(model, windows),
    y: { label: name },
    layers: [
      ...band(x, lower && [anchor, ...lower], upper && [anchor, ...upper], level),
      {
        mark: "line",
        series: ACTUAL,
        solid: true,
        label: "last window",
        ...thinned(
          past.times.map((time) =>
            windows.grid ? realTime(windows, index, Math.round(time / windows.spacing)) : end + time,
          ),
          past.values,
        ),
      },
      { mark: "line", series: 0, label: "forecast", x, y: [anchor, ...prediction] },
    ],
  };
}

function band(x: number[], low: number[] | undefined, y: number[] | undefined, level: number): Layer[] {
  return low && y ? [{ mark: "band", series: 0, label: `${percent(level)} interval`, x, y, low }] : [];
}

/** The forecasts for one lead, through the latest held-out windows of one unit. */
function heldOut(model: Model, scored: Scored, lead: number): Chart {
  const dataset = scored.dataset as Dataset;
  const windows = dataset.windows as Windows;
  const { predictions } = scored.evaluation;
  const last = predictions[predictions.length - 1].index;
  const cases = predictions
    .filter(({ index }) => windows.units[index] === windows.units[last])
    .slice(-SHOWN_WINDOWS);
  const time = model.times[lead];
  const x = cases.map(({ index }) =>
    windows.grid ? realTime(windows, index, lead + 1) : windows.ends[index] + time,
  );
  const actual = cases.map((one) => {
    const { times = new Float64Array(), actual: values } = pairsOf(model, scored, one);
    return values[times.findIndex((own) => Math.abs(own - time) < model.times[0] / 2)] ?? Number.NaN;
  });
  const at = (field: "prediction" | "lower" | "upper"): number[] | undefined =>
    cases[0][field] === undefined ? undefined : cases.map((one) => (one[field] as number[])[lead]);
  return {
    title: titled(`${counted(lead + 1, "row")} ahead`, dataset, last),
    x: recordingAxis(model, windows),
    y: { label: targetNamesOf(model)[0] },
    layers: [
      ...band(x, at("lower"), at("upper"), scored.level),
      { mark: "line", series: 0, label: "forecast", x, y: at("prediction") ?? [] },
      // A line would vanish where uneven readings seldom fall on the lead.
      { mark: actual.includes(Number.NaN) ? "dots" : "guide", series: ACTUAL, label: "actual", x, y: actual },
    ],
  };
}

function errorByLead(model: Model, scored: Scored): Chart[] {
  const leads = Float64Array.from(model.times);
  if (leads.length < 2) return [];
  const anchors = anchorsOf(scored.dataset?.target) ?? [];
  const missesOf = (one: ScoredCase): { lead: number; own: number; last: number }[] => {
    const { times = [], actual, predicted } = pairsOf(model, scored, one);
    return Array.from(times, (time, k) => {
      const { left, fraction } = locate(leads, time);
      return {
        lead: left + Math.round(fraction),
        own: predicted[k] - actual[k],
        last: anchors[one.index] - actual[k],
      };
    });
  };
  const count = Math.min(AVERAGED_WINDOWS, Math.ceil((100 * AVERAGED_WINDOWS) / leads.length));
  const misses = groupBy(
    sampleOf(scored.evaluation.predictions, count).flatMap(missesOf),
    ({ lead }) => lead,
  );
  const x = Array.from(leads, (_, lead) => lead + 1);
  const sizes = (whose: "own" | "last"): number[] =>
    x.map((rows) => Math.sqrt(mean((misses.get(rows - 1) ?? []).map((miss) => miss[whose] ** 2))));
  const layers: Layer[] = [
    { mark: "line", series: 1, label: "persistence", x, y: sizes("last") },
    { mark: "line", series: 0, label: "model", x, y: sizes("own") },
  ];
  return [
    {
      title: "Held-out error",
      x: { label: "rows ahead", whole: true },
      y: { label: "RMS error", include: [0] },
      layers,
    },
  ];
}
