import type { Command } from "commander";
import { printable } from "../../common/printable.js";
import { counted } from "../../common/text.js";
import { Model } from "../../model/model.js";
import { onThreads } from "../../model/threaded-model.js";
import { type FileOptions, inputPaths } from "../../node/data-files.js";
import { readDataset } from "../../node/datasets.js";
import { checkOutputs, writeAtomically } from "../../node/files.js";
import { readModel } from "../../node/models.js";
import { modelReport } from "../../report/index.js";
import { toList, toNumber } from "../arguments.js";
import { addReadingFlags, readingOptions } from "../reading.js";
import { describeScores, summaryOf } from "../scores.js";
import { threadOptions, threadsFlag } from "../threads-flag.js";
import { printWarning } from "../warnings.js";

interface Flags {
  level?: number;
  healthy?: string[];
  report?: string;
  json?: boolean;
  threads?: number;
}

export function register(program: Command): void {
  const command = program
    .command("evaluate")
    .description("score a model on cases whose targets are known, or list a detector's alarms")
    .argument("<model>", "a model saved by train")
    .argument("<file>", "the cases, or - for standard input")
    .option("--level <share>", "the share of true values that intervals should hold (default: 0.9)", toNumber)
    .option(
      "--healthy <labels>",
      "for a detector: the labels of --target that mean healthy, such as running,idle or blank",
      toList,
    )
    .option("--report <page>", "write a report as one offline HTML file")
    .addOption(threadsFlag())
    .option("--json", "print the scores as JSON");
  addReadingFlags(command, "applying").action(run);
}

async function run(modelPath: string, file: string, flags: Flags): Promise<void> {
  const reading = readingOptions(flags);
  const threads = threadOptions(flags);
  checkOutputs([flags.report], [modelPath, ...inputPaths(file, reading)]);
  const model = forLabels(await readModel(modelPath), reading);
  const dataset = await readDataset(file, { ...reading, schema: model.schema });
  const evaluation = await onThreads(model, threads).evaluate(dataset, {
    level: flags.level,
    healthy: flags.healthy,
    onWarning: printWarning,
  });
  if (flags.report !== undefined)
    writeAtomically(
      flags.report,
      await modelReport(model, { evaluation, test: dataset, level: flags.level }),
    );
  const lines = flags.json
    ? [JSON.stringify(summaryOf(evaluation))]
    : [
        `Scored on ${counted(evaluation.cases, "case")}:`,
        ...describeScores(evaluation, flags.level).map(printable),
      ];
  process.stdout.write(`${lines.join("\n")}\n`);
}

/** A detector whose training cases had a quantity, such as a spectrum's moisture, takes the named labels in its place. */
function forLabels(model: Model, { target, targets }: FileOptions): Model {
  const { data, schema, task } = model;
  if (task !== "novelty" || schema.target?.kind === "classes" || !(target ?? targets)) return model;
  return new Model({ ...data, schema: { ...schema, target: undefined } });
}
