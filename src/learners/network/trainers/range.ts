import { OptionError } from "../../../common/errors.js";
import type { Box } from "../../../optimize/box.js";
import { outputLayer, perWeight, weightCount } from "../shape.js";
import type { Examples } from "./losses.js";
import type { TrainerOptions } from "./options.js";

/** The user's range for each weight or, without one, ±scale/√fan-in. */
export function weightBox(examples: Examples, range: TrainerOptions["range"], scale: number): Box {
  const { shape } = examples;
  if (!Array.isArray(range)) {
    const sizes = outputSizes(examples);
    const upper = perWeight(
      shape,
      ({ fanIn, unit, isOutput }) => range ?? (scale * (isOutput ? sizes[unit] : 1)) / Math.sqrt(fanIn),
    );
    return { lower: upper.map((limit) => -limit), upper };
  }
  if (range.length !== weightCount(shape)) {
    const sizes = [shape.inputs, ...shape.layers.map(({ units }) => units)].join("-");
    throw new OptionError(
      "range",
      `has ${range.length} entries, but this ${sizes} network has ${weightCount(shape)} weights and biases.`,
    );
  }
  return {
    lower: Float64Array.from(range, (limits) => (typeof limits === "number" ? -limits : limits[0])),
    upper: Float64Array.from(range, (limits) => (typeof limits === "number" ? limits : limits[1])),
  };
}

/** A linear output's range follows the size of its target: most coefficients of a curve are small. */
function outputSizes({ shape, targets: { rows, columns, values } }: Examples): Float64Array {
  const sizes = new Float64Array(columns);
  if (outputLayer(shape).activation !== "linear") return sizes.fill(1);
  for (let i = 0; i < values.length; i++) sizes[i % columns] += values[i] ** 2;
  return sizes.map((squares) => Math.sqrt(squares / rows));
}
