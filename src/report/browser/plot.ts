import uPlot from "uplot";
import { amount } from "../../common/format.js";
import type { Layer, Plot } from "../chart.js";
import { lookOf, MARKS } from "../palette.js";
import { axisOptions, scaleOptions } from "./axes.js";
import { dateTexts } from "./dates.js";

/** How near the pointer must come to a point, in CSS pixels, for its values to show. */
const REACH = 30;
/** More dots than this are drawn smaller. */
const CROWD = 500;

/** Draws a plot that fills `holder` and follows its size. */
export function draw(holder: HTMLElement, plot: Plot<number[]>): uPlot {
  const { layers } = plot;
  const size = (): { width: number; height: number } => ({
    width: holder.clientWidth,
    height: holder.clientHeight,
  });
  const readout = Object.assign(document.createElement("output"), { className: "readout" });
  const options: uPlot.Options = {
    ...size(),
    mode: 2,
    padding: [10, 22, 0, 0],
    legend: { show: false },
    cursor: { drag: { x: false, y: false }, points: { show: false }, dataIdx: () => null },
    scales: { x: scaleOptions(plot, "x"), y: scaleOptions(plot, "y") },
    axes: [axisOptions(plot.x, "x", holder), axisOptions(plot.y, "y", holder)],
    series: [{}, ...layers.map(seriesOf)],
    hooks: {
      setCursor: [(chart) => readout.replaceChildren(nearest(chart, plot))],
      destroy: [() => observer.disconnect()],
    },
  };
  // uPlot's types know only the layout in which all series share their x.
  const data = [null, ...layers.map(({ x, y }) => [x, y])] as unknown as uPlot.AlignedData;
  const chart = new uPlot(options, data, holder);
  chart.over.append(readout);
  const observer = new ResizeObserver(() => chart.setSize(size()));
  observer.observe(holder);
  return chart;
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
  const pixels = (values: number[]): [number, number][] =>
    values.map(
      (
        value,
        k, // A log scale would put a break at its floor.
      ) =>
        Number.isNaN(value)
          ? [NaN, NaN]
          : [chart.valToPos(x[k], "x", true), chart.valToPos(value, "y", true)],
    );
  const points = pixels(y);
  if (mark === "band") return { fill: bandBetween(points, pixels(low)) };
  if (MARKS[mark].width > 0) return { stroke: lineThrough(points) };
  const marker = new Path2D(lookOf(series).marker);
  const fill = new Path2D();
  const scale = uPlot.pxRatio * (mark === "point" ? 2 : x.length > CROWD ? 0.7 : 1);
  for (const [e, f] of points.filter(isDrawable)) fill.addPath(marker, { a: scale, d: scale, e, f });
  return { fill };
}

function isDrawable([left, top]: [number, number]): boolean {
  return Number.isFinite(left + top);
}

function lineThrough(points: [number, number][]): Path2D {
  const path = new Path2D();
  points.forEach((point, k) => {
    if (k > 0 && isDrawable(points[k - 1])) path.lineTo(...point);
    else path.moveTo(...point);
  });
  return path;
}

/** A piece for each step along the edges, so that a break in them is a break in the band. */
function bandBetween(upper: [number, number][], lower: [number, number][]): Path2D {
  const path = new Path2D();
  for (let k = 1; k < upper.length; k++) {
    const corners = [upper[k - 1], upper[k], lower[k], lower[k - 1]];
    if (corners.every(isDrawable)) path.addPath(lineThrough(corners));
  }
  return path;
}

/** The values of the point nearest the pointer. */
function nearest(chart: uPlot, plot: Plot<number[]>): string {
  const { left = -1, top = -1 } = chart.cursor;
  let found = "";
  let least = REACH;
  for (const { mark, label, x, y } of left < 0 ? [] : plot.layers) {
    if (mark === "faint" || mark === "guide" || mark === "band") continue;
    for (let k = 0; k < x.length; k++) {
      const distance = Math.hypot(chart.valToPos(x[k], "x") - left, chart.valToPos(y[k], "y") - top);
      if (!(distance < least)) continue;
      least = distance;
      const across =
        plot.x.categories?.[Math.round(x[k])] ?? (plot.x.dates ? dateTexts([x[k]])[0] : amount(x[k]));
      const up = plot.y.categories?.[Math.round(y[k])] ?? amount(y[k]);
      found = `${label === undefined ? "" : `${label}: `}${across}, ${up}`;
    }
  }
  return found;
}
