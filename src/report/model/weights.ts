import { amount } from "../../common/format.js";
import { evenTimes } from "../../data/readings.js";
import type { Network } from "../../learners/network/shape.js";
import type { Model } from "../../model/model.js";
import type { NetworkMember } from "../../model/networks.js";
import { networksOf } from "../../model/networks.js";
import type { SlidingNeuron } from "../../model/sliding-neurons.js";
import { type Chart, charts, type Layer } from "../chart.js";
import { nameOf, shownOf } from "../format.js";
import { type Content, html } from "../html.js";
import { LOOKS } from "../palette.js";
import { extent, groupBy, thinned } from "../statistics.js";
import type { Line } from "./curves.js";
import { leading } from "./importance.js";
import { className, type Subject, targetNamesOf, timeAxis } from "./subject.js";

const MOST_CHANNELS = 4;
const MOST_SLIDING_NEURONS = 8;
/** What is left of a curve after 0, 1 and 2 differences. */
const DIFFERENCED = ["readings", "slope", "curvature"];

/** The weight functions of every part of the model that has any. */
export function weightFunctions({ model, importance }: Subject): Content {
  const { members, schema } = model.data;
  const chosen = leading(importance, "channels", schema.channels.length, MOST_CHANNELS);
  const whole = [
    ...processCharts(model, chosen),
    ...networksOf(members).flatMap((member) => linearCharts(model, member, chosen)),
  ];
  return [
    slidingSection(model),
    whole.length > 0 &&
      html`<h3>Weight functions over the whole curve</h3>
<p>The model multiplies a curve by a learned weight function w(t) and adds up the result. Where w(t) is far from 0, a
small change in the curve counts for much.${shownOf(chosen.length, schema.channels.length, "channels")}</p>${charts(whole)}`,
  ];
}

function processCharts(model: Model, channels: readonly number[]): Chart[] {
  return [...groupBy(model.weightFunctions(), ({ member }) => member).values()].flatMap((neurons) => {
    const shown = neurons.slice(0, LOOKS.length);
    return channels.map((c) => ({
      ...weightChart(
        model,
        c,
        shown.map(({ weights }, n) => ({
          label: `neuron ${n + 1}`,
          ...thinned(weights[c].times, weights[c].values),
        })),
      ),
      note: `One line per process neuron.${shownOf(shown.length, neurons.length, "neurons")}`,
    }));
  });
}

/** A member that is linear in a curve's steps has one weight function for each of its outputs. */
function linearCharts(
  model: Model,
  { encoders: [encoder], learner: network }: NetworkMember,
  channels: readonly number[],
): Chart[] {
  if (encoder?.kind !== "binnedMeans" || network.layers.length > 1 || model.times.length > 0) return [];
  const names = model.labels.length > 0 ? model.labels.map(className) : targetNamesOf(model);
  const shown = names.slice(0, LOOKS.length);
  return channels.map((c) => {
    const code = encoder.channels[c];
    const first = encoder.channels.slice(0, c).reduce((sum, { means }) => sum + means.length, 0);
    // Each difference lies midway between two steps.
    const inset =
      ((code.end - code.start) * encoder.derivative) /
      (2 * Math.max(1, code.means.length + encoder.derivative - 1));
    const times = evenTimes({ start: code.start + inset, end: code.end - inset }, code.means.length);
    const lines = shown.map((label, unit) => ({
      label,
      ...thinned(times, weightsOf(network, unit).subarray(first, first + times.length)),
    }));
    const chart = weightChart(model, c, lines);
    const subject = `the ${DIFFERENCED[encoder.derivative]} of the ${encoder.stretch ? "stretched and " : ""}scaled curve`;
    return { ...chart, note: `Applied to ${subject}.${shownOf(shown.length, names.length, "outputs")}` };
  });
}

function weightChart(model: Model, c: number, lines: readonly (Line & { label: string })[]): Chart {
  const channel = model.data.schema.channels[c];
  return {
    title: nameOf(channel.name),
    x: timeAxis(model, channel),
    y: { label: "w(t)" },
    layers: [
      zeroLine(lines[0].x),
      ...lines.map((line, series): Layer => ({ mark: "line", series, ...line })),
    ],
  };
}

function zeroLine(x: ArrayLike<number>): Layer {
  return { mark: "guide", x: extent([x]), y: [0, 0] };
}

function slidingSection(model: Model): Content {
  const neurons = model.slidingNeurons();
  if (neurons.length === 0) return undefined;
  const list = neurons
    .slice(0, MOST_SLIDING_NEURONS)
    .map((neuron, k) => ({ title: `Neuron ${k + 1}`, ...slidingChart(model, neuron) }));
  return html`<h3>Weight functions of the sliding neurons</h3>
<p>A sliding neuron moves a short weight function w(t) along a curve, and fires wherever the curve has that shape or
its opposite. Those with the most weight in the prediction come first.${shownOf(list.length, neurons.length, "neurons")}</p>${charts(list, "small")}`;
}

function slidingChart(
  model: Model,
  { channel, plus, differences, times, values: y }: SlidingNeuron,
): Omit<Chart, "title"> {
  const { channels } = model.data.schema;
  const x = times.map((time) => time - times[0]);
  const added = plus
    ? ` ${plus.factor < 0 ? "−" : "+"} ${amount(Math.abs(plus.factor), 2)} × ${nameOf(plus.channel)}`
    : "";
  return {
    note: `${nameOf(channel)}${added}: ${DIFFERENCED[differences]}`,
    x: timeAxis(model, channels[channels.findIndex(({ name }) => name === channel)], "in window"),
    y: { label: "w(t)" },
    layers: [zeroLine(x), { mark: "line", series: 0, x, y }, { mark: "dots", series: 0, x, y }],
  };
}

/** The input weights of one unit of the first layer. */
function weightsOf({ inputs, layers, weights }: Network, unit: number): Float32Array {
  const first = unit * (inputs + Number(layers[0].bias));
  return weights.subarray(first, first + inputs);
}
