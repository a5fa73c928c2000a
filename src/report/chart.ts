import { amount } from "../common/format.js";
import { nameOf } from "./format.js";
import { embedded, type Html, html } from "./html.js";
import { lookOf, MARKS, type Mark } from "./palette.js";
import { extent } from "./statistics.js";

const LETTERS_PER_LINE = 14;
const MOST_NAME_LINES = 4;

export interface Axis {
  label: string;
  log?: boolean;
  /** The values are seconds since 1970. */
  dates?: boolean;
  /** The seconds to add to a date, to show it on the file's own clock. */
  offsetAt?(time: number): number;
  /** The values are shown divided by this, as seconds are to give hours. For an x axis. */
  unit?: number;
  /** Only whole numbers get a tick. */
  whole?: boolean;
  /** The names of the positions 0, 1, 2… */
  categories?: string[];
  /** Values that the axis must reach besides the data's, such as 0, or the ends of a neighbour's axis. */
  include?: number[];
}

export interface Layer<Numbers = ArrayLike<number>> {
  mark: Mark;
  x: Numbers;
  /** NaN breaks a line. */
  y: Numbers;
  /** A band's lower edge. */
  low?: Numbers;
  /** Picks the colour, dashes and marker. Without it the layer is grey. */
  series?: number;
  /** Keeps a line solid, where it needs no telling apart. */
  solid?: boolean;
  /** Layers with a label are in the legend. */
  label?: string;
}

/** What the page's script draws. */
export interface Plot<Numbers = ArrayLike<number>> {
  x: Axis;
  y: Axis;
  layers: Layer<Numbers>[];
}

export interface Chart extends Plot {
  title: string;
  note?: string;
}

/** Charts side by side where there is room. `small` ones go two abreast even on a phone. */
export function charts(list: readonly Chart[], size: "usual" | "small" = "usual"): Html {
  return html`${list.length > 0 && html`<div class="charts ${size}">${list.map(figure)}</div>`}`;
}

/** The charts with one range on an axis, so that they can be compared by eye. */
export function onOneScale(list: readonly Chart[], side: "x" | "y" = "y"): Chart[] {
  const include = extent(list.flatMap(({ layers }) => valuesAlong(layers, side)));
  return list.map((chart) => ({ ...chart, [side]: { ...chart[side], include } }));
}

export function valuesAlong(layers: readonly Layer[], side: "x" | "y"): ArrayLike<number>[] {
  return layers.flatMap(({ x, y, low = [] }) => (side === "x" ? [x] : [y, low]));
}

/** A linear axis, or a logarithmic one where the values are positive and span orders of magnitude. */
export function axisFor(label: string, values: readonly ArrayLike<number>[]): Axis {
  const [least, most] = extent(values);
  return least > 0 && most > 20 * least ? { label: `${label} (log scale)`, log: true } : { label };
}

/** Moves a point a little off its category's line, so that points do not hide one another. */
export function jittered(position: number, index: number, side: "x" | "y"): number {
  // Multiples of these two numbers fill a square evenly.
  const step = side === "x" ? 0.7548776662 : 0.569840291;
  return position + 0.5 * (((index * step) % 1) - 0.5);
}

function figure({ title, note, x, y, layers }: Chart): Html {
  const plot: Plot<number[]> = {
    x: {
      ...x,
      include: x.include?.map((value) => value / (x.unit ?? 1)),
      categories: x.categories?.map(nameOf),
    },
    y: { ...y, categories: y.categories?.map(nameOf) },
    layers: layers.map((layer) => ({
      ...layer,
      x: x.dates
        ? Array.from(layer.x, (time) => time + (x.offsetAt?.(time) ?? 0))
        : rounded(Array.from(layer.x, (value) => value / (x.unit ?? 1))),
      y: rounded(layer.y),
      low: layer.low && rounded(layer.low),
    })),
  };
  const keys = layers.filter(({ label }) => label !== undefined).map(key);
  return html`<figure>
<figcaption><b>${title}</b>${note !== undefined && html`<small>${note}</small>`}</figcaption>
<div class="plot" style="--rows:${rowsFor(plot)}" role="img" aria-label="${title}: ${y.label} against ${x.label}${reach(layers, y)}">${embedded(plot)}</div>
${keys.length > 0 && html`<ul class="legend">${keys}</ul>`}</figure>`;
}

/** The lines of text, stacked up, that the names of categories may need on a phone. */
function rowsFor({ x, y }: Plot): number {
  const [across, up] = [x, y].map(({ categories = [] }) =>
    Math.max(0, ...categories.map(({ length }) => length)),
  );
  const beside = (y.categories?.length ?? 0) * Math.min(MOST_NAME_LINES, Math.ceil(up / LETTERS_PER_LINE));
  return beside + Math.min(across, LETTERS_PER_LINE) / 2 + (across > LETTERS_PER_LINE ? 4 : 0);
}

function reach(layers: readonly Layer[], axis: Axis): string {
  const [least, most] = extent(layers.map(({ y }) => y));
  return axis.categories || axis.dates ? "" : `, from ${amount(least)} to ${amount(most)}`;
}

function key({ mark, series, solid, label }: Layer): Html {
  const { colour, dashes, marker } = lookOf(series);
  const { width, opacity } = MARKS[mark];
  const pattern = mark === "line" && !solid ? dashes.join(" ") : "";
  const shape =
    width > 0
      ? html`<path d="M-14 0h28" stroke="${colour}" stroke-width="${width}" stroke-dasharray="${pattern}"/>`
      : html`<path d="${mark === "band" ? "M-14-5h28v10h-28z" : marker}" fill="${colour}"/>`;
  return html`<li><svg viewBox="-14 -6 28 12" opacity="${Math.min(1, 1.5 * opacity)}" aria-hidden="true">${shape}</svg>${label}</li>`;
}

/** Keeps five digits of the values' range, however far from 0 it lies, and whole numbers as they are. */
function rounded(values: ArrayLike<number>): number[] {
  const [least, most] = extent([values]);
  const offset = Math.ceil(Math.log10(Math.max(-least, most) / (most - least)));
  const digits = Math.min(17, 5 + Math.max(0, offset || 0));
  return Array.from(values, (value) =>
    Number.isSafeInteger(value) ? value : Number(value.toPrecision(digits)),
  );
}
