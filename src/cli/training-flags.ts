import type { Command } from "commander";
import { InputError, messageOf } from "../common/errors.js";
import { BASES } from "../features/basis/basis.js";
import { ACTIVATIONS } from "../learners/network/shape.js";
import { LOSS_NAMES } from "../learners/network/trainers/options.js";
import { readBytes } from "../node/files.js";
import { TOPOLOGIES } from "../optimize/settings.js";
import { MODELS, type TrainOptions } from "../training/options.js";
import { OUTPUT_ACTIVATIONS, trainSchema } from "../training/resolve.js";
import { toList, toNumber } from "./arguments.js";
import { readingOptions } from "./reading.js";

/** The library's options under their flags' names, and the files that hold the two too long to type. */
export type TrainingFlags = TrainOptions & { costs?: string; ranges?: string };

const toNumbers = (text: string): number[] => toList(text).map(toNumber);
const toOneOrMore = (text: string): number | number[] =>
  text.includes(",") ? toNumbers(text) : toNumber(text);

/** The flags that describe a process or feed-forward network. */
export function addNetworkFlags(command: Command): Command {
  return command
    .optionsGroup("Model:")
    .option("--model <kind>", MODELS.join(", "))
    .option("--hidden <sizes>", "units in each hidden layer, such as 8,4; 0 for a linear model", toNumbers)
    .option("--activation <name>", `of the hidden layers: ${ACTIVATIONS.join(", ")}`)
    .option("--output-activation <name>", `for classes: ${OUTPUT_ACTIVATIONS.join(", ")}`)
    .option("--basis <name>", BASES.join(", "))
    .option("--basis-size <count>", "basis functions per channel", toNumber)
    .option(
      "--basis-tolerance <share>",
      "use the fewest functions that fit the curves this closely",
      toNumber,
    );
}

/** The flags that choose and tune a trainer. */
export function addTrainerFlags(command: Command): Command {
  return command
    .optionsGroup("Trainer:")
    .option("--trainer <name>", "auto, qpso, pso, backprop, lbfgs, or another method of minimize")
    .option("--loss <name>", `${LOSS_NAMES.join(", ")}; for trees, squared or absolute`)
    .addOption(
      command
        .createOption("--costs <file>", 'JSON costs of mistakes to decide by: {"actual": {"predicted": 5}}')
        .conflicts("loss"),
    )
    .option("--iterations <count>", "the most iterations", toNumber)
    .option("--max-evaluations <count>", "the most evaluations of the loss", toNumber)
    .option("--target-loss <loss>", "stop once the loss is this low", toNumber)
    .option("--decay <factor>", "weight decay", toNumber)
    .option("--range <limit>", "swarms search, and other trainers start, within plus or minus this", toNumber)
    .addOption(
      command
        .createOption("--ranges <file>", "a JSON list with [lower, upper] for each weight")
        .conflicts("range"),
    )
    .option("--learning-rate <rates>", "backprop: one rate, or three for hidden,output,bias", toOneOrMore)
    .option("--momentum <share>", "backprop: the share of the last step to keep", toNumber)
    .option("--swarm-size <count>", "the number of particles", toNumber)
    .option("--inertia <weight>", "the share of its velocity that a particle keeps", toNumber)
    .option("--c1 <pull>", "the pull towards a particle's own best", toNumber)
    .option("--c2 <pull>", "the pull towards the best of its neighbours", toNumber)
    .option("--topology <name>", TOPOLOGIES.join(", "))
    .option("--first-rotation <radians>", "qpso: the first rotation angle", toNumber)
    .option("--mutation-probability <chance>", "qpso: the chance of the NOT gate", toNumber)
    .option("--race", "drop a particle early once it is clearly no better; for large data")
    .option("--device <name>", "cpu, or gpu for a swarm's losses on the graphics card");
}

/** The library's options among the flags. The readers have applied the rest already. */
export async function trainingOptions(flags: TrainingFlags): Promise<TrainOptions> {
  const read = readingOptions(flags);
  const given = Object.entries(flags).filter(
    ([name]) => name in trainSchema.entries && (name === "task" || !(name in read)),
  );
  return {
    ...Object.fromEntries(given),
    ...(flags.costs !== undefined && { loss: await readJson<TrainOptions["loss"]>(flags.costs) }),
    ...(flags.ranges !== undefined && { range: await readJson<TrainOptions["range"]>(flags.ranges) }),
  };
}

/** The library checks what the file holds. */
async function readJson<T>(path: string): Promise<T> {
  const text = new TextDecoder().decode(await readBytes(path));
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`"${path}" is not JSON: ${messageOf(error)}.`);
  }
}
