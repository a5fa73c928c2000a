import { yieldToEventLoop } from "../../common/progress.js";
import { subset } from "../../data/dataset.js";
import { asChanges } from "../../data/readings.js";
import type { Fold } from "../../data/splits.js";
import type { Member } from "../../ensemble/member.js";
import type { Problem } from "../../ensemble/problem.js";
import { type Encoder, encode, encodedWidth } from "../../features/encoder.js";
import { Algebra } from "../../kernels/algebra.js";
import { forward } from "../../learners/network/forward.js";
import { choosePenalty, type PenaltyRange } from "../../learners/ridge/penalty.js";
import { BLOCK_CASES, PrimalRidge } from "../../learners/ridge/primal.js";
import { type Matrix, pieces, range, takeRows, zeros } from "../../math/matrix.js";
import type { View } from "./significance.js";

/** Up to this many inputs, every penalty is tried. */
const QUICK_TO_SOLVE = 200;

export type Design = Pick<Member, "name" | "encoders" | "relative"> & Pick<View, "proof">;

/** Tries ridge readouts on several folds at once. Each window is encoded and multiplied only once. */
export class Backtest {
  /** The held-out cases, fold after fold. */
  readonly cases: Int32Array;
  readonly #algebra = new Algebra();
  readonly #wanted: Matrix;
  /** The cases, parted by which folds train on them: fold k does if bit k of the key is set. */
  readonly #parts = new Map<number, number[]>();

  constructor(
    readonly problem: Problem,
    readonly folds: Fold[],
  ) {
    this.cases = Int32Array.from(folds.flatMap(({ heldOut }) => Array.from(heldOut)));
    this.#wanted = takeRows(problem.targets, this.cases);
    const keys = new Int32Array(problem.dataset.size);
    for (const [k, { training }] of folds.entries()) for (const i of training) keys[i] |= 1 << k;
    for (const i of range(0, keys.length)) {
      if (!this.#parts.has(keys[i])) this.#parts.set(keys[i], []);
      this.#parts.get(keys[i])?.push(i);
    }
  }

  /** The readout of a design with the penalty that does best over the folds. */
  readout({ proof, ...design }: Design, penalties: PenaltyRange): Promise<View & { error: number }> {
    const { targets, signal } = this.problem;
    const dataset = design.relative ? asChanges(this.problem.dataset) : this.problem.dataset;
    const { encoders } = design;
    const { workspace } = this.#algebra;
    return workspace.scopedAsync(async () => {
      const all = this.#ridge(encoders);
      const ridges = this.folds.map(() => this.#ridge(encoders));
      for (const [key, cases] of this.#parts) {
        const sums = await workspace.scopedAsync(async () => {
          const ridge = this.#ridge(encoders);
          for (const block of pieces(Int32Array.from(cases), BLOCK_CASES)) {
            ridge.add({ ...encode(encoders, subset(dataset, block)), coarse: 0 }, takeRows(targets, block));
            await yieldToEventLoop();
            signal?.throwIfAborted();
          }
          return ridge.sums();
        });
        for (const ridge of [all, ...ridges.filter((_, k) => key & (1 << k))]) ridge.merge(sums);
      }
      const unseen = this.folds.map(({ heldOut }) => encode(encoders, subset(dataset, heldOut)));
      const { penalty, heldOut, error } = await choosePenalty(
        (tried) => stack(ridges.map((ridge, k) => forward(ridge.solve(tried), unseen[k]))),
        this.#wanted,
        penalties,
        { cheap: encodedWidth(encoders) <= QUICK_TO_SOLVE, signal },
      );
      const members = [{ ...design, network: all.solve(penalty), share: 1 }];
      return { heldOut, error, proof, fit: async () => ({ members, trainer: "ridge" }) };
    });
  }

  #ridge(encoders: Encoder[]): PrimalRidge {
    return new PrimalRidge(this.#algebra, encodedWidth(encoders), this.problem.targets.columns);
  }
}

function stack(parts: Matrix[]): Matrix {
  const whole = zeros(
    parts.reduce((sum, { rows }) => sum + rows, 0),
    parts[0].columns,
  );
  let at = 0;
  for (const { values } of parts) {
    whole.values.set(values, at);
    at += values.length;
  }
  return whole;
}
