// The ridge readout for more cases than their features could be held for.

import { subset } from "../../data/dataset.js";
import type { Fold } from "../../data/splits.js";
import type { Problem } from "../../ensemble/problem.js";
import { type Encoder, encode, encodedWidth } from "../../features/encoder.js";
import type { Algebra } from "../../kernels/algebra.js";
import { type Matrix, pieces, range, takeRows } from "../../math/matrix.js";
import { withPool } from "../../parallel/pool.js";
import { forward } from "../network/forward.js";
import { choosePenalty, type PenaltyRange } from "./penalty.js";
import { BLOCK_CASES, PrimalRidge } from "./primal.js";
import type { Readout } from "./readout.js";
import { sumsTask } from "./tasks.js";

/** Threads take shards of the cases. Their sums are added in order, whichever thread made them. */
const SHARDS = 8;
const MOST_SHARD_CASES = 8192;
/** With fewer features, copying the data to another thread costs more than it saves. */
const WORTH_THREADS = 1000;

/** `fitReadout` in memory that does not grow with the cases. The fold chooses the penalty, and then all cases join the fit. */
export async function fitReadoutInBlocks(
  algebra: Algebra,
  encoders: Encoder[],
  problem: Problem,
  { training, heldOut }: Fold,
  penalties: PenaltyRange,
): Promise<Readout> {
  const { dataset, targets, signal, onProgress } = problem;
  const width = encodedWidth(encoders);
  const threads = width < WORTH_THREADS ? 1 : problem.threads;
  const trained = new Set(training);
  const rest = range(0, dataset.size).filter((i) => !trained.has(i));
  let done = 0;
  return withPool(sumsTask, { encoders, dataset, targets }, { threads, signal }, (pool) =>
    algebra.workspace.scopedAsync(async () => {
      const ridge = new PrimalRidge(algebra, width, targets.columns);
      const add = (cases: Int32Array): Promise<void> => {
        const shards = pieces(
          cases,
          Math.min(Math.max(cases.length / SHARDS, BLOCK_CASES), MOST_SHARD_CASES),
        );
        const early = new Map<number, Float64Array>();
        let next = 0;
        return pool.each(shards, (sums, index) => {
          for (early.set(index, sums); early.has(next); early.delete(next++))
            ridge.merge(early.get(next) as Float64Array);
          done += shards[index].length;
          onProgress?.({ stage: "fitting all cases", fraction: done / dataset.size });
        });
      };
      await add(training);
      const unseen = encode(encoders, subset(dataset, heldOut));
      const heldOutAt = (penalty: number): Matrix => forward(ridge.solve(penalty), unseen);
      const best = await choosePenalty(heldOutAt, takeRows(targets, heldOut), penalties, {
        cheap: false,
        signal,
      });
      await add(rest);
      return { ...best, network: ridge.solve(best.penalty) };
    }),
  );
}
