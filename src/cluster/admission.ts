import * as v from "valibot";
import { InputError, OptionError } from "../common/errors.js";
import { PLACEHOLDER } from "../node/command-text.js";
import { SearchSpace, type Space } from "../optimize/space.js";
import { JOB_VERSION, jobSchema, type TrialJob } from "./jobs.js";

/** Text that cannot be code: no spaces, quotes, brackets or operators of a shell. */
const PLAIN = /^[\p{L}\p{N}_.,:+=@/-]*$/u;

/**
 * A worker's check of what comes from Redis, which throws an `InputError` for a job that it will not run.
 * With a space, the point must lie in it. Without one, text is kept out of the places where it could
 * choose what runs.
 */
export function admission(command: readonly string[] = [], space?: Space): (data: unknown) => TrialJob {
  const known = space && new SearchSpace({ space });
  if (!known && namesIn(command.slice(0, 1)).length > 0) {
    throw new OptionError("space", "is required when a parameter chooses the program that a worker runs.");
  }
  const inScripts = namesIn(command.filter((argument) => !PLAIN.test(argument.replace(PLACEHOLDER, ""))));

  return (data) => {
    const { success, output: job } = v.safeParse(jobSchema, data);
    if (!success) throw new InputError(`It is not a curveswarm trial of version ${JOB_VERSION}.`);
    try {
      known?.encode(job.x, "x");
    } catch {
      throw new InputError("Its point is outside the space that the worker was given.");
    }
    for (const [name, value] of Object.entries(job.x)) {
      if (command.length > 0 && name === "trial")
        throw new InputError('A parameter cannot be named "trial".');
      if (known || !inScripts.includes(name) || PLAIN.test(String(value))) continue;
      throw new InputError(
        `The text for {${name}} could be read as code where the command places it. Give the worker the space, or make {${name}} an argument of its own.`,
      );
    }
    return job;
  };
}

function namesIn(args: readonly string[]): string[] {
  return args.flatMap((argument) => Array.from(argument.matchAll(PLACEHOLDER), ([, name]) => name));
}
