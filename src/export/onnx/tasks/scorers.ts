import type { CentroidScorer } from "../../../tasks/novelty/scorers/centroids.js";
import type { CovarianceScorer } from "../../../tasks/novelty/scorers/covariance.js";
import { ROUNDING } from "../../../tasks/novelty/scorers/kind.js";
import { LARGEST_RESIDUAL, type RelationsScorer } from "../../../tasks/novelty/scorers/relations.js";
import type { Scorer } from "../../../tasks/novelty/scorers/scorer.js";
import type { StuckScorer } from "../../../tasks/novelty/scorers/stuck.js";
import type { Graph, Tensor } from "../graph.js";
import { distancesTo, widened } from "../math.js";

/** Conjugate gradients solve for n gaps in n iterations, but for rounding. They are given this many times as many. */
const ITERATIONS_PER_GAP = 3;

/** A column of scores, and each feature's part in them, which enters the graph only if it is asked for. */
interface Scores {
  score: Tensor;
  blame(): Tensor;
}

/** Rows and scores are float64. */
type Writer<S> = (graph: Graph, rows: Tensor, scorer: S) => Scores;

/** A kind of scorer that is missing here does not compile. */
const WRITERS: { [Kind in Scorer["kind"]]: Writer<Scorer & { kind: Kind }> } = {
  centroids,
  covariance,
  levels: relations,
  relations,
  stuck,
};

export const anomalyScores: Writer<Scorer> = (graph, rows, scorer) =>
  (WRITERS[scorer.kind] as Writer<Scorer>)(graph, rows, scorer);

function centroids(graph: Graph, rows: Tensor, scorer: CentroidScorer): Scores {
  const distances = distancesTo(graph, scorer.centroids, true, rows);
  const least = graph.reduce("Min", distances);
  return {
    score: graph.where(graph.less(least, ROUNDING ** 2), 0, graph.apply("Sqrt", [least])),
    blame() {
      const nearest = graph.apply("ArgMin", [graph.cast(distances, "float")], { axis: 1, keepdims: 0 });
      return graph.square(graph.sub(rows, graph.gather(widened(graph, scorer.centroids), nearest)));
    },
  };
}

/** The distance is the length of the symmetrically whitened row. */
function covariance(graph: Graph, rows: Tensor, scorer: CovarianceScorer): Scores {
  const { mean, components, variances, residualVariance } = scorer;
  let whitened = graph.sub(rows, graph.cast(graph.constant(mean), "double"));
  if (components.rows > 0) {
    const directions = widened(graph, components);
    const along = graph.apply("MatMul", [whitened, graph.apply("Transpose", [directions])]);
    const removed = variances.map((variance) => 1 - 1 / Math.sqrt(1 + variance / residualVariance));
    whitened = graph.sub(whitened, graph.apply("MatMul", [graph.mul(along, removed), directions]));
  }
  return {
    score: graph.apply("Sqrt", [graph.reduce("SumSquare", whitened)]),
    blame: () => graph.square(whitened),
  };
}

function relations(
  graph: Graph,
  features: Tensor,
  { kind, steps, precision, norm }: RelationsScorer,
): Scores {
  const { add, mul, div } = graph;
  const width = precision.columns;
  const matrix = widened(graph, precision);
  const all = graph.reshape(features, 0, steps, width);
  const isPresent = graph.reduce("Max", graph.cast(graph.isNumber(all), "double"), 2);
  let rows = withGapsFilled(graph, all, matrix, isPresent);
  if (kind === "levels")
    rows = div(graph.total(rows), graph.apply("Sqrt", [mul(graph.max(graph.total(isPresent), 1), steps)]));
  const products = graph.apply("MatMul", [rows, matrix]);
  const diagonal = Float64Array.from({ length: width }, (_, k) => precision.values[k * width + k]);
  const residuals = div(graph.reshape(graph.reduce("SumSquare", products), 0, width), diagonal);
  const squared = graph.max(graph.total(graph.apply("Flatten", [mul(rows, products)])), 0);
  const size = norm
    ? graph.apply("Pow", [graph.total(graph.apply("Pow", [residuals, norm])), 1 / norm])
    : graph.reduce("Max", residuals);
  const largest = mul(size, LARGEST_RESIDUAL * Math.sqrt(width));
  return {
    score: graph.apply("Sqrt", [div(add(squared, largest), kind === "levels" ? 1 : steps)]),
    blame: () => graph.apply("Pad", [residuals, Int32Array.of(0, 0, 0, (steps - 1) * width)]),
  };
}

/**
 * Cases × steps × sensors, with each gap replaced by its expectation given the rest of its row. ONNX has no solver,
 * so the gaps are found by conjugate gradients (Hestenes and Stiefel, 1952). Without gaps there is no iteration.
 */
function withGapsFilled(graph: Graph, rows: Tensor, precision: Tensor, isPresent: Tensor): Tensor {
  const { add, sub, mul, div, where, less } = graph;
  const gaps = where(graph.isNumber(rows), 0, isPresent);
  const atGaps = (values: Tensor): Tensor => mul(graph.apply("MatMul", [values, precision]), gaps);
  const dot = (a: Tensor, b: Tensor): Tensor => graph.total(mul(a, b), 2);
  const ratio = (a: Tensor, b: Tensor): Tensor => where(less(0, b), div(a, b), 0);
  const mostGaps = graph.apply("ReduceMax", [graph.total(gaps, 2)], { keepdims: 0 });
  const known = graph.orElse(rows, 0);
  const first = sub(0, atGaps(known));
  const [filled] = graph.repeat(
    mul(mostGaps, ITERATIONS_PER_GAP),
    [known, first, first],
    (x, residual, direction) => {
      const step = ratio(dot(residual, residual), dot(direction, atGaps(direction)));
      const next = sub(residual, mul(step, atGaps(direction)));
      return [
        add(x, mul(step, direction)),
        next,
        add(next, mul(ratio(dot(next, next), dot(residual, residual)), direction)),
      ];
    },
  );
  return filled;
}

function stuck(graph: Graph, rows: Tensor, { limits }: StuckScorer): Scores {
  const excess = graph.apply("Log", [graph.max(graph.div(rows, Float64Array.from(limits)), 1)]);
  return { score: graph.reduce("Max", excess), blame: () => excess };
}
