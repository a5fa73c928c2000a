import { OptionError } from "../../common/errors.js";
import { listOf, quote } from "../../common/text.js";
import { anchorsOf, type Target } from "../../data/dataset.js";
import { readingsAt } from "../../data/readings.js";
import { probabilitiesOf, type Temperature } from "../../ensemble/calibration.js";
import type { Decoder } from "../../features/targets/decoder.js";
import type { LossFunction, TrainerOptions } from "../../learners/network/trainers/options.js";
import { interpolate } from "../../math/interpolation.js";
import { mapRows, raised, type Value, valueReader } from "../../model/predict.js";
import type { Costs, Loss, TrainSettings } from "../../training/options.js";
import { actualValue } from "../scoring.js";

/** Turns a loss in the user's labels and units into one over a network's outputs. */
export function lossOverOutputs(
  loss: TrainSettings["loss"],
  target: Target,
  decoder: Decoder,
  temperature: Temperature,
): TrainerOptions["loss"] {
  if (typeof loss === "function") return ownLoss(loss, target, decoder, temperature);
  return typeof loss === "object" && !Array.isArray(loss) ? costMatrix(loss, decoder) : loss;
}

function ownLoss(loss: Loss, target: Target, decoder: Decoder, temperature: Temperature): LossFunction {
  const read = valueReader(decoder, {});
  const targetAt = (i: number): Value =>
    target.kind === "curve" && decoder.kind === "curve"
      ? Array.from(interpolate(readingsAt(target.channel, i), decoder.times))
      : actualValue(target, i);
  const anchors = anchorsOf(target);
  let targets: Value[] | undefined;
  return (outputs) => {
    targets ??= Array.from({ length: outputs.rows }, (_, i) => targetAt(i));
    const probabilities =
      decoder.kind === "classes" ? mapRows(outputs, (row) => probabilitiesOf(row, temperature)) : [];
    const values = mapRows(outputs, read);
    return loss(
      anchors ? values.map((value, i) => raised(value, anchors[i])) : values,
      targets.slice(),
      probabilities,
    );
  };
}

function costMatrix(costs: Costs, decoder: Decoder): number[][] {
  if (decoder.kind !== "classes")
    throw new OptionError("loss", "has costs for classes, but the target is a quantity.");
  const names = decoder.labels.map(String);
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
