// Several targets, each learned from all the cases that have it.
import { listOf } from "../../common/text.js";
import { take } from "../../data/dataset.js";
import { type Fit, type Problem, subProblem } from "../../ensemble/problem.js";
import type { NumbersDecoder } from "../../features/targets/decoder.js";
import { learnerKind } from "../../learners/learner.js";
import { range, rowOf, zeros } from "../../math/matrix.js";
import type { Job } from "../fitter.js";
import { checkRefittable } from "../specification.js";
import { fitSpecified } from "../supervised/fit.js";

/** Targets that the same cases have. */
interface Part {
  columns: number[];
  cases: Int32Array;
}

/**
 * Fits one model to each set of targets that the same cases have. Its outputs for the other targets are 0, so that
 * the sum of all the members gives each target its own model's.
 */
export async function fitPartlyMeasured(problem: Problem, job: Job<unknown>): Promise<Fit> {
  const { targets, decoder, signal } = problem;
  if (decoder.kind !== "numbers" || !targets.values.some(Number.isNaN)) return fitSpecified(problem, job);
  checkRefittable(job.specification, "used for targets that some cases lack");
  const parts = partsOf(problem);
  const all = decoder.names.map((_, k) => k);
  const outputs = zeros(targets.rows, targets.columns);
  outputs.values.fill(Number.NaN);
  const whole: Fit = { members: [], heldOut: { cases: range(0, targets.rows), outputs } };
  for (const [p, part] of parts.entries()) {
    const { columns, cases } = part;
    const onProgress: Problem["onProgress"] = (progress) =>
      problem.onProgress?.({ ...progress, fraction: (p + progress.fraction) / parts.length });
    // Once stopped, the targets that are left keep their means.
    if (signal?.aborted && p > 0) return { ...whole, heldOut: undefined };
    // A network of the user's keeps every output, since its `range` and `loss` are written for them all.
    const fitted = job.specification.model.kind === "network" ? all : columns;
    const sources = all.map((k) => (columns.includes(k) ? fitted.indexOf(k) : -1));
    const { members, heldOut, run } = await fitSpecified(
      { ...problemFor(problem, decoder, part, fitted), onProgress },
      job,
    );
    const names = listOf(columns.map((k) => decoder.names[k]));
    whole.members.push(
      ...members.map(({ name, learner, ...member }) => ({
        ...member,
        name: `${name} for ${names}`,
        learner: learnerKind(learner).withOutputs(learner, sources),
      })),
    );
    whole.run ??= run;
    if (!heldOut) whole.heldOut = undefined;
    else {
      for (const [i, index] of take(cases, heldOut.cases).entries())
        for (const k of columns) rowOf(outputs, index)[k] = rowOf(heldOut.outputs, i)[sources[k]];
    }
  }
  return whole;
}

/** In a fold a target may have under two values. It is then predicted by its mean. */
function partsOf({ targets: { rows, columns, values } }: Problem): Part[] {
  const parts = new Map<string, Part>();
  for (let k = 0; k < columns; k++) {
    const cases = range(0, rows).filter((i) => !Number.isNaN(values[i * columns + k]));
    const key = cases.join();
    if (cases.length >= 2) parts.set(key, { cases, columns: [...(parts.get(key)?.columns ?? []), k] });
  }
  return [...parts.values()];
}

/** The problem on the part's cases with an output for each of `fitted`. Every other target is always at its mean. */
function problemFor(
  whole: Problem,
  { means }: NumbersDecoder,
  { columns, cases }: Part,
  fitted: readonly number[],
): Problem {
  const problem = subProblem(whole, cases);
  const { dataset, targets } = problem;
  const target = dataset.target as Extract<Problem["dataset"]["target"], { kind: "numbers" }>;
  const values = target.values.map((value, at) =>
    columns.includes(at % means.length) ? value : means[at % means.length],
  );
  const wanted = zeros(targets.rows, fitted.length);
  for (let i = 0; i < targets.rows; i++)
    for (const k of columns) rowOf(wanted, i)[fitted.indexOf(k)] = rowOf(targets, i)[k];
  return { ...problem, dataset: { ...dataset, target: { ...target, values } }, targets: wanted };
}
