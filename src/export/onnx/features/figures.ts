// For encoders that describe each curve by a row of figures.

import { type Curves, curvesOf } from "../curves.js";
import type { Graph, Tensor } from "../graph.js";
import type { Inputs } from "../inputs.js";
import { standardise } from "../math.js";

interface Scaling {
  means: ArrayLike<number>;
  scales: ArrayLike<number>;
}

/** Each channel's figures, standardised. A curve without readings gets 0. `settings` are what `describe` depends on. */
export function standardFigures<Code extends Scaling>(
  graph: Graph,
  inputs: Inputs,
  codes: Code[],
  describe: (curves: Curves, code: Code) => Tensor,
  settings?: (code: Code) => unknown,
): Tensor {
  const figures = curvesOf(graph, inputs, (c) => settings?.(codes[c])).map((curves) => {
    const code = codes[curves.first];
    const own = graph.where(graph.less(0, curves.count), describe(curves, code), Number.NaN);
    return curves.perCase(own, code.means.length);
  });
  const [means, scales] = (["means", "scales"] as const).map((field) =>
    Float64Array.from(codes.flatMap((code) => Array.from(code[field]))),
  );
  return standardise(graph, graph.join(figures), means, scales);
}
