import type { AgeEncoder } from "../../../features/age.js";
import { ROUNDING, type Trend, type TrendsEncoder } from "../../../features/trends.js";
import type { Curves } from "../curves.js";
import type { Graph, Tensor } from "../graph.js";
import type { Inputs } from "../inputs.js";
import { standardFigures } from "./figures.js";

export function trends(graph: Graph, inputs: Inputs, { statistics, channels }: TrendsEncoder): Tensor {
  return standardFigures(graph, inputs, channels, (curves) => {
    const all = trendsOf(graph, curves);
    return graph.join(statistics.map((statistic) => all[statistic]));
  });
}

function trendsOf(graph: Graph, curves: Curves): Record<Trend, Tensor> {
  const { add, sub, mul, div } = graph;
  const { times, values, mask, count } = curves;
  const [first, last] = curves.ends(values);
  const [t, y] = [times, values].map((own) => mul(sub(own, graph.columns(own, [0])), mask));
  const centredProducts = (a: Tensor, b: Tensor): Tensor =>
    sub(graph.total(mul(a, b)), div(mul(graph.total(a), graph.total(b)), count));
  const slope = div(centredProducts(t, y), centredProducts(t, t));
  const unexplained = sub(centredProducts(y, y), mul(slope, centredProducts(t, y)));
  const isReal = graph.less(mul(graph.total(mul(y, y)), ROUNDING), unexplained);
  const spread = graph.where(isReal, graph.apply("Sqrt", [div(unexplained, count)]), 0);
  return { level: add(first, div(graph.total(y), count)), slope, spread, first, last };
}

/** An age that is NaN is estimated from the trends, as for a recording without times. */
export function age(
  graph: Graph,
  inputs: Inputs,
  { least, most, mean, scale, estimate }: AgeEncoder,
): Tensor {
  const features = graph.cast(trends(graph, inputs, estimate.inputs), "double");
  const sums = graph.total(graph.mul(features, Float64Array.from(estimate.weights)));
  const ages = graph.orElse(inputs.age(), graph.add(mean, graph.div(sums, scale)));
  return graph.cast(graph.mul(graph.sub(graph.apply("Clip", [ages, least, most]), mean), scale), "float");
}
