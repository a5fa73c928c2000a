import { type Encoder, encodedWidth } from "../../../features/encoder.js";
import type { RbfEncoder } from "../../../features/rbf.js";
import type { Graph, Tensor } from "../graph.js";
import type { Inputs } from "../inputs.js";
import { distancesTo } from "../math.js";
import { refuseForecast } from "../refusal.js";
import { binnedMeans } from "./binned-means.js";
import { columns, ordinal } from "./columns.js";
import { inactivity } from "./inactivity.js";
import { curves, samples } from "./networks.js";
import { sliding } from "./sliding.js";
import { spectrum } from "./spectrum.js";
import { steps } from "./steps.js";
import { summaries } from "./summaries.js";
import { age, trends } from "./trends.js";

/** Gives an encoder's float32 matrix. */
type Writer<E> = (graph: Graph, inputs: Inputs, encoder: E) => Tensor;

/** A kind of encoder that is missing here does not compile. */
const WRITERS: { [Kind in Encoder["kind"]]: Writer<Encoder & { kind: Kind }> } = {
  age,
  binnedMeans,
  columns,
  curves,
  inactivity,
  lags: refuseForecast,
  ordinal,
  rbf,
  samples,
  sliding,
  spectrum,
  steps,
  summaries,
  trends,
};

/** The encoders' matrices, side by side. */
export function encode(graph: Graph, inputs: Inputs, encoders: readonly Encoder[]): Tensor {
  const parts = encoders
    .filter((encoder) => encodedWidth([encoder]) > 0)
    .map((encoder) => (WRITERS[encoder.kind] as Writer<Encoder>)(graph, inputs, encoder));
  return parts.length > 0 ? graph.join(parts) : graph.cast(graph.slice(inputs.filled(0), 0, 0), "float");
}

function rbf(
  graph: Graph,
  inputs: Inputs,
  { centres, squared, decay, inputs: encoders }: RbfEncoder,
): Tensor {
  const rows = graph.cast(encode(graph, inputs, encoders), "double");
  const exponents = graph.mul(distancesTo(graph, centres, squared, rows), -decay);
  return graph.cast(graph.sub(graph.apply("Exp", [exponents]), 1), "float");
}
