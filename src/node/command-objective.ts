import * as v from "valibot";
import { InputError } from "../common/errors.js";
import type { Evaluator, Outcome, Trial } from "../optimize/evaluators/evaluator.js";
import { timedOut } from "../optimize/evaluators/outcome.js";
import { type Exit, runChild } from "./child-process.js";
import { commandFiles } from "./command-files.js";
import { commandSchema } from "./command-schema.js";
import { fillIn, fingerprintOf, lastLine, outcomeOfOutput, shorten } from "./command-text.js";
import { reasonOf } from "./files.js";
import { inLanes } from "./lanes.js";
import { Watchdog } from "./watchdog.js";

/** The environment variable that may hold Redis's password. Commands do not inherit it. */
export const PASSWORD_VARIABLE = "CURVESWARM_REDIS_PASSWORD";

export interface CommandObjective extends Evaluator {
  readonly command: readonly string[];
  readonly fingerprint: string;
}

/**
 * An objective for `minimize` that runs a program, without a shell, and reads the cost from the last
 * line that it prints. `{name}` and `{trial}` in an argument are replaced. Trials run one at a time
 * unless `concurrency` says otherwise, because two copies of a program may share their files.
 */
export function commandObjective(command: readonly string[]): CommandObjective {
  if (!v.is(commandSchema, command)) {
    throw new InputError(
      'A command is a list of a program and its arguments, such as ["./simulate", "{rate}"].',
    );
  }
  const watchdog = new Watchdog();
  const files = commandFiles(command);
  const env = { ...process.env, [PASSWORD_VARIABLE]: undefined };

  async function attempt(trial: Trial, signal: AbortSignal, timeout?: number): Promise<Outcome | undefined> {
    if (Object.hasOwn(trial.x, "trial")) {
      throw new InputError(
        'A parameter cannot be named "trial": {trial} stands for the number of the trial.',
      );
    }
    const filled = fillIn(command, trial);
    const ended = files.watch();
    const exit = await runChild(filled, { env, signal, timeout, watchdog }).catch((error) => {
      throw startError(filled[0], error);
    });
    ended(exit?.status === 0);
    if (exit) return outcomeOfExit(exit);
    return timeout && !signal.aborted ? timedOut(timeout) : undefined;
  }

  return {
    command,
    fingerprint: fingerprintOf(command),
    files,
    evaluate: inLanes(attempt, 1),
    close: () => watchdog.close(),
  };
}

function outcomeOfExit({ status, stdout, stderr }: Exit): Outcome {
  if (status === 0) return outcomeOfOutput(stdout);
  const ending = typeof status === "number" ? `exited with status ${status}` : `was ended by ${status}`;
  // A stack trace may come before or after its message, so a line that names an error is preferred.
  const complaint = stderr.split("\n").findLast((line) => /^\S*(error|exception)\b/i.test(line)) ?? stderr;
  const said = shorten(lastLine(complaint));
  return { error: `The command ${ending}${said ? `: ${said}` : "."}` };
}

function startError(program: string, error: NodeJS.ErrnoException): InputError {
  const hint = /\s/.test(program)
    ? " No shell is used, so give the program and each argument separately."
    : "";
  return new InputError(`Cannot start "${program}": ${reasonOf(error)}.${hint}`);
}
