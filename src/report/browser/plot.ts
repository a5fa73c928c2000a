import uPlot from "uplot";
import { type Layer, type Plot, valuesAlong } from "../chart.js";
import { lookOf, MARKS } from "../palette.js";
import { axisOf } from "./axes.js";
import { dateWriter } from "./dates.js";
import { tickText } from "./ticks.js";

/** How near the pointer must come to a point, in CSS pixels, for its values to show. */
const REACH = 30;
/** More dots than this are drawn smaller. */
const CROWD = 500;
/** Half the width, in CSS pixels, of a band or a level line that lies at a single x. */
const HALF_WIDTH = { band: 3, line: 40 };

type Pixel = [left: number, top: number];

export function sizeOf(holder: HTMLElement): { width: number; height: number } {
  return { width: holder.clientWidth, height: holder.clientHeight };
}

/** Draws a plot that fills `holder` and follows its size. */
export function draw(holder: HTMLElement, plot: Plot<number[]>): uPlot {
  const { layers } = plot;
  const [x, y] = [axisOf(plot, "x"), axisOf(plot, "y")];
  const writers = { x: writerOf(plot, "x"), y: writerOf(plot, "y") };
  const readout = Object.assign(document.createElement("output"), { className: "readout" });
  const options: uPlot.Options = {
    ...sizeOf(holder),
    mode: 2,
    padding: [10, Math.max(10, x.overhang), 0, 0],
    legend: { show: false },
    cursor: { drag: { x: false, y: false }, points: { show: false }, dataIdx: () => null },
    scales: { x: x.scale, y: y.scale },
    axes: [x.options, y.options],
    series: [{}, ...layers.map(seriesOf)],
    hooks: {
      drawClear: [whiten],
      draw: [x.annotate, y.annotate],
      setCursor: [(chart) => readout.replaceChildren(nearest(chart, layers, writers))],
      destroy: [() => observer.disconnect()],
    },
  };
  // uPlot's types know only the layout in which all series share their x.
  const data = [null, ...layers.map(({ x, y }) => [x, y])] as unknown as uPlot.AlignedData;
  const chart = new uPlot(options, data, holder);
  chart.over.append(readout);
  const observer = new ResizeObserver(() => chart.setSize(sizeOf(holder)));
  observer.observe(holder);
  return chart;
}

/** Printed from Firefox, the edges of lines on a transparent canvas come out dark. */
function whiten({ ctx }: uPlot): void {
  ctx.save();
  ctx.fillStyle = "#fff";
  ctx.fillRect(0, 0, ctx.canvas.width, ctx.canvas.height);
  ctx.restore();
}

function seriesOf(layer: Layer<number[]>): uPlot.Series {
  const { colour, dashes } = lookOf(layer.series);
  const { width, opacity } = MARKS[layer.mark];
  const dashed = layer.mark === "line" && !layer.solid;
  return {
    facets: [{ scale: "x" }, { scale: "y" }],
    width,
    alpha: opacity,
    stroke: colour,
    fill: colour,
    dash: dashed ? dashes.map((length) => length * uPlot.pxRatio) : [],
    paths: (chart) => pathsOf(chart, layer),
  };
}

function pathsOf(chart: uPlot, { mark, series, x, y, low = [] }: Layer<number[]>): uPlot.Series.Paths {
  const pixelAt = (k: number, values = y): Pixel => [
    chart.valToPos(x[k], "x", true),
    chart.valToPos(values[k], "y", true),
  ];
  const runs = runsOf(x.map((across, k) => across + y[k] + (low[k] ?? 0)));
  if (mark === "band") {
    const fill = new Path2D();
    for (const run of runs) {
      const [upper, lower] = [y, low].map((values) =>
        widened(
          run.map((k) => pixelAt(k, values)),
          HALF_WIDTH.band,
        ),
      );
      fill.addPath(lineThrough([...upper, ...lower.reverse()]));
    }
    return { fill };
  }
  const marker = new Path2D(lookOf(series).marker);
  const scale = uPlot.pxRatio * (mark === "point" ? 2 : x.length > CROWD ? 0.7 : 1);
  const [stroke, fill] = [new Path2D(), new Path2D()];
  for (const run of runs) {
    const points = run.map((k) => pixelAt(k));
    // A line needs two points, so one alone gets a marker.
    if (MARKS[mark].width > 0 && run.length > 1)
      stroke.addPath(lineThrough(widened(points, HALF_WIDTH.line)));
    else for (const [e, f] of points) fill.addPath(marker, { a: scale, d: scale, e, f });
  }
  return { stroke, fill };
}

/** The places of each unbroken stretch of finite values. */
function runsOf(values: readonly number[]): number[][] {
  const runs: number[][] = [[]];
  for (const [k, value] of values.entries()) {
    if (Number.isFinite(value)) runs[runs.length - 1].push(k);
    else runs.push([]);
  }
  return runs.filter(({ length }) => length > 0);
}

/** The line itself or, if it has no length, a level one of twice `reach`. */
function widened(line: Pixel[], reach: number): Pixel[] {
  const [[left, top]] = line;
  if (line.some((point) => point[0] !== left || point[1] !== top)) return line;
  return [-reach, reach].map((offset) => [left + offset * uPlot.pxRatio, top]);
}

function lineThrough(points: readonly Pixel[]): Path2D {
  const path = new Path2D();
  for (const point of points) path.lineTo(...point);
  return path;
}

type Writer = (value: number) => string;

/** Writes a value as its axis means it: as a name, a date or a number. */
function writerOf(plot: Plot<number[]>, side: "x" | "y"): Writer {
  const { categories, dates } = plot[side];
  if (categories) return (value) => categories[Math.round(value)];
  if (!dates) return tickText;
  const values = valuesAlong(plot.layers.filter(isReadable), side).flatMap((own) => Array.from(own));
  return dateWriter(values.filter(Number.isFinite));
}

/** Backgrounds have no values to read. */
function isReadable({ mark, label }: Layer<number[]>): boolean {
  return mark !== "faint" && mark !== "band" && (mark !== "guide" || label !== undefined);
}

/** The values of the point nearest the pointer. */
function nearest(chart: uPlot, layers: Layer<number[]>[], writers: Record<"x" | "y", Writer>): string {
  const { left = -1, top = -1 } = chart.cursor;
  let found = "";
  let least = REACH;
  for (const { label, x, y } of left < 0 ? [] : layers.filter(isReadable)) {
    for (let k = 0; k < x.length; k++) {
      const distance = Math.hypot(chart.valToPos(x[k], "x") - left, chart.valToPos(y[k], "y") - top);
      if (Number.isNaN(y[k]) || !(distance < least)) continue;
      least = distance;
      found = `${label === undefined ? "" : `${label}: `}${writers.x(x[k])}, ${writers.y(y[k])}`;
    }
  }
  return found;
}
