// Several targets, each learned from all the cases that have it.
import { listOf } from "../../common/text.js";
import { take } from "../../data/dataset.js";
import type { Member } from "../../ensemble/member.js";
import { type Fit, type Problem, subProblem } from "../../ensemble/problem.js";
import type { NumbersDecoder } from "../../features/targets/decoder.js";
import { perWeight } from "../../learners/network/shape.js";
import { range, zeros } from "../../math/matrix.js";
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
  const outputs = zeros(targets.rows, targets.columns);
  outputs.values.fill(Number.NaN);
  const whole: Fit = { members: [], heldOut: { cases: range(0, targets.rows), outputs } };
  for (const [p, part] of parts.entries()) {
    const { columns, cases } = part;
    const onProgress: Problem["onProgress"] = (progress) =>
      problem.onProgress?.({ ...progress, fraction: (p + progress.fraction) / parts.length });
    // Once stopped, the targets that are left keep their means.
    if (signal?.aborted && p > 0) return { ...whole, heldOut: undefined };
    const { members, heldOut, run } = await fitSpecified(
      { ...problemFor(problem, decoder, part), onProgress },
      job,
    );
    const names = listOf(columns.map((k) => decoder.names[k]));
    whole.members.push(
      ...members.map((member) => ({ ...onlyFor(member, columns), name: `${member.name} for ${names}` })),
    );
    whole.run ??= run;
    if (!heldOut) whole.heldOut = undefined;
    else {
      for (const [i, index] of take(cases, heldOut.cases).entries())
        for (const k of columns)
          outputs.values[index * targets.columns + k] = heldOut.outputs.values[i * targets.columns + k];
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

/** The problem on the part's cases, in which every other target is always at its mean. */
function problemFor(whole: Problem, { means }: NumbersDecoder, { columns, cases }: Part): Problem {
  const problem = subProblem(whole, cases);
  const { dataset, targets } = problem;
  const isOwn = (at: number): boolean => columns.includes(at % means.length);
  const target = dataset.target as Extract<Problem["dataset"]["target"], { kind: "numbers" }>;
  const values = target.values.map((value, at) => (isOwn(at) ? value : means[at % means.length]));
  return {
    ...problem,
    dataset: { ...dataset, target: { ...target, values } },
    targets: { ...targets, values: targets.values.map((value, at) => (isOwn(at) ? value : 0)) },
  };
}

/** A network that was trained by search only comes near 0 for the other targets, so their units are cleared. */
function onlyFor(member: Member, columns: number[]): Member {
  const { learner } = member;
  if (learner.kind !== "network") return member;
  const kept = perWeight(learner, ({ isOutput, unit }) => Number(!isOutput || columns.includes(unit)));
  return {
    ...member,
    learner: { ...learner, weights: learner.weights.map((weight, at) => weight * kept[at]) },
  };
}
