import type { Command } from "commander";
import { counted } from "../../data/names.js";
import { readDataset } from "../../node/datasets.js";
import { readModel } from "../../node/models.js";
import { toNumber } from "../arguments.js";
import { addReadingFlags, printable, readingOptions } from "../reading.js";
import { describeScores, summaryOf } from "../scores.js";

interface Flags {
  level?: number;
  json?: boolean;
}

export function register(program: Command): void {
  const command = program
    .command("evaluate")
    .description("score a model on cases whose targets are known")
    .argument("<model>", "a model saved by train")
    .argument("<file>", "the cases, or - for standard input")
    .option("--level <share>", "the share of true values that intervals should hold (default: 0.9)", toNumber)
    .option("--json", "print the scores as JSON");
  addReadingFlags(command, "applying").action(run);
}

async function run(modelPath: string, file: string, flags: Flags): Promise<void> {
  const model = await readModel(modelPath);
  const dataset = await readDataset(file, { ...readingOptions(flags), schema: model.data.schema });
  const evaluation = model.evaluate(dataset, { level: flags.level });
  const lines = flags.json
    ? [JSON.stringify(summaryOf(evaluation))]
    : [
        `Scored on ${counted(evaluation.cases, "case")}:`,
        ...describeScores(evaluation, flags.level).map(printable),
      ];
  process.stdout.write(`${lines.join("\n")}\n`);
}
