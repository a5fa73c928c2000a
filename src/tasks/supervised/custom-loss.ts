import { OptionError } from "../../common/errors.js";
import { listOf, quote } from "../../common/text.js";
import type { Target } from "../../data/dataset.js";
import { readingsAt } from "../../data/readings.js";
import { probabilitiesOf, type Temperature } from "../../ensemble/calibration.js";
import type { Problem } from "../../ensemble/problem.js";
import type { Decoder } from "../../features/targets/decoder.js";
import type { LossFunction, TrainerOptions } from "../../learners/network/trainers/options.js";
import { interpolate } from "../../math/interpolation.js";
import { mapRows } from "../../math/matrix.js";
import { actualValue } from "../scoring.js";
import type { Costs, Loss, NetworkOptions } from "../specification.js";

/** Turns a loss in the user's labels and units into one over a network's outputs. */
export function lossOverOutputs(
  loss: NetworkOptions["loss"],
  problem: Problem,
  logarithmic: boolean,
): TrainerOptions["loss"] {
  if (typeof loss === "function") return customLoss(loss, problem, { logarithmic, inverseTemperature: 1 });
  return typeof loss === "object" && !Array.isArray(loss) ? costMatrix(loss, problem.decoder) : loss;
}

function customLoss(
  loss: Loss,
  { dataset, decoder, decode, classes }: Problem,
  temperature: Temperature,
): LossFunction {
  const target = dataset.target as Target;
  const targets = Array.from({ length: dataset.size }, (_, i) =>
    target.kind === "curve" && decoder.kind === "curve"
      ? Array.from(interpolate(readingsAt(target.channel, i), decoder.times))
      : actualValue(target, i),
  );
  return (outputs) => {
    const probabilities = classes ? mapRows(outputs, (row) => probabilitiesOf(row, temperature)) : [];
    return loss(decode(outputs, dataset), targets.slice(), probabilities);
  };
}

/** The costs as `matrix[actual][predicted]`, in the order of the labels. */
export function costMatrix(costs: Costs | number[][], decoder: Decoder): number[][] {
  if (decoder.kind !== "classes")
    throw new OptionError("loss", "has costs for classes, but the target is a quantity.");
  const names = decoder.labels.map(String);
  if (Array.isArray(costs)) {
    if ([costs, ...costs].every(({ length }) => length === names.length)) return costs;
    throw new OptionError(
      "loss",
      `must have ${names.length} rows of ${names.length} costs, one for each class.`,
    );
  }
  const placeOf = (name: string): number => {
    if (names.includes(name)) return names.indexOf(name);
    throw new OptionError(
      "loss",
      `has a cost for ${quote(name)}, but the classes are ${listOf(names.map(quote))}.`,
    );
  };
  const matrix = names.map((_, i) => names.map((_, k) => Number(i !== k)));
  for (const [actual, row] of Object.entries(costs)) {
    for (const [predicted, cost] of Object.entries(row)) matrix[placeOf(actual)][placeOf(predicted)] = cost;
  }
  return matrix;
}
