import { basename } from "node:path";
import { Command } from "commander";
import { printableLines } from "../../common/printable.js";
import { requireTarget } from "../../data/targets.js";
import { inputPaths } from "../../node/data-files.js";
import { readDataset } from "../../node/datasets.js";
import { checkOutputs, writeAtomically } from "../../node/files.js";
import { COMPARE_OPTIONS, type CompareOptions, compare } from "../../papers/compare.js";
import { comparisonTable } from "../../papers/compare-table.js";
import { comparisonReport } from "../../report/index.js";
import { toNumber } from "../arguments.js";
import { withProgressBar } from "../progress-bar.js";
import { addReadingFlags, printReading, readingOptions } from "../reading.js";
import { textTable } from "../table.js";
import { readTest, type TestFlags } from "../test-file.js";
import { addNetworkFlags, addTrainerFlags, type TrainingFlags, trainingOptions } from "../training-flags.js";

interface Flags extends TrainingFlags, TestFlags {
  runs?: number;
  report?: string;
  json?: boolean;
}

export function register(program: Command): void {
  const command = program
    .command("compare")
    .description(
      "train one network by backprop, PSO, quantum PSO and L-BFGS at equal budgets, and score each",
    )
    .argument("<file>", "the training data: a file, a folder, or - for standard input")
    .option("--max-evaluations <count>", "the budget of each training (default: 10000)", toNumber)
    .option("--runs <count>", "runs of each trainer, from different seeds (default: 5)", toNumber)
    .option("--test <file>", "score on this file instead of by cross-validation")
    .option("--test-targets <file>", "the test file's targets, where --targets does not hold them too")
    .option("--folds <count>", "folds of cross-validation (default: 5)", toNumber)
    .option("--seed <number>", "the same seed gives the same scores", toNumber)
    .option("--threads <count>", "the most threads to use", toNumber)
    .option("--report <page>", "write the table and convergence plots as one offline HTML file")
    .option("--json", "print the result as JSON");
  addReadingFlags(command, "training")
    .optionsGroup("Model:")
    .option("--model <kind>", "process (the default for curves) or feedforward")
    .option("--loss <name>", "squared or cross-entropy");
  addSharedFlags(command).action(run);
}

/** Adds those of train's flags that apply to a comparison and are not there yet. */
function addSharedFlags(command: Command): Command {
  for (const flag of addTrainerFlags(addNetworkFlags(new Command())).options) {
    const isNew = command.options.every(({ long }) => long !== flag.long);
    if (isNew && COMPARE_OPTIONS.includes(flag.attributeName())) command.addOption(flag);
  }
  return command;
}

async function run(file: string, flags: Flags): Promise<void> {
  const options = (await trainingOptions(flags)) as CompareOptions;
  const reading = readingOptions(flags);
  const data = [file, flags.test].flatMap((path) => (path === undefined ? [] : inputPaths(path, reading)));
  checkOutputs([flags.report], [...data, flags.testTargets]);
  const dataset = await readDataset(file, reading);
  requireTarget(dataset);
  const test = await readTest(dataset, flags);
  printReading(dataset);

  const comparison = await withProgressBar((onProgress) =>
    compare(dataset, { ...options, runs: flags.runs, test, onProgress }),
  );
  const { summary, header, rows } = comparisonTable(comparison);
  if (flags.report !== undefined) {
    writeAtomically(
      flags.report,
      await comparisonReport(comparison, { title: basename(dataset.source?.name ?? file) }),
    );
  }
  console.log(
    flags.json ? JSON.stringify(comparison) : `${textTable([header, ...rows])}\n\n${printableLines(summary)}`,
  );
}
