import { counted } from "../../data/names.js";
import { bars } from "../blocks.js";
import { type Chart, charts, onOneScale } from "../chart.js";
import { amount, nameOf, percent, shownOf } from "../format.js";
import { html } from "../html.js";
import type { Section } from "../page.js";
import { type Subject, timeAxis } from "./subject.js";

const MOST_BARS = 15;

export function influence({ model, test, importance }: Subject): Section | undefined {
  if (!importance) return undefined;
  const { schema } = model.data;
  const { cases, inputs, stretches } = importance;
  const ranking = inputs.slice(0, MOST_BARS).map(({ kind, index, effect }) => ({
    name: nameOf(schema[kind][index].name),
    value: effect,
    text: percent(effect, 0),
  }));
  const timelines = stretches.map(({ channel, times, effects }): Chart => {
    const x = timeAxis(model, schema.channels[channel]);
    const y = effects.map((effect) => 100 * effect);
    return {
      title: nameOf(schema.channels[channel].name),
      note: `Matters most around ${amount(roundTo(times[y.indexOf(Math.max(...y))], times[1] - times[0]), 12)}.`,
      x,
      y: { label: "effect (%)" },
      layers: [
        { mark: "band", series: 0, x: times, y, low: y.map(() => 0) },
        { mark: "line", series: 0, x: times, y },
      ],
    };
  });
  if (ranking.length === 1 && timelines.length === 0) return undefined;
  const all = schema.channels.length + schema.columns.length;
  const excess =
    [...inputs.map(({ effect }) => effect), ...stretches.flatMap(({ effects }) => effects)].some(
      (effect) => effect > 1.05,
    ) &&
    " An effect above 100% means that the model weighs this part against others that usually move with it.";
  const part = timelines.length > 0 ? "one input, or a short stretch of a curve," : "one input";
  return {
    title: "What the model relies on",
    body: html`<p>How far the prediction moves when ${part} is swapped for another case's, where swapping
everything is 100%. Measured on ${counted(cases, test ? "test case" : "training case")}. It shows what this model uses, not
what causes what.${excess}${shownOf(ranking.length, all, "inputs")}</p>
${ranking.length > 1 && bars(ranking)}${charts(onOneScale(timelines), timelines.length > 2 ? "small" : "usual")}`,
  };
}

/** Drops the digits that a measurement in steps of `step` cannot vouch for. */
function roundTo(value: number, step: number): number {
  const unit = 10 ** Math.floor(Math.log10(step));
  return Math.round(value / unit) * unit;
}
