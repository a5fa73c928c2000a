// Keeps a search to one program: on resuming, and for each outcome.
import { InputError } from "../common/errors.js";
import type { Evaluator } from "./evaluators/evaluator.js";
import { changedFile, howToVouch, OUTPUT, type ProgramFiles, presentFiles } from "./evaluators/program.js";
import type { SearchPlan } from "./plan.js";
import type { Search } from "./search.js";

/** Writes the evaluator's program into the plan. One that differs from the plan's must be vouched for. */
export function adoptProgram({ plan, log }: Search, evaluator: Evaluator, vouched: boolean): void {
  const { fingerprint = plan.fingerprint } = evaluator;
  const found = evaluator.files?.(plan.space);
  if (!vouched && fingerprint !== (plan.fingerprint ?? fingerprint)) {
    throw new InputError(`The checkpoint belongs to another command or objective. ${howToVouch()}`);
  }
  plan.fingerprint = fingerprint;
  if (!found) return;
  const known = vouched || log.state.evaluations === 0 ? {} : (plan.files ?? {});
  const changed = changedFile(known, found);
  if (changed !== undefined) {
    throw new InputError(
      `The checkpoint belongs to another version of "${changed}". Restore that one, or start a new checkpoint. ${howToVouch()}`,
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
export function checkProgram(plan: SearchPlan, evaluator: Evaluator, workerFiles?: ProgramFiles): void {
  if (!plan.files) return;
  const found = workerFiles ?? evaluator.files?.(plan.space) ?? {};
  const changed = changedFile(plan.files, found);
  if (changed !== undefined) {
    const what = workerFiles
      ? `A worker has another version of "${changed}" than the rest of this search`
      : `"${changed}" changed during the search`;
    throw new InputError(`${what}, so the search stopped before mixing their costs. ${howToVouch()}`);
  }
  const outputs = Object.entries(found).filter(([, digest]) => digest === OUTPUT);
  plan.files = { ...presentFiles(workerFiles ?? {}), ...plan.files, ...Object.fromEntries(outputs) };
}
