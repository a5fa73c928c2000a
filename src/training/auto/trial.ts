import { type Matrix, range, takeRows } from "../../common/matrix.js";
import { Random } from "../../common/random.js";
import { type ColumnsEncoder, fitColumns } from "../../encoding/columns.js";
import { type Encoder, encodedWidth } from "../../encoding/encoder.js";
import { Algebra } from "../../kernels/algebra.js";
import type { Network } from "../../network/shape.js";
import type { Problem } from "../fit.js";
import { asFeatures, fitReadoutInBlocks } from "../readout/blocks.js";
import type { PenaltyRange } from "../readout/penalty.js";
import { fitReadout, type Validation } from "../readout/readout.js";
import type { Fold } from "../splits.js";

/** One view of the cases, fitted and tried on held-out ones. */
export interface Candidate {
  name: string;
  encoders: Encoder[];
  network: Network;
  /** One row per held-out case of the trial. */
  heldOut: Matrix;
  error: number;
  /** The swarm that tuned it, and its loss after each iteration. */
  tuning?: { trainer: string; history: number[] };
  /** Fits the same view to the whole of a problem of which the trial saw a sample. */
  grow(problem: Problem, fold: Fold): Promise<Candidate>;
}

/** Cases few enough to compare many views on, all held out in the same way. */
export class Trial {
  readonly algebra = new Algebra();
  readonly random: Random;
  readonly validation: Validation;
  /** The held-out cases, and their targets. */
  readonly cases: Int32Array;
  readonly wanted: Matrix;
  readonly #columns?: ColumnsEncoder;

  constructor(readonly problem: Problem) {
    const { dataset, targets, groups, seed } = problem;
    this.random = new Random(seed);
    this.validation = { groups: membersOf(groups) };
    this.cases = range(0, dataset.size);
    this.wanted = takeRows(targets, this.cases);
    if (dataset.columns.length > 0) this.#columns = fitColumns(dataset);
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
    const usual = Math.round(Math.log10(readout.penalty));
    const grow = async (problem: Problem, fold: Fold): Promise<Candidate> => ({
      ...(await fitReadoutInBlocks(this.algebra, encoders, problem, fold, {
        ...penalties,
        usual,
        most: penalties.most + 3,
      })),
      name,
      encoders,
      grow,
    });
    return { ...readout, name, encoders, grow };
  }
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

/** A change of view must gain this share of the error, or the simpler one stays. */
const WORTH_A_CHANGE = (globalThis as any).T?.worth ?? 0.02;

/**
 * Changes one setting at a time to each of its other choices, keeping whatever lowers the held-out error.
 * It goes round the settings until none helps, for at most `rounds` rounds.
 */
export async function climb<S extends object, C extends { error: number }>(
  start: S,
  choices: { [K in keyof S]?: readonly S[K][] },
  tryOut: (settings: S) => Promise<C>,
  { rounds, giveUpAbove = Infinity }: { rounds: number; giveUpAbove?: number },
): Promise<{ settings: S; result: C }> {
  let best = { settings: start, result: await tryOut(start) };
  if (best.result.error > giveUpAbove) return best;
  const tried = new Set([JSON.stringify(start)]);
  for (let round = 0; round < rounds; round++) {
    for (const key of Object.keys(choices) as (keyof S)[]) {
      for (const choice of choices[key] ?? []) {
        const settings = { ...best.settings, [key]: choice };
        if (tried.has(JSON.stringify(settings))) continue;
        tried.add(JSON.stringify(settings));
        const result = await tryOut(settings);
        if (result.error < (1 - WORTH_A_CHANGE) * best.result.error) best = { settings, result };
      }
    }
  }
  return best;
}
