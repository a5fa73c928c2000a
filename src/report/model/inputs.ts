import { amount } from "../../common/format.js";
import { counted } from "../../common/text.js";
import type { Channel, Column, Dataset } from "../../data/dataset.js";
import { readingsAt } from "../../data/readings.js";
import { interpolate } from "../../math/interpolation.js";
import { mean, quantiles } from "../../math/statistics.js";
import type { Model } from "../../model/model.js";
import { type Axis, type Chart, charts, jittered, type Layer, onOneScale } from "../chart.js";
import { digitsToTellApart, nameOf, shownOf } from "../format.js";
import { type Html, html } from "../html.js";
import type { Section } from "../page.js";
import { LOOKS } from "../palette.js";
import { extent, groupBy, sampleOf } from "../statistics.js";
import { bundleOf, casesByClass, typicalOf } from "./curves.js";
import { leading } from "./importance.js";
import { className, type Subject, targetNamesOf, timeAxis } from "./subject.js";

const MOST_INPUTS = 6;
const MOST_PANELS = 24;
const MOST_CATEGORIES = 12;
const MOST_DOTS = 1000;
const EXAMPLES = 12;
/** Lines that differ by less than this fraction of their height look like one. */
const HARD_TO_TELL_APART = 0.1;

/** Cases that are drawn alike: a class, or a third of the range of a number. */
interface Group {
  name: string;
  cases: number[];
}

export function inputs({ model, shown, importance }: Subject): Section | undefined {
  if (!shown?.size) return undefined;
  const { channels, columns } = shown;
  const outcome = outcomeOf(model, shown);
  const groups = groupsOf(model, shown, outcome);
  const chosen = leading(importance, "channels", channels.length, MOST_INPUTS).map((c) => channels[c]);
  const plain = leading(importance, "columns", columns.length, MOST_INPUTS).map((c) => columns[c]);
  const targets = targetNamesOf(model).length;
  const which = importance ? "those that matter most" : "the first";
  return {
    title: "The data",
    body: [
      outcome && targets > 1 && html`<p>${shownOf(1, targets, `targets: ${outcome.name}`)}</p>`,
      chosen.length > 0 && curves(model, shown, chosen, groups, which),
      plain.length > 0 &&
        outcome &&
        html`<p>Each dot is a case.${shownOf(plain.length, columns.length, `columns: ${which}`)}${shownOf(Math.min(shown.size, MOST_DOTS), shown.size, "cases")}</p>
${charts(plain.map((column) => columnChart(column, outcome)))}`,
    ],
  };
}

/** The target as one plain column. Of several numbers it is the first, and of a curve its mean. */
function outcomeOf(model: Model, { target, size }: Dataset): Column | undefined {
  if (!target) return undefined;
  const [name] = targetNamesOf(model);
  if (target.kind === "classes") {
    return {
      kind: "category",
      name,
      values: target.values.map((label) => (label === null ? null : `${label}`)),
    };
  }
  const values = new Float64Array(size).map((_, i) =>
    target.kind === "curve"
      ? mean(readingsAt(target.channel, i).values)
      : target.values[i * target.names.length],
  );
  return { kind: "number", name: target.kind === "curve" ? `mean ${name}` : name, values };
}

function groupsOf(model: Model, dataset: Dataset, outcome: Column | undefined): Group[] {
  const all = Array.from({ length: dataset.size }, (_, i) => i);
  if (!outcome) return [{ name: "all cases", cases: all }];
  if (outcome.kind === "category") {
    const byClass = casesByClass(dataset);
    const labels = new Set([...model.labels.map(String), ...byClass.keys()]);
    return [...labels]
      .map((label) => ({ name: className(label), cases: byClass.get(label) ?? [] }))
      .filter(({ cases }) => cases.length > 0);
  }
  const { name, values } = outcome;
  const [lower, upper] = quantiles(values, [1 / 3, 2 / 3]);
  const digits = digitsToTellApart(lower, upper);
  return [
    { name: `${name} up to ${amount(lower, digits)}`, cases: all.filter((i) => values[i] <= lower) },
    { name: `${name} in between`, cases: all.filter((i) => values[i] > lower && values[i] <= upper) },
    { name: `${name} above ${amount(upper, digits)}`, cases: all.filter((i) => values[i] > upper) },
  ].filter(({ cases }) => cases.length > 0);
}

function curves(
  model: Model,
  { channels, target }: Dataset,
  chosen: Channel[],
  groups: Group[],
  which: string,
): Html {
  const axes = (channel: Channel): Pick<Chart, "x" | "y"> => ({
    x: timeAxis(model, channel),
    y: { label: nameOf(channel.name) },
  });
  const fits = groups.length <= LOOKS.length;
  const overlaid = (target?.kind === "curve" ? [...chosen, target.channel] : chosen).map(
    (channel): Chart => ({ title: nameOf(channel.name), ...axes(channel), layers: overlay(channel, groups) }),
  );
  const [first] = chosen;
  if (overlaid.length === 1 && groups.length > 1) overlaid.push(...magnified(overlaid[0]));
  const panels = groups.slice(0, MOST_PANELS).map(({ name, cases }, g) => ({
    title: name,
    note: counted(cases.length, "case"),
    ...axes(first),
    layers: panel(first, cases, fits ? g : 0),
  }));
  const group = target?.kind === "classes" ? "class" : "group";
  return html`${
    fits &&
    html`<p>Each line is the median curve of a ${group}, and its band holds the middle half of the
cases.${shownOf(chosen.length, channels.length, `channels: ${which}`)}</p>${charts(overlaid)}`
  }<p>Up to ${EXAMPLES} single cases of each ${group}, around their
median.${shownOf(panels.length, groups.length, "classes")}${shownOf(1, channels.length, `channels: ${nameOf(first.name)}`)}</p>${charts(onOneScale(onOneScale(panels), "x"), "small")}`;
}

function overlay(channel: Channel, groups: readonly Group[]): Layer[] {
  const typical = groups.slice(0, LOOKS.length).map(({ cases }) => typicalOf(channel, cases));
  return [
    ...typical.map(({ band }, series): Layer => ({ mark: "band", series, ...band })),
    ...typical.map(
      ({ median }, series): Layer => ({ mark: "line", series, label: groups[series].name, ...median }),
    ),
  ];
}

/** Where the groups' medians lie on top of one another, as spectra do: how each differs from their mean. */
function magnified({ title, x, y, layers }: Chart): Chart[] {
  const medians = layers.filter(({ mark }) => mark === "line");
  const times = medians[0].x;
  const onGrid = medians.map((line) =>
    interpolate({ times: Float64Array.from(line.x), values: Float64Array.from(line.y) }, times),
  );
  const middle = Array.from(times, (_, k) => mean(onGrid.map((values) => values[k])));
  const differences = onGrid.map((values) => values.map((value, k) => value - middle[k]));
  const heightOf = (lines: Float64Array[]): number => extent(lines).reduce((least, most) => most - least);
  const gap = heightOf(differences);
  if (gap <= 0 || gap >= HARD_TO_TELL_APART * heightOf(onGrid)) return [];
  return [
    {
      title: `${title}, less the mean of the medians`,
      x,
      y: { label: `difference in ${y.label}` },
      layers: medians.map((line, g) => ({ ...line, x: times, y: differences[g] })),
    },
  ];
}

function panel(channel: Channel, cases: readonly number[], series: number): Layer[] {
  return [
    { mark: "faint", series, ...bundleOf(channel, cases, EXAMPLES) },
    { mark: "line", series, solid: true, ...typicalOf(channel, cases).median },
  ];
}

function columnChart(column: Column, outcome: Column): Chart {
  const cases = sampleOf([...column.values.keys()], MOST_DOTS);
  const across = placed(column, cases, "x");
  const up = placed(outcome, cases, "y");
  return {
    title: nameOf(column.name),
    x: across.axis,
    y: up.axis,
    layers: [{ mark: "dots", series: 0, x: across.positions, y: up.positions }],
  };
}

/** Where the cases lie along a column's axis. Rare categories share one place. */
export function placed(
  column: Column,
  cases: number[],
  side: "x" | "y",
): { axis: Axis; positions: number[] } {
  const label = nameOf(column.name);
  if (column.kind === "number")
    return { axis: { label, dates: column.dated }, positions: cases.map((i) => column.values[i]) };
  const textOf = (i: number): string => column.values[i] ?? "(missing)";
  const bySize = [...groupBy(cases, textOf)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([text]) => text);
  const named = bySize.slice(0, MOST_CATEGORIES).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const categories = named.length < bySize.length ? [...named, "(others)"] : named;
  const placeOf = (text: string): number => (named.includes(text) ? named.indexOf(text) : named.length);
  return {
    axis: { label, categories },
    positions: cases.map((i, k) => jittered(placeOf(textOf(i)), k, side)),
  };
}
