import { counted } from "../../data/names.js";
import type { Model } from "../../model/model.js";
import type { ProcessNeuron } from "../../model/weight-functions.js";
import { bars } from "../blocks.js";
import { axisFor, type Chart, charts, type Layer } from "../chart.js";
import { nameOf, percent, shownOf } from "../format.js";
import { type Html, html } from "../html.js";
import type { Section } from "../page.js";
import { LOOKS } from "../palette.js";
import { extent, groupBy, thinned } from "../statistics.js";
import { leading } from "./importance.js";
import { type Subject, timeAxis } from "./subject.js";

const MOST_CHANNELS = 4;

/** What the model is made of, and how it was trained. */
export function anatomy(subject: Subject): Section {
  const { model } = subject;
  const { members } = model.data;
  const { trainer, seed, skipped } = model.training;
  const shares = members.map(({ name, share }) => ({ name, value: share, text: percent(share, 0) }));
  const left = skipped > 0 && ` It left out ${counted(skipped, "case")} without a target.`;
  const parts =
    members.length > 1 ? `a blend of ${members.length} parts, with the shares below` : model.description;
  return {
    title: "Inside the model",
    body: html`<p>Model: ${parts}. Trained by ${trainer}, with seed ${seed}.${left}</p>
${members.length > 1 && bars(shares)}${weightFunctions(subject)}${convergence(model)}`,
  };
}

function weightFunctions({ model, importance }: Subject): Html | undefined {
  const { channels } = model.data.schema;
  const chosen = leading(importance, "channels", channels.length, MOST_CHANNELS);
  const members = groupBy(model.weightFunctions(), ({ member }) => member);
  const list = [...members.values()].flatMap((neurons) => chosen.map((c) => weightChart(model, neurons, c)));
  if (list.length === 0) return undefined;
  return html`<h3>Weight functions</h3>
<p>A process neuron multiplies each curve by its own weight function w(t) and adds up the result. Where w(t) is far
from 0, the neuron listens closely.${shownOf(chosen.length, channels.length, "channels")}</p>${charts(list)}`;
}

function weightChart(model: Model, neurons: readonly ProcessNeuron[], c: number): Chart {
  const channel = model.data.schema.channels[c];
  const shown = neurons.slice(0, LOOKS.length).map(({ weights }) => weights[c]);
  const lines = shown.map(
    ({ times, values }, series): Layer => ({
      mark: "line",
      series,
      label: neurons.length > 1 ? `neuron ${series + 1}` : undefined,
      ...thinned(times, values),
    }),
  );
  return {
    title: nameOf(channel.name),
    note: `In ${neurons[0].member}.${shownOf(shown.length, neurons.length, "neurons")}`,
    x: timeAxis(model, channel),
    y: { label: `w(t) for ${nameOf(channel.name)}` },
    layers: [{ mark: "guide", x: extent([shown[0].times]), y: [0, 0] }, ...lines],
  };
}

function convergence({ training: { history, trainer } }: Model): Html | undefined {
  if (history.length < 2) return undefined;
  const chart: Chart = {
    title: `Training loss under ${trainer}`,
    x: { label: "iteration", whole: true },
    y: axisFor("loss", [history]),
    layers: [{ mark: "line", series: 0, ...thinned([...history.keys()], history) }],
  };
  return html`<h3>Convergence</h3><p>A loss that is still falling at the right edge may gain from more iterations.</p>${charts([chart])}`;
}
