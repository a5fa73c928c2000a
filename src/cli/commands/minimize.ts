import { type Command, InvalidArgumentError } from "commander";
import { InputError, OptionError } from "../../common/errors.js";
import type { Progress } from "../../common/progress.js";
import { counted } from "../../common/text.js";
import { commandObjective } from "../../node/command-objective.js";
import { readSpace } from "../../node/space-file.js";
import type { Evaluator, Point } from "../../optimize/evaluators/evaluator.js";
import { describeFiles } from "../../optimize/evaluators/program.js";
import { type MinimizeResult, minimize } from "../../optimize/minimize.js";
import type { MinimizeOptions, MinimizeProgress } from "../../optimize/options.js";
import { METHOD_NAMES } from "../../optimize/samplers/registry.js";
import { TOPOLOGIES } from "../../optimize/settings.js";
import type { Space } from "../../optimize/space.js";
import { toNumber } from "../arguments.js";
import { readEarlierTrials } from "../earlier-trials.js";
import { withInterrupt } from "../interrupt.js";
import { notice } from "../notice.js";
import { withProgressBar } from "../progress-bar.js";
import { SearchFiles, type SearchPaths } from "../search-files.js";
import { commandRunner, QUEUE_HELP, type SharedFlags } from "../search-flags.js";
import { searchSummary } from "../search-summary.js";

/** The flags not named here are options of the library's `minimize`. */
interface Flags extends SharedFlags, SearchPaths, Omit<MinimizeOptions, "space" | "trials"> {
  space: string;
  trials?: string;
  redis?: string;
  json?: boolean;
}

export function register(program: Command): void {
  commandRunner(program, "minimize")
    .description("find the arguments for which a program prints the least cost")
    .usage("--space FILE [options] -- COMMAND...")
    .requiredOption("--space <file>", 'the parameters, as JSON: { "rate": { "min": 0.01, "max": 1 } }')
    .option("--timeout <seconds>", "stop a trial after this long, and count it as failed", toNumber)
    .option(
      "--objectives <n>",
      "the program prints so many costs, as in [1.5, 2]: find their Pareto front",
      toNumber,
    )
    .option("--maximize", "find the greatest value instead")
    .option("--start <json>", "a point to try first, such as '{\"rate\":0.1}'; may be repeated", toPoints)
    .option("--trials <csv>", "learn from the --log of an earlier search, whose ranges may have differed")
    .option("--noisy", "the cost varies from run to run: choose by repeats, and give a standard error")
    .option("--asynchronous", "give a free job a new trial at once; a seed then no longer repeats the search")
    .option("--seed <n>", "repeat a search exactly (default: random, and reported)", toNumber)
    .option("--equality-tolerance <x>", "how near 0 an equality must be (default: 1e-6)", toNumber)
    .optionsGroup("When to stop:")
    .option("--max-evaluations <n>", "the budget (default: 1000 per parameter, at least 10000)", toNumber)
    .option("--time-limit <seconds>", "after this long", toNumber)
    .option("--target <cost>", "at a cost this good", toNumber)
    .option("--max-iterations <n>", "after so many batches", toNumber)
    .option("--stall-iterations <n>", "after so many batches in a row without a better point", toNumber)
    .optionsGroup("Output:")
    .option("--checkpoint <file>", "save after every trial, and resume if the file exists")
    .option("--log <csv>", "write a row for every trial")
    .option("--front <csv>", "write a row for every point of the Pareto front")
    .option("--report <page>", "write a report as one offline HTML file")
    .option("--json", "print the result as JSON")
    .optionsGroup("Many machines:")
    .option("--redis <url>", "leave the trials to `curveswarm worker`, through this Redis server")
    .option("--queue <name>", QUEUE_HELP)
    .optionsGroup("Method:")
    .option("--method <name>", `${METHOD_NAMES.join(", ")} (default: auto)`)
    .option("--swarm-size <n>", "particles in a swarm", toNumber)
    .option("--topology <name>", TOPOLOGIES.join(", "))
    .option("--inertia <w>", "the fraction of its velocity that a particle keeps", toNumber)
    .option("--c1 <x>", "the pull towards a particle's own best", toNumber)
    .option("--c2 <x>", "the pull towards its neighbours' best", toNumber)
    .action(run);
}

function toPoints(text: string, earlier: Point[] = []): Point[] {
  try {
    return earlier.concat(JSON.parse(text));
  } catch {
    throw new InvalidArgumentError("It must be JSON, such as '{\"rate\":0.1}'.");
  }
}

async function run(command: string[], flags: Flags): Promise<void> {
  // Any argument of the command, or any value after "=" in one, may name a file that it reads.
  const mentioned = command.flatMap((argument) => [argument, argument.replace(/^[^=]*=/, "")]);
  const space = await readSpace(flags.space);
  const files = await SearchFiles.open(flags, space, [flags.space, flags.trials ?? [], mentioned].flat());
  try {
    await runSearch(command, flags, space, files);
  } finally {
    files.close();
  }
}

async function runSearch(command: string[], flags: Flags, space: Space, files: SearchFiles): Promise<void> {
  const { space: _, checkpoint, log, report, front, redis, queue, jobs, json, trials, ...settings } = flags;
  // A checkpoint holds the earlier trials already.
  const earlier =
    trials === undefined || files.saved
      ? undefined
      : await readEarlierTrials(trials, space, flags.objectives);
  const objective = await objectiveOf(command, flags, files.search);
  if (command.length > 0) checkNames(command, space);
  if (command.length > 0 && !flags.sameProgram) notice(describeFiles(objective.files?.(space)));
  if (files.saved) notice(`Resuming from "${checkpoint}".`);

  // Until a local trial ends there is nothing to keep, and a mistyped command should leave no checkpoint.
  let worthSaving = redis !== undefined;
  const search = (signal: AbortSignal, show: (progress: Progress) => void): Promise<MinimizeResult> =>
    minimize(objective, {
      ...settings,
      space,
      signal,
      trials: earlier,
      concurrency: redis === undefined ? jobs : undefined,
      onNotice: notice,
      resume: files.saved,
      onTrial(trial, progress): void {
        worthSaving = true;
        files.add(trial);
        show(barOf(progress));
      },
      onCheckpoint: (take) => worthSaving && files.save(take),
    });
  const result = await withInterrupt((signal) => withProgressBar((show) => search(signal, show)));

  process.stdout.write(json ? `${JSON.stringify(result)}\n` : searchSummary(result));
  for (const warning of result.warnings ?? []) notice(warning);
  files.writeFront(result);
  await files.writeReport(result, settings.maximize);
  if (result.stopReason === "allFailed") {
    if (checkpoint !== undefined)
      notice(`"${checkpoint}" remembers these failures. Once their cause is mended, remove it to try again.`);
    throw new Error(`Every evaluation failed. The first: ${result.firstError}`);
  }
  if (result.stopReason === "signal") {
    notice(checkpoint === undefined ? "Interrupted." : "Interrupted. Run the same command to go on.");
  }
  if (result.stopReason === "signal" || !result.feasible) process.exitCode = 1;
}

async function objectiveOf(
  command: string[],
  { redis, queue, jobs }: Flags,
  search: string,
): Promise<Evaluator> {
  if (redis === undefined && queue !== undefined) throw new OptionError("queue", "needs --redis.");
  if (command.length === 0 && queue === undefined) {
    throw new InputError("Give the command to tune after --, as in: -- ./simulate --rate {rate}");
  }
  if (redis === undefined) return commandObjective(command);
  if (jobs !== undefined)
    notice("With --redis, each worker's own --jobs sets how many trials it runs at once.");
  const { redisObjective } = await import("../../cluster/redis-objective.js");
  return redisObjective({
    redis,
    queue,
    search,
    command: command.length > 0 ? command : undefined,
    onNotice: notice,
  });
}

function checkNames(command: string[], space: Space): void {
  for (const name of Object.keys(space)) {
    if (command.some((argument) => argument.includes(`{${name}}`))) continue;
    notice(`The command has no {${name}}, so that parameter cannot change the cost.`);
  }
}

function barOf({ evaluations, failures, fraction, best }: MinimizeProgress): Progress {
  const stage = `${counted(evaluations, "trial")}${failures > 0 ? `, ${failures} failed` : ""}`;
  return { stage, fraction, loss: best?.feasible ? best.value : undefined };
}
