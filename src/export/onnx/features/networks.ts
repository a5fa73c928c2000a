// How process and feed-forward networks see curves. Both are linear in the readings of one grid, and so take no gaps.

import { sameTimes } from "../../../data/channels.js";
import type { CurvesEncoder } from "../../../features/basis/encoder.js";
import { projectorFor } from "../../../features/basis/projection.js";
import type { SamplesEncoder } from "../../../features/samples.js";
import { locate } from "../../../math/interpolation.js";
import type { Graph, Tensor } from "../graph.js";
import type { Inputs } from "../inputs.js";
import { standardise } from "../math.js";

export function curves(graph: Graph, inputs: Inputs, { channels }: CurvesEncoder): Tensor {
  const parts = channels.map(({ basis, level, means, scale }, c) => {
    const grid = inputs.grids[c];
    const matrix = graph.constant(projectorFor(basis).matrixFor(grid), [grid.length, basis.size]);
    const levelled = graph.sub(inputs.readings(c, c + 1), level);
    return standardise(graph, graph.apply("MatMul", [levelled, matrix]), means, scale);
  });
  return graph.join(parts);
}

export function samples(graph: Graph, inputs: Inputs, { channels }: SamplesEncoder): Tensor {
  const parts = channels.map(({ times, means, scale }, c) => {
    const [grid, readings] = [inputs.grids[c], inputs.readings(c, c + 1)];
    const values = sameTimes(grid, times) ? readings : interpolate(graph, readings, grid, times);
    return standardise(graph, values, means, scale);
  });
  return graph.join(parts);
}

function interpolate(graph: Graph, readings: Tensor, grid: Float64Array, at: Float64Array): Tensor {
  const places = Array.from(at, (time) => locate(grid, time));
  const [before, after] = (["left", "right"] as const).map((side) =>
    graph.columns(
      readings,
      places.map((place) => place[side]),
    ),
  );
  const fractions = Float64Array.from(places, ({ fraction }) => fraction);
  return graph.add(before, graph.mul(graph.sub(after, before), fractions));
}
