// Keeps a search to one program: on resuming, and for each outcome.
import { InputError } from "../common/errors.js";
import type { Evaluator } from "./evaluators/evaluator.js";
import { changedFile, HOW_TO_VOUCH, type ProgramFiles, presentFiles } from "./evaluators/program.js";
import type { Plan } from "./plan.js";
import type { Run } from "./search.js";

/** Writes the evaluator's program into the plan. One that differs from the plan's must be vouched for. */
export function adoptProgram({ plan, state }: Run, evaluator: Evaluator, vouched: boolean): void {
  const { fingerprint = plan.fingerprint } = evaluator;
  const found = evaluator.files?.(plan.space);
  if (!vouched && fingerprint !== (plan.fingerprint ?? fingerprint)) {
    throw new InputError(`The checkpoint belongs to another command or objective. ${HOW_TO_VOUCH}`);
  }
  plan.fingerprint = fingerprint;
  if (!found) return;
  const known = vouched || state.evaluations === 0 ? {} : (plan.files ?? {});
  const changed = changedFile(known, found);
  if (changed !== undefined) {
    throw new InputError(
      `The checkpoint belongs to another version of "${changed}". Restore that one, or start a new checkpoint. ${HOW_TO_VOUCH}`,
    );
  }
  // A script that is absent while the program is there is taken for one of its outputs, and never compared.
  const hasProgram = Object.keys(presentFiles(found)).length > 0;
  plan.files = { ...(hasProgram ? found : {}), ...known };
}

/**
 * Refuses an outcome that another version of the program may have given. A search whose machine lacks
 * the program learns its files from the first worker that answers.
 */
export function checkProgram(plan: Plan, evaluator: Evaluator, workerFiles?: ProgramFiles): void {
  if (!plan.files) return;
  const changed = changedFile(plan.files, workerFiles ?? evaluator.files?.(plan.space) ?? {});
  if (changed !== undefined) {
    const what = workerFiles
      ? `A worker has another version of "${changed}" than the rest of this search`
      : `"${changed}" changed during the search`;
    throw new InputError(`${what}, so the search stopped before mixing their costs. ${HOW_TO_VOUCH}`);
  }
  if (workerFiles) plan.files = { ...presentFiles(workerFiles), ...plan.files };
}
