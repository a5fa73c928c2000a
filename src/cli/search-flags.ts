// The flags that `minimize` and `worker` share.
import { type Command, InvalidArgumentError } from "commander";
import { toNumber } from "./arguments.js";

export interface SharedFlags {
  jobs?: number;
  queue?: string;
  sameProgram?: boolean;
}

/** Adds a subcommand whose own flags end where the user's command begins, even without "--". */
export function commandRunner(program: Command, name: string): Command {
  return program
    .enablePositionalOptions()
    .command(name)
    .passThroughOptions()
    .argument("[command...]", "the program and its arguments, in which {name} and {trial} are replaced")
    .option("--jobs <n>", "how many copies of the program run at once (default: 1)", toJobs)
    .option("--same-program", "vouch that the program computes the same costs, although its files differ");
}

export const QUEUE_HELP = "the queue's name in Redis (default: a fingerprint of the command)";

function toJobs(text: string): number {
  const jobs = toNumber(text);
  if (Number.isInteger(jobs) && jobs >= 1) return jobs;
  throw new InvalidArgumentError("It must be a whole number of at least 1.");
}
