import type { Watch } from "../common/progress.js";
import { type Dataset, subset, take } from "../data/dataset.js";
import { renumber } from "../data/groups.js";
import type { Splittable } from "../data/splits.js";
import type { Decoder, Value } from "../features/targets/decoder.js";
import { type Matrix, takeRows } from "../math/matrix.js";
import type { Member } from "./member.js";

/** What every way of fitting members is given. All its cases have a target. */
export interface Problem extends Watch, Splittable {
  dataset: Dataset;
  /**
   * The encoded targets: one-hot rows of 0 and 1 for classes; otherwise centred and scaled numbers
   * or curve coefficients, so that squared error here is the error to minimise.
   */
  targets: Matrix;
  decoder: Decoder;
  /** The predictions that outputs for these cases stand for, in the user's labels or units. */
  decode(outputs: Matrix, dataset: Dataset): Value[];
  /** The most threads to use. The result does not depend on it. */
  threads: number;
}

/** The trainer that ran, and its loss after each iteration. */
export interface TrainerRun {
  trainer: string;
  history: number[];
  /** The GPU adapter that found the losses. */
  adapter?: string;
}

export interface Fit {
  members: Member[];
  /** The combined outputs for some or all of the cases, from weights that never saw their groups. */
  heldOut?: { cases: Int32Array; outputs: Matrix };
  /** Absent where the weights were solved for outright. */
  run?: TrainerRun;
}

/** The same problem on some of its cases. */
export function subProblem(problem: Problem, cases: Int32Array): Problem {
  const { dataset, targets, classes, groups, timeline } = problem;
  return {
    ...problem,
    dataset: subset(dataset, cases),
    targets: takeRows(targets, cases),
    classes: classes && take(classes, cases),
    groups: renumber(take(groups, cases)),
    timeline: timeline && { from: take(timeline.from, cases), to: take(timeline.to, cases) },
  };
}
