import { amount, percent } from "../../common/format.js";
import { counted } from "../../common/text.js";
import type { Model } from "../../model/model.js";
import { bars } from "../blocks.js";
import { type Chart, charts, onOneScale } from "../chart.js";
import { nameOf, shownOf } from "../format.js";
import { html } from "../html.js";
import type { Section } from "../page.js";
import type { EffectOverTime } from "./permutation.js";
import { type Subject, timeAxis } from "./subject.js";

const MOST_BARS = 15;
/** A stretch stands out when it has this many times an even share. */
const STANDS_OUT = 2;

export function influence({ model, test, importance }: Subject): Section | undefined {
  if (!importance) return undefined;
  const { schema } = model.data;
  const { cases, inputs, overTime } = importance;
  const ranking = inputs.slice(0, MOST_BARS).map(({ kind, index, effect }) => ({
    name: nameOf(schema[kind][index].name),
    value: effect,
    text: percent(effect, 0),
  }));
  if (ranking.length === 1 && overTime.length === 0) return undefined;
  const all = schema.channels.length + schema.columns.length;
  const list = onOneScale(overTime.map((overTime) => effectChart(model, overTime)));
  return {
    title: "What the model relies on",
    body: [
      html`<p>Found by swapping inputs between ${counted(cases, test ? "test case" : "training case")} and watching the
prediction. It shows what this model uses, not what causes what.</p>`,
      ranking.length > 1 &&
        html`<h3>Which inputs matter</h3><p>How far the prediction moves when one input is swapped, where swapping
everything is 100%.${shownOf(ranking.length, all, "inputs")}</p>${bars(ranking)}`,
      list.length > 0 &&
        html`<h3>Which parts of the curves matter</h3><p>Each stretch's share of what the model reads from the curve.
A curve's shares add up to 100%, and one below 0 offsets others.${shownOf(list.length, schema.channels.length, "channels: those that matter most")}</p>${charts(list)}`,
    ],
  };
}

function effectChart(model: Model, { channel: c, times, fractions }: EffectOverTime): Chart {
  const channel = model.data.schema.channels[c];
  const y = fractions.map((fraction) => 100 * fraction);
  const x = timeAxis(model, channel);
  const { unit = 1 } = x;
  const peak = roundTo(times[y.indexOf(Math.max(...y))] / unit, (times[1] - times[0]) / unit);
  return {
    title: nameOf(channel.name),
    note:
      Math.max(...fractions) * fractions.length > STANDS_OUT
        ? `Matters most around ${amount(peak, 12)}.`
        : "No stretch stands out.",
    x,
    y: { label: "share (%)" },
    layers: [
      { mark: "band", series: 0, x: times, y, low: y.map(() => 0) },
      { mark: "line", series: 0, x: times, y },
    ],
  };
}

/** Drops the digits that a measurement in steps of `step` cannot vouch for. */
function roundTo(value: number, step: number): number {
  const unit = 10 ** Math.floor(Math.log10(step));
  return Math.round(value / unit) * unit;
}
