import type uPlot from "uplot";
import { type Axis, type Plot, valuesAlong } from "../chart.js";
import { extent } from "../statistics.js";
import { dateTexts, dateTicks } from "./dates.js";

type Side = "x" | "y";

const FONT = "12px system-ui, sans-serif";
const INK = "#4a5563";
const RULE = { stroke: "#e8ebef", width: 1 };

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
ruler.font = FONT;

export function scaleOptions(plot: Plot<number[]>, side: Side): uPlot.Scale {
  const { log, categories, include = [] } = plot[side];
  const values = valuesAlong(plot.layers, side);
  if (categories) return { time: false, range: [-0.5, categories.length - 0.5], dir: side === "y" ? -1 : 1 };
  const [least, most] = extent([...values, include]);
  if (least > most) return { time: false, range: [0, 1] };
  const margin = side === "y" || plot.layers.some(({ mark }) => mark === "dots") ? 0.04 : 0;
  if (log) {
    const factor = most > least ? (most / least) ** margin : 2;
    return { time: false, distr: 3, range: [least / factor, most * factor] };
  }
  // A range lost in rounding error has no ticks to show.
  const flat = most - least <= 1e-12 * Math.abs(most);
  const room = flat ? Math.abs(most) / 10 || 1 : margin * (most - least);
  return { time: false, range: [least - room, most + room] };
}

export function axisOptions(axis: Axis, side: Side, holder: HTMLElement): uPlot.Axis {
  const { label, log, whole, dates, categories } = axis;
  const length = (): number => (side === "x" ? holder.clientWidth : holder.clientHeight);
  const slot = (): number => (length() - 110) / (categories?.length ?? 1);
  // Many names side by side would be cut to nothing, so they stand upright.
  const upright = (): boolean =>
    side === "x" && slot() < 60 && (categories ?? []).some((name) => widthOf(name) > slot());
  const roomPerName = (): number => (side === "y" ? holder.clientWidth / 4 : upright() ? 70 : slot());
  return {
    scale: side,
    label: () => fitted(label, length() - 50),
    font: FONT,
    labelFont: FONT,
    labelSize: 20,
    stroke: INK,
    grid: RULE,
    ticks: { show: false },
    gap: 6,
    rotate: () => (upright() ? 90 : 0),
    size: (_chart, texts) =>
      side === "x" && !upright()
        ? texts?.some((text) => text.includes("\n"))
          ? 40
          : 22
        : 12 + Math.max(0, ...(texts ?? []).map(widthOf)),
    filter: (_chart, ticks) => ticks,
    splits: (_chart, _index, least, most) =>
      categories?.map((_, k) => k) ??
      (dates ? dateTicks(least, most, (length() - 50) / 100) : undefined) ??
      (log && most > 10 * least
        ? powersOfTen(least, most, length() / (side === "x" ? 70 : 40))
        : evenTicks(least, most, (length() - 50) / (side === "x" ? 55 : 24), whole)),
    values: (_chart, ticks) =>
      categories?.map((name) => fitted(name, roomPerName())) ??
      (dates ? dateTexts(ticks).map((text) => text.replace(" ", "\n")) : ticks.map(tickText)),
  };
}

/** Round values from `least` to `most`, at most about `count` of them. */
function evenTicks(least: number, most: number, count: number, whole = false): number[] {
  const smallest = Math.max((most - least) / Math.max(2.5, count), Number(whole));
  const power = 10 ** Math.floor(Math.log10(smallest));
  const step = power * ([1, 2, 5].find((n) => n * power >= smallest) ?? 10);
  const first = Math.ceil(least / step);
  return Array.from({ length: Math.floor(most / step) - first + 1 }, (_, k) => (first + k) * step);
}

function powersOfTen(least: number, most: number, count: number): number[] {
  return evenTicks(Math.log10(least), Math.log10(most), count, true).map((power) => 10 ** power);
}

function tickText(tick: number): string {
  const value = Number(tick.toPrecision(14));
  const size = Math.abs(value);
  const plain = value.toLocaleString("en", { maximumFractionDigits: 20, useGrouping: size >= 1e4 });
  const scientific = value.toExponential().replace("+", "");
  return plain.length > scientific.length + 4 || (size > 0 && size < 1e-4) ? scientific : plain;
}

function widthOf(text: string): number {
  return ruler.measureText(text).width;
}

/** Cuts from the middle, since long names often differ only at their ends. */
function fitted(text: string, room: number): string {
  let shown = text;
  for (let half = text.length >> 1; half > 0 && widthOf(shown) > room; half--) {
    shown = `${text.slice(0, half)}…${text.slice(-half)}`;
  }
  return shown;
}
