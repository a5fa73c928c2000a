import uPlot from "uplot";
import { type Axis, type Plot, valuesAlong } from "../chart.js";
import { extent } from "../statistics.js";
import { DAY, dateTexts, dateTicks } from "./dates.js";
import { FONT, INK, LINE_HEIGHT, widthOf, wrapped, write } from "./text.js";
import { evenTicks, logTicks, tickText } from "./ticks.js";

type Side = "x" | "y";

const RULE = { stroke: "#e8ebef", width: 1 };
/** Between the plot, its ticks' texts and the axis' label. */
const GAP = 6;
/** About what the other axis and the padding take from an axis' length. */
const MARGINS = { x: 90, y: 55 };
const LABEL_LINES = 3;
/** The most of a chart's width or height that the names of categories may take. */
const NAMES_FRACTION = 0.36;

export interface DrawnAxis {
  scale: uPlot.Scale;
  options: uPlot.Axis;
  /** How far the text of a tick can reach past the end of a horizontal axis. */
  overhang: number;
  /** Writes the label and the categories' names, which uPlot could not wrap. */
  annotate(chart: uPlot): void;
}

export function axisOf(plot: Plot<number[]>, side: Side): DrawnAxis {
  const axis = plot[side];
  const { log, categories } = axis;
  const range = rangeOf(plot, side);
  const textsOf = (ticks: number[]): string[] =>
    axis.dates ? dateTexts(ticks).map((text) => text.replace(" ", "\n")) : ticks.map(tickText);
  const widest = categories ? 0 : widthOf(textsOf(ticksOf(axis, range, 8)));
  const spacing = side === "x" ? Math.max(log ? 32 : 45, widest + 16) : 24;
  const labelOf = (chart: uPlot): string[] =>
    wrapped(axis.label, (side === "x" ? chart.width : chart.height) - 2 * GAP, LABEL_LINES);
  return {
    scale: { time: false, range, distr: log ? 3 : 1, dir: categories && side === "y" ? -1 : 1 },
    overhang: widest / 2,
    options: {
      scale: side,
      font: FONT,
      stroke: INK,
      grid: RULE,
      ticks: { show: false },
      gap: GAP,
      space: 1,
      size(chart, ticks) {
        const { names, level } = namesOf(chart, axis, side);
        const texts = [...(ticks ?? []), ...names.map((lines) => lines.join("\n"))];
        // uPlot sets its lines one and a half letters apart.
        const height = 18 * Math.max(1, ...texts.map((text) => text.split("\n").length)) - GAP;
        return 2 * GAP + (level ? height : widthOf(texts)) + LINE_HEIGHT * labelOf(chart).length;
      },
      filter: (_chart, ticks) => ticks,
      splits(chart) {
        const ticks = ticksOf(axis, range, lengthOf(chart, side) / spacing);
        const apart = (lengthOf(chart, side) * (ticks[1] - ticks[0])) / (range[1] - range[0]);
        // A short axis may have been given a finer step than it has room for, so as to have two ticks.
        return side === "x" && !log && apart < widest + GAP && !categories
          ? [ticks[0], ticks[ticks.length - 1]]
          : ticks;
      },
      values: (_chart, ticks) => (categories ? ticks.map(() => "") : textsOf(ticks)),
    },
    annotate(chart) {
      writeLabel(chart, labelOf(chart), side);
      writeNames(chart, axis, side);
    },
  };
}

function rangeOf(plot: Plot<number[]>, side: Side): [number, number] {
  const { log, dates, whole, categories, include = [] } = plot[side];
  if (categories) return [-0.5, categories.length - 0.5];
  const [least, most] = extent([...valuesAlong(plot.layers, side), include]);
  if (least > most) return log ? [1, 10] : [0, 1];
  const margin = side === "y" || plot.layers.some(({ mark }) => mark === "dots") ? 0.04 : 0.015;
  // A range lost in rounding error has no ticks to show.
  const flat = most - least <= 1e-12 * Math.abs(most);
  if (log) {
    const factor = flat ? 2 : (most / least) ** margin;
    return [least / factor, most * factor];
  }
  const around = dates ? DAY : Math.max(Number(whole ?? 0), Math.abs(most) / 10) || 1;
  const room = flat ? around : margin * (most - least);
  return [least - room, most + room];
}

function ticksOf({ log, whole, dates, categories }: Axis, range: [number, number], count: number): number[] {
  if (categories) return [...categories.keys()];
  return dates ? dateTicks(...range, count) : (log ? logTicks : evenTicks)(...range, count, whole);
}

function lengthOf(chart: uPlot, side: Side): number {
  return (side === "x" ? chart.width : chart.height) - MARGINS[side];
}

/** The lines of each category's name. They lie `level` along the axis, unless they would be crowded. */
function namesOf(chart: uPlot, { categories = [] }: Axis, side: Side): { names: string[][]; level: boolean } {
  const slot = lengthOf(chart, side) / categories.length;
  const words = categories.flatMap((name) => name.split(/(?<=[\s_/-])/));
  if (side === "x" && widthOf(words) <= slot - GAP)
    return { names: categories.map((name) => wrapped(name, slot - GAP, 4)), level: true };
  const room = NAMES_FRACTION * (side === "x" ? chart.height : chart.width);
  return { names: categories.map((name) => wrapped(name, room, slot / LINE_HEIGHT)), level: false };
}

function boxOf({ bbox }: uPlot): Record<"left" | "top" | "width" | "height", number> {
  const [left, top, width, height] = [bbox.left, bbox.top, bbox.width, bbox.height].map(
    (pixels) => pixels / uPlot.pxRatio,
  );
  return { left, top, width, height };
}

/** At the middle of the axis, or as near to it as the chart's edge allows. */
function writeLabel(chart: uPlot, lines: string[], side: Side): void {
  const { left, top, width, height } = boxOf(chart);
  const [reach, inset] = [widthOf(lines) / 2, (LINE_HEIGHT * lines.length) / 2];
  const place =
    side === "x"
      ? { x: Math.min(left + width / 2, chart.width - reach), y: chart.height - inset }
      : { x: inset, y: Math.max(top + height / 2, reach) };
  write(chart, lines, { ...place, align: "center", upright: side === "y" });
}

function writeNames(chart: uPlot, axis: Axis, side: Side): void {
  const { left, top, height } = boxOf(chart);
  const { names, level } = namesOf(chart, axis, side);
  for (const [k, lines] of names.entries()) {
    const along = chart.valToPos(k, side);
    const below = top + height + GAP + (level ? (LINE_HEIGHT * lines.length) / 2 : 0);
    const place = side === "x" ? { x: left + along, y: below } : { x: left - GAP, y: top + along };
    write(chart, lines, { ...place, align: level ? "center" : "right", upright: side === "x" && !level });
  }
}
