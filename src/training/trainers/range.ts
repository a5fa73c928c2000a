import { OptionError } from "../../common/errors.js";
import { perWeight, type Shape, weightCount } from "../../network/shape.js";
import type { Box } from "../../optimize/search.js";
import type { TrainerOptions } from "./options.js";

/** The user's range for each weight or, without one, ±reach/√fan-in. */
export function weightBox(shape: Shape, range: TrainerOptions["range"], reach: number): Box {
  if (!Array.isArray(range)) {
    const upper = perWeight(shape, ({ fanIn }) => range ?? reach / Math.sqrt(Math.max(1, fanIn)));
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
