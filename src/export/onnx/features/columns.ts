import { type ColumnsEncoder, columnWidth } from "../../../features/columns.js";
import type { Cycle } from "../../../features/dates.js";
import type { OrdinalEncoder } from "../../../features/ordinal.js";
import { range } from "../../../math/matrix.js";
import type { Graph, Tensor } from "../graph.js";
import type { Inputs } from "../inputs.js";
import { standardise } from "../math.js";

/** Encodes all numbers at once and each category alone, then puts the results in the columns' order. */
export function columns(
  graph: Graph,
  inputs: Inputs,
  { columns: codes, weight, keepsGaps }: ColumnsEncoder,
): Tensor {
  const numbers = codes.filter((code) => "mean" in code);
  const categories = codes.filter((code) => "categories" in code);
  const parts = categories.flatMap(({ categories: known }, k) =>
    known.length > 0 ? [oneHot(graph, inputs.category(k), known)] : [],
  );
  if (numbers.length > 0) {
    const values = inputs.numbers();
    const means = Float64Array.from(numbers, ({ mean }) => mean);
    const scales = Float64Array.from(numbers, ({ scale }) => scale);
    const missing = graph.apply("Not", [graph.isNumber(values)]);
    const scaled = standardise(graph, values, means, scales);
    parts.unshift(
      keepsGaps ? graph.where(missing, graph.scalar(Number.NaN), scaled) : scaled,
      graph.cast(missing, "float"),
    );
  }
  let nextNumber = 0;
  let nextCategory = 2 * numbers.length;
  let nextCycle = categories.reduce((sum, code) => sum + columnWidth(code), nextCategory);
  const places = codes.flatMap((code) => {
    if ("categories" in code) {
      nextCategory += columnWidth(code);
      return [...range(nextCategory - columnWidth(code), nextCategory)];
    }
    const k = nextNumber++;
    const waves = (code.cycles ?? []).flatMap((cycle) =>
      harmonicsOf(graph, graph.columns(inputs.numbers(), [k]), cycle),
    );
    parts.push(...waves);
    return [k, ...(code.marksMissing ? [numbers.length + k] : []), ...waves.map(() => nextCycle++)];
  });
  return graph.mul(graph.columns(graph.join(parts), places), graph.scalar(weight));
}

function phaseOf(graph: Graph, seconds: Tensor, period: number): Tensor {
  const turns = graph.div(seconds, period);
  return graph.cast(graph.sub(turns, graph.apply("Floor", [turns])), "float");
}

function harmonicsOf(graph: Graph, seconds: Tensor, { period, harmonics }: Cycle): Tensor[] {
  const phase = phaseOf(graph, seconds, period);
  return Array.from(range(1, harmonics + 1)).flatMap((harmonic) => {
    const angle = graph.mul(phase, graph.scalar(2 * Math.PI * harmonic));
    return ["Cos", "Sin"].map((wave) => graph.orElse(graph.apply(wave, [angle]), graph.scalar(0)));
  });
}

/** An unseen category is −1, which is in no set, as a missing one is. */
export function ordinal(graph: Graph, inputs: Inputs, { columns: codes }: OrdinalEncoder): Tensor {
  let [nextNumber, nextCategory] = [0, 0];
  const parts = codes.flatMap((code) => {
    if ("categories" in code) {
      const names = code.categories.length > 0 ? code.categories : [""];
      const attributes = { cats_strings: names, cats_int64s: range(0, names.length), default_int64: -1 };
      return [
        graph.cast(
          graph.apply("ai.onnx.ml.CategoryMapper", [inputs.category(nextCategory++)], attributes),
          "float",
        ),
      ];
    }
    const values = graph.columns(inputs.numbers(), [nextNumber++]);
    const phases = (code.periods ?? []).map((period) => phaseOf(graph, values, period));
    return [graph.cast(graph.mul(graph.sub(values, code.mean), code.scale), "float"), ...phases];
  });
  return graph.join(parts);
}

function oneHot(graph: Graph, column: Tensor, categories: string[]): Tensor {
  const flags = graph.apply("ai.onnx.ml.OneHotEncoder", [column], { cats_strings: categories, zeros: 1 });
  return graph.apply("Flatten", [flags], { axis: 1 });
}
