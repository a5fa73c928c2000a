import { existsSync } from "node:fs";
import { format, parse } from "node:path";
import type { Command } from "commander";
import { printable } from "../../common/printable.js";
import { counted } from "../../common/text.js";
import type { Model } from "../../model/model.js";
import { inputPaths } from "../../node/data-files.js";
import { readDataset } from "../../node/datasets.js";
import { checkOutputs, isStandardOutput, isStream, writeAtomically } from "../../node/files.js";
import { writeModel } from "../../node/models.js";
import { modelReport } from "../../report/index.js";
import { taskKind } from "../../tasks/tasks.js";
import { DeviceError } from "../../training/device.js";
import { resolveOptions } from "../../training/resolve.js";
import type { ScoredModel } from "../../training/train-and-score.js";
import { trainAndScore } from "../../training/train-and-score.js";
import { toList, toNumber } from "../arguments.js";
import { withInterrupt } from "../interrupt.js";
import { withProgressBar } from "../progress-bar.js";
import { addReadingFlags, printReading, readingOptions } from "../reading.js";
import { describeScores, summaryOf } from "../scores.js";
import { readTest, type TestFlags } from "../test-file.js";
import { addNetworkFlags, addTrainerFlags, type TrainingFlags, trainingOptions } from "../training-flags.js";
import { printWarning } from "../warnings.js";

interface Flags extends TrainingFlags, TestFlags {
  out?: string;
  report?: string;
  json?: boolean;
}

export function register(program: Command): void {
  const command = program
    .command("train")
    .description("train a model, and score it on cases held out from it")
    .argument("<file>", "the training data: a file, a folder, or - for standard input")
    .option("--out <model>", "save the model here")
    .option("--report <page>", "write a report as one offline HTML file")
    .option("--test <file>", "score on this file instead of by cross-validation")
    .option(
      "--test-target <column>",
      "the test file's column of targets, such as labels that a detector's healthy file lacks",
    )
    .option("--test-targets <file>", "the test file's targets, where --targets does not hold them too")
    .option("--healthy <labels>", "for --task novelty: the labels of --test that mean healthy", toList)
    .option("--folds <count>", "folds of cross-validation (default: 5)", toNumber)
    .option("--no-calibrate", "skip the refits from which a network learns probabilities and intervals")
    .option("--false-alarm-rate <share>", "for --task novelty: of healthy cases (default: 0.05)", toNumber)
    .option("--seed <number>", "the same seed gives the same model", toNumber)
    .option("--threads <count>", "the most threads to use", toNumber)
    .option("--json", "print the result as JSON");
  addNetworkFlags(addReadingFlags(command, "training")).option(
    "--neurons <count>",
    "a compact model of at most this many sliding neurons; --trainer qpso or pso then tunes them",
    toNumber,
  );
  addTrainerFlags(command).action(run);
}

async function run(file: string, flags: Flags): Promise<void> {
  const options = await trainingOptions(flags);
  resolveOptions(options);
  const reading = readingOptions(flags);
  const data = [file, flags.test].flatMap((path) => (path === undefined ? [] : inputPaths(path, reading)));
  checkOutputs([flags.out, flags.report], [...data, flags.testTargets, flags.costs, flags.ranges]);
  const dataset = await readDataset(file, reading);
  const test = await readTest(dataset, flags);

  const [result, interrupted] = await withInterrupt(async (signal) => {
    printReading(dataset);
    const trained = await withProgressBar((onProgress) =>
      trainAndScore(dataset, { ...options, test, healthy: flags.healthy, signal, onProgress }),
    ).catch((error) => {
      if (error instanceof DeviceError && error.model)
        throw new Error(`${error.message} ${saveUnfinished(error.model, flags)}`);
      throw signal.aborted ? new Error("Interrupted before there was a model to save.") : error;
    });
    return [trained, signal.aborted] as const;
  });
  const { model, evaluation, warnings } = result;
  if (interrupted) {
    process.stderr.write(`Interrupted. ${printable(saveUnfinished(model, flags))}\n`);
    process.exitCode = 1;
    return;
  }
  if (flags.out !== undefined) writeModel(flags.out, model);
  if (flags.report !== undefined) {
    writeAtomically(flags.report, await modelReport(model, { data: dataset, evaluation, test }));
  }
  for (const warning of warnings) printWarning(warning);
  const lines = flags.json ? [JSON.stringify(resultOf(result))] : describe(result, flags).map(printable);
  // A model or report on standard output must not be followed by prose.
  const isTaken = [flags.out, flags.report].some((path) => path !== undefined && isStandardOutput(path));
  (isTaken && !flags.json ? process.stderr : process.stdout).write(`${lines.join("\n")}\n`);
}

/** Saves a model whose training was cut short, and says where. */
function saveUnfinished(model: Model, { out }: Flags): string {
  const path = unusedName(out === undefined || isStream(out) ? "model.json" : out);
  writeModel(path, model);
  return `The best model so far is saved as ${path}.`;
}

/** A name beside `path` for an unfinished model, which must replace no file. */
function unusedName(path: string): string {
  const { dir, name, ext } = parse(path);
  for (let attempt = 1; ; attempt++) {
    const candidate = format({ dir, name: `${name}.interrupted${attempt > 1 ? `-${attempt}` : ""}`, ext });
    if (!existsSync(candidate)) return candidate;
  }
}

function resultOf({ model, evaluation: scores, warnings }: ScoredModel): object {
  const { cases, skipped, seed, trainer, adapter, threads } = model.training;
  const scoring = scores && {
    ...summaryOf(scores),
    scoredBy: "folds" in scores ? "cross-validation" : "test",
    scoredCases: scores.cases,
  };
  return {
    task: model.task,
    ...scoring,
    cases,
    skipped,
    model: model.description,
    trainer,
    adapter,
    threads,
    seed,
    warnings,
  };
}

function describe(
  { model, evaluation: scores, method }: ScoredModel,
  { test, out, report }: Flags,
): string[] {
  const { cases, skipped, seed, trainer, adapter } = model.training;
  // The members of a blend have trainers of their own.
  const by = model.data.members.length > 1 || trainer === "blend" ? "" : ` by ${trainer}`;
  const left = skipped > 0 ? `, skipping ${skipped} without a target` : "";
  const lines = [
    `Model: ${model.description}.`,
    `Trained${by} on ${counted(cases, "case")}${left} (seed ${seed}).`,
    ...(adapter === undefined ? [] : [`GPU: ${adapter}.`]),
  ];
  if (!scores) {
    lines.push(`Not scored: ${method}. Give a file with --test.`);
  } else if ("folds" in scores) {
    const held = `${counted(scores.cases, "held-out case")} in ${counted(scores.folds, "fold")}`;
    const own = taskKind(model.task).words.method;
    lines.push(own ? `Scored by ${own}, on ${held}:` : `Cross-validated on ${held}${method}:`);
    lines.push(...describeScores({ ...scores, skipped: 0 }));
  } else {
    lines.push(`Scored on ${counted(scores.cases, "case")} of ${test}:`, ...describeScores(scores));
  }
  if (report !== undefined) lines.push(`The report is in ${report}.`);
  return [...lines, out === undefined ? "To keep the model, add --out MODEL." : `Saved to ${out}.`];
}
