import { Random } from "../../common/random.js";
import { type Dataset, take } from "../../data/dataset.js";
import { type Fold, heldOutBy, makeFolds } from "../../data/splits.js";
import { networkMember } from "../../ensemble/member.js";
import { withProbabilities } from "../../ensemble/probabilities.js";
import type { Problem } from "../../ensemble/problem.js";
import type { BaseModel } from "../../ensemble/select.js";
import { type ColumnsEncoder, fitColumns } from "../../features/columns.js";
import { type Encoder, encodedWidth } from "../../features/encoder.js";
import type { Algebra } from "../../kernels/algebra.js";
import type { Network } from "../../learners/network/shape.js";
import type { HoldOut, RidgeFit } from "../../learners/ridge/fit.js";
import { fitRidge, scoreRidge, solveRidge } from "../../learners/ridge/fit.js";
import { asFeatures, fitRidgeOnFolds } from "../../learners/ridge/folds.js";
import { type PenaltyRange, type PenaltyScore, squaredError } from "../../learners/ridge/penalty.js";
import { type Matrix, range, rowOf, takeRows, zeros } from "../../math/matrix.js";
import type { StoredMatrix } from "../../parallel/algebra.js";
import { withAlgebra } from "../../parallel/with-algebra.js";
import type { EnsembleSpecification } from "../specification.js";

/** A base model of the default ensemble. */
export interface Refittable extends BaseModel {
  /** Fits the same model to the whole of a problem of which it saw a sample. Its outputs are for `heldOutBy(folds)`. */
  refit(problem: Problem, folds: Fold[]): Promise<BaseModel>;
  /** The ensemble's prior favours it, so that another's chance success on a few cases cannot displace it. */
  isFavoured?: boolean;
  /** It gains much from more cases, so a poor result on a sample does not rule it out. */
  gainsFromCases?: boolean;
}

/** A model's held-out result. Without members, its outputs are on the targets' own scale. */
export type Scored = Pick<Refittable, "heldOut" | "error"> & Partial<Refittable>;

/** Cases few enough to compare many candidates on, all held out in the same way. */
export class Validation {
  readonly random: Random;
  /** All the cases in random order. */
  readonly shuffled: Int32Array;
  /** The held-out cases, and their targets. */
  readonly cases: Int32Array;
  readonly wanted: Matrix;
  readonly #holdOut: HoldOut;

  /** Where the problem is a sample of the `whole`, columns are encoded as for that, whose categories it may lack. */
  static async of(
    problem: Problem,
    specification: EnsembleSpecification,
    whole: Dataset = problem.dataset,
  ): Promise<Validation> {
    return new Validation(problem, specification, whole, await fitColumns(whole));
  }

  private constructor(
    readonly problem: Problem,
    readonly specification: EnsembleSpecification,
    readonly whole: Dataset,
    private readonly plain: ColumnsEncoder,
  ) {
    const { dataset, targets, groups, seed } = problem;
    this.random = new Random(seed);
    this.shuffled = this.random.shuffle(range(0, dataset.size));
    // Windows that overlap in time cannot be left out one by one: the latest stretch is held out instead.
    const [fold] = problem.timeline ? makeFolds(problem, 2) : [];
    this.#holdOut = fold ? { fold } : { groups: membersOf(groups) };
    this.cases = fold?.heldOut ?? range(0, dataset.size);
    this.wanted = takeRows(targets, this.cases);
  }

  /** Candidates run at once, so each solve borrows a memory. */
  withAlgebra<T>(work: (algebra: Algebra) => Promise<T>): Promise<T> {
    return withAlgebra(work, this.problem.threads);
  }

  /** Folds that hold out the same cases, for a model whose leave-one-out error has no closed form. */
  folds(count: number): Fold[] {
    return "fold" in this.#holdOut
      ? [this.#holdOut.fold]
      : someFolds({ ...this.problem, timeline: undefined }, count);
  }

  /** A model's error as a multiple of the least of its rivals'. Racing on it keeps time for those that lead. */
  lag(model: Scored, rivals: readonly Refittable[]): number {
    const [own, ...others] = onOneScale([{ members: [], ...model }, ...rivals], this.problem, this.cases);
    return own.error / Math.min(...others.map(({ error }) => error));
  }

  /** The plain columns, if there are any, made to weigh as much as `others` other inputs together. */
  columns(others?: number): ColumnsEncoder[] {
    if (this.whole.columns.length === 0) return [];
    const weight = others === undefined ? 1 : Math.sqrt(others / Math.max(1, encodedWidth([this.plain])));
    return [{ ...this.plain, weight }];
  }

  /** Ridge regression on `features`, which `encoders` made from these cases. */
  async ridge(
    name: string,
    encoders: Encoder[],
    features: StoredMatrix,
    penalties: PenaltyRange,
  ): Promise<Refittable & RidgeFit> {
    const { targets, signal } = this.problem;
    const fitIn = (algebra: Algebra): Promise<RidgeFit> =>
      fitRidge(algebra, asFeatures(encoders, features), targets, this.#holdOut, penalties, signal);
    const fit = await (features.algebra ? fitIn(features.algebra) : this.withAlgebra(fitIn));
    const refit = this.refitter(name, encoders, penalties, fit.penalty);
    return { ...fit, members: [networkMember(name, encoders, fit.network)], refit };
  }

  /** The penalty and the held-out outputs of `ridge`, without its last solve. */
  score(encoders: Encoder[], features: Matrix, penalties: PenaltyRange): Promise<PenaltyScore> {
    const { targets, signal } = this.problem;
    return this.withAlgebra((algebra) =>
      scoreRidge(algebra, asFeatures(encoders, features), targets, this.#holdOut, penalties, signal),
    );
  }

  /** The last solve of `ridge`. */
  solve(encoders: Encoder[], features: Matrix, penalty: number): Promise<Network> {
    return this.withAlgebra((algebra) =>
      solveRidge(algebra, asFeatures(encoders, features), this.problem.targets, penalty),
    );
  }

  /** Makes a ridge model's `refit`, whose search for a penalty starts from the sample's. */
  refitter(
    name: string,
    encoders: Encoder[],
    { least, most }: PenaltyRange,
    penalty: number,
  ): Refittable["refit"] {
    const penalties = { least, usual: Math.round(Math.log10(penalty)), most: most + 3 };
    return async ({ dataset, targets, ...problem }, folds) => {
      const fit = await this.withAlgebra((algebra) =>
        fitRidgeOnFolds(algebra, { encoders, dataset, targets }, folds, penalties, problem),
      );
      return { ...fit, members: [networkMember(name, encoders, fit.network)] };
    };
  }
}

/** Class scores can be blended with probabilities only as probabilities. Favoured scores set the scale themselves. */
export function onOneScale<Base extends BaseModel & Partial<Refittable>>(
  models: Base[],
  { classes }: Problem,
  cases: Int32Array,
): Base[] {
  if (!classes || models.some(({ isFavoured }) => isFavoured)) return models;
  return models.map((model) => withProbabilities(model, take(classes, cases)));
}

/** The result on `cases`, from the `outputs` for what the folds held out, fold after fold. */
export function scoreFolds(
  { targets }: Problem,
  folds: readonly Fold[],
  outputs: Matrix,
  cases: Int32Array,
): Scored {
  const byCase = zeros(targets.rows, targets.columns);
  for (const [k, i] of heldOutBy(folds).entries()) rowOf(byCase, i).set(rowOf(outputs, k));
  const heldOut = takeRows(byCase, cases);
  return { heldOut, error: squaredError(heldOut, takeRows(targets, cases)) };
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
