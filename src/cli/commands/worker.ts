import type { Command } from "commander";
import { runWorker } from "../../cluster/run-worker.js";
import { InputError } from "../../common/errors.js";
import { commandObjective } from "../../node/command-objective.js";
import { readSpace } from "../../node/space-file.js";
import type { Outcome, Trial } from "../../optimize/evaluators/evaluator.js";
import { describeFiles } from "../../optimize/evaluators/program.js";
import { withInterrupt } from "../interrupt.js";
import { notice } from "../notice.js";
import { commandRunner, QUEUE_HELP, type SharedFlags } from "../search-flags.js";

interface Flags extends SharedFlags {
  redis: string;
  space?: string;
}

export function register(program: Command): void {
  commandRunner(program, "worker")
    .description("run the trials of `minimize --redis`, until interrupted")
    .usage("--redis URL [options] -- COMMAND...")
    .requiredOption("--redis <url>", "the Redis server, as redis:// or rediss://")
    .option("--queue <name>", QUEUE_HELP)
    .option("--space <file>", "refuse trials outside this space")
    .action(work);
}

async function work(command: string[], { redis, queue, jobs, sameProgram, ...flags }: Flags): Promise<void> {
  if (command.length === 0) throw new InputError("Give the command to run after --, as `minimize` has it.");
  const space = flags.space === undefined ? undefined : await readSpace(flags.space);
  const options = { redis, queue, concurrency: jobs, sameProgram, space };
  const objective = commandObjective(command);
  if (!sameProgram) notice(describeFiles(objective.files?.(space)));
  await withInterrupt((signal) =>
    runWorker(objective, { ...options, signal, onNotice: notice, onTrial: showTrial }),
  );
}

function showTrial(trial: Trial & Outcome): void {
  notice(`Trial ${trial.number}: ${"error" in trial ? `failed. ${trial.error}` : `cost ${trial.cost}`}`);
}
