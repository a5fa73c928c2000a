import { Random } from "../../common/random.js";
import { type Fold, makeFolds } from "../../data/splits.js";
import type { Problem } from "../../ensemble/problem.js";
import { type ColumnsEncoder, fitColumns } from "../../features/columns.js";
import { type Encoder, encodedWidth } from "../../features/encoder.js";
import type { Algebra } from "../../kernels/algebra.js";
import type { Network } from "../../learners/network/shape.js";
import { fitReadoutInBlocks } from "../../learners/ridge/folds.js";
import type { PenaltyRange } from "../../learners/ridge/penalty.js";
import { fitReadout, type Validation } from "../../learners/ridge/readout.js";
import { asFeatures } from "../../learners/ridge/sums.js";
import { type Matrix, range, takeRows } from "../../math/matrix.js";

/** One view of the cases, fitted and tried on held-out ones. */
export interface Candidate {
  name: string;
  encoders: Encoder[];
  network: Network;
  /** One row per held-out case of the trial. */
  heldOut: Matrix;
  error: number;
  /** The trainer that ran, other than ridge, and its loss after each iteration. */
  run?: { trainer: string; history: number[] };
  /** Fits the same view to the whole of a problem of which the trial saw a sample. */
  grow(problem: Problem, fold: Fold): Promise<Candidate>;
}

/** Cases few enough to compare many views on, all held out in the same way. */
export class Trial {
  readonly random: Random;
  readonly validation: Validation;
  /** The held-out cases, and their targets. */
  readonly cases: Int32Array;
  readonly wanted: Matrix;
  readonly #columns?: ColumnsEncoder;

  /** Where the problem is a sample, `columns` should be fitted to all cases, whose categories it may lack. */
  constructor(
    readonly problem: Problem,
    readonly algebra: Algebra,
    columns: ColumnsEncoder = fitColumns(problem.dataset),
  ) {
    const { dataset, targets, groups, seed } = problem;
    this.random = new Random(seed);
    // Windows that overlap in time cannot be left out one by one: the latest stretch is held out instead.
    const [fold] = problem.timeline ? makeFolds(problem, 2) : [];
    this.validation = fold ? { fold } : { groups: membersOf(groups) };
    this.cases = fold?.heldOut ?? range(0, dataset.size);
    this.wanted = takeRows(targets, this.cases);
    if (dataset.columns.length > 0) this.#columns = columns;
  }

  /** Folds that hold out the trial's held-out cases, for a view that has no closed form. */
  folds(count: number): Fold[] {
    return "fold" in this.validation
      ? [this.validation.fold]
      : someFolds({ ...this.problem, timeline: undefined }, count);
  }

  /** The plain columns, if there are any, made to weigh as much as `rivals` other inputs together. */
  columns(rivals?: number): ColumnsEncoder[] {
    if (!this.#columns) return [];
    const emphasis =
      rivals === undefined ? 1 : Math.sqrt(rivals / Math.max(1, encodedWidth([this.#columns])));
    return [{ ...this.#columns, emphasis }];
  }

  /** A ridge readout of `features`, which `encoders` made from the trial's cases. */
  async readout(
    name: string,
    encoders: Encoder[],
    features: Matrix,
    penalties: PenaltyRange,
  ): Promise<Candidate & { penalty: number }> {
    const { targets, signal } = this.problem;
    const readout = await fitReadout(
      this.algebra,
      asFeatures(encoders, features),
      targets,
      this.validation,
      penalties,
      signal,
    );
    return { ...readout, name, encoders, grow: this.grower(name, encoders, penalties, readout.penalty) };
  }

  /** Makes a readout's `grow`, whose search for a penalty starts from the sample's. */
  grower(
    name: string,
    encoders: Encoder[],
    { least, most }: PenaltyRange,
    penalty: number,
  ): Candidate["grow"] {
    const penalties = { least, usual: Math.round(Math.log10(penalty)), most: most + 3 };
    const grow = async (problem: Problem, fold: Fold): Promise<Candidate> => {
      const readout = await fitReadoutInBlocks(this.algebra, encoders, problem, fold, penalties);
      return { ...readout, name, encoders, grow };
    };
    return grow;
  }
}

/** `makeFolds`, which splits the cases one by one where no group or stretch of time can be held out. */
export function someFolds(problem: Problem, count: number): Fold[] {
  const folds = makeFolds(problem, count);
  if (folds.length > 0) return folds;
  return makeFolds({ ...problem, timeline: undefined, groups: range(0, problem.dataset.size) }, count);
}

/** The cases of each group. A single group could not be held out, so then each case is its own. */
export function membersOf(groups: Int32Array): Int32Array[] {
  const members: number[][] = [];
  groups.forEach((group, i) => {
    members[group] ??= [];
    members[group].push(i);
  });
  return (members.length > 1 ? members : members[0].map((i) => [i])).map((cases) => Int32Array.from(cases));
}
