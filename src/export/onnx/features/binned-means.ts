import {
  type BinnedChannel,
  type BinnedMeansEncoder,
  HALF_BIN,
  smoothingPasses,
} from "../../../features/binned-means.js";
import { range } from "../../../math/matrix.js";
import type { Curves } from "../curves.js";
import type { Graph, Tensor } from "../graph.js";
import type { Inputs } from "../inputs.js";
import { differences, moments, places, varies } from "../math.js";
import { standardFigures } from "./figures.js";

export function binnedMeans(graph: Graph, inputs: Inputs, encoder: BinnedMeansEncoder): Tensor {
  const { derivative, scatter, stretch, smoothing = 0 } = encoder;
  const describe = (curves: Curves, { start, end, means }: BinnedChannel): Tensor => {
    const size = means.length + derivative;
    const [from, to] = stretch
      ? curves.ends(curves.times)
      : [start, end].map((time) => curves.repeated(time));
    let bins = binMeans(graph, curves, from, to, size);
    for (let pass = 0; pass < smoothingPasses(smoothing * size); pass++) bins = smoothed(graph, bins, size);
    if (scatter) {
      const own = moments(graph, bins, 1, size);
      bins = graph.where(varies(graph, own), graph.div(graph.sub(bins, own.mean), own.deviation), 0);
    }
    for (let d = 0; d < derivative; d++) bins = differences(graph, bins, size - d);
    return bins;
  };
  const codes = encoder.channels.map((code) => ({ ...code, scales: code.means.map(() => code.scale) }));
  return standardFigures(graph, inputs, codes, describe, ({ start, end, means }) => [
    start,
    end,
    means.length,
  ]);
}

function binMeans(graph: Graph, curves: Curves, start: Tensor, end: Tensor, size: number): Tensor {
  const { add, sub, mul } = graph;
  const width = graph.div(sub(end, start), Math.max(1, size - 1));
  const half = size === 1 ? Infinity : mul(width, HALF_BIN);
  const centres = add(start, mul(places(graph, size), width));
  const edges = curves.readingsBefore(graph.join([sub(start, half), add(centres, half)]));
  const [from, to] = [0, 1].map((side) => graph.slice(edges, side, size + side));
  return graph.where(graph.less(1, sub(to, from)), curves.meansBetween(from, to), curves.lineAt(centres));
}

/** One pass of the filter ¼, ½, ¼. */
function smoothed(graph: Graph, bins: Tensor, size: number): Tensor {
  const neighbours = [-1, 1].map((side) =>
    range(0, size).map((k) => Math.min(Math.max(k + side, 0), size - 1)),
  );
  const changes = neighbours.map((at) => graph.sub(graph.columns(bins, at), bins));
  return graph.add(bins, graph.div(graph.sum(changes), 4));
}
