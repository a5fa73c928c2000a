// The ridge readout for more cases than their features could be held for.
import { type Matrix, takeRows } from "../../common/matrix.js";
import { breathe } from "../../common/progress.js";
import { type Dataset, subset } from "../../data/dataset.js";
import { type Encoder, encode, encodedWidth } from "../../encoding/encoder.js";
import { Algebra } from "../../kernels/algebra.js";
import { forward } from "../../network/forward.js";
import { moving, withPool } from "../../parallel/pool.js";
import type { Problem } from "../fit.js";
import type { Fold } from "../splits.js";
import { choosePenalty, type PenaltyRange } from "./penalty.js";
import { BLOCK_CASES, PrimalRidge } from "./primal.js";
import type { Readout } from "./readout.js";
import type { Features } from "./ridge.js";
import { sumsTask } from "./tasks.js";

/** A thread takes this many cases at a time. The sums are added in order, whichever thread made them. */
const SHARD_CASES = 4096;
/** With fewer features, copying the data to another thread costs more than it saves. */
const WORTH_THREADS = 1000;

export interface SumsSetup {
  encoders: Encoder[];
  dataset: Dataset;
  targets: Matrix;
}

export function featuresOf(encoders: readonly Encoder[], dataset: Dataset): Features {
  return asFeatures(encoders, encode(encoders, dataset));
}

/** A sliding encoder's outputs are coarse, and it always comes first. */
export function asFeatures([first]: readonly Encoder[], matrix: Matrix): Features {
  return { ...matrix, coarse: first.kind === "sliding" ? encodedWidth([first]) & ~3 : 0 };
}

/** Makes the function that gives the summed products of some cases. */
export function summer({
  encoders,
  dataset,
  targets,
}: SumsSetup): (cases: Int32Array) => Promise<Float64Array> {
  const algebra = new Algebra();
  return (cases) =>
    algebra.workspace.scopedAsync(async () => {
      const ridge = new PrimalRidge(algebra, encodedWidth(encoders), targets.columns);
      for (const block of pieces(cases, BLOCK_CASES)) {
        ridge.add(featuresOf(encoders, subset(dataset, block)), takeRows(targets, block));
        await breathe();
      }
      const sums = ridge.sums();
      return moving(sums, sums);
    });
}

export function pieces(cases: Int32Array, most: number): Int32Array[] {
  const count = Math.ceil(cases.length / most);
  const edge = (k: number): number => Math.floor((k * cases.length) / count);
  return Array.from({ length: count }, (_, k) => cases.subarray(edge(k), edge(k + 1)));
}

/** `fitReadout` in memory that does not grow with the cases. The fold chooses the penalty, and then joins the fit. */
export async function fitReadoutInBlocks(
  algebra: Algebra,
  encoders: Encoder[],
  { dataset, targets, threads, signal, onProgress }: Problem,
  { training, heldOut }: Fold,
  penalties: PenaltyRange,
): Promise<Readout> {
  const width = encodedWidth(encoders);
  return algebra.workspace.scopedAsync(async () => {
    const ridge = new PrimalRidge(algebra, width, targets.columns);
    const shards = pieces(training, SHARD_CASES);
    const early = new Map<number, Float64Array>();
    let next = 0;
    await withPool(
      sumsTask,
      { encoders, dataset, targets },
      { threads: width < WORTH_THREADS ? 1 : threads, signal },
      (pool) =>
        pool.each(
          shards.map((shard) => shard.slice()),
          (sums, index) => {
            for (early.set(index, sums); early.has(next); early.delete(next++))
              ridge.merge(early.get(next) as Float64Array);
            onProgress?.({ stage: "fitting all cases", fraction: next / shards.length });
          },
        ),
    );
    const unseen = featuresOf(encoders, subset(dataset, heldOut));
    const wanted = takeRows(targets, heldOut);
    const best = await choosePenalty((penalty) => forward(ridge.solve(penalty), unseen), wanted, penalties, {
      cheap: false,
      signal,
    });
    ridge.add(unseen, wanted);
    return { ...best, network: ridge.solve(best.penalty) };
  });
}
