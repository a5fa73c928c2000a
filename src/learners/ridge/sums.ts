import { yieldToEventLoop } from "../../common/progress.js";
import { type Dataset, subset } from "../../data/dataset.js";
import { type Encoder, encode, encodedWidth } from "../../features/encoder.js";
import { Algebra } from "../../kernels/algebra.js";
import { type Matrix, pieces, takeRows } from "../../math/matrix.js";
import { transferring } from "../../parallel/pool-protocol.js";
import { BLOCK_CASES, PrimalRidge } from "./primal.js";
import type { Features } from "./ridge.js";

export interface SumsSetup {
  encoders: Encoder[];
  dataset: Dataset;
  targets: Matrix;
}

/** A sliding encoder's outputs are coarse, and it always comes first. */
export function asFeatures([first]: readonly Encoder[], matrix: Matrix): Features {
  return { ...matrix, coarse: first.kind === "sliding" ? encodedWidth([first]) & ~3 : 0 };
}

/** Makes the function that gives the summed products of some cases. */
export function gramAccumulator({
  encoders,
  dataset,
  targets,
}: SumsSetup): (cases: Int32Array) => Promise<Float64Array> {
  const algebra = new Algebra();
  return (cases) =>
    algebra.workspace.scopedAsync(async () => {
      const ridge = new PrimalRidge(algebra, encodedWidth(encoders), targets.columns);
      for (const block of pieces(cases, BLOCK_CASES)) {
        ridge.add(asFeatures(encoders, encode(encoders, subset(dataset, block))), takeRows(targets, block));
        await yieldToEventLoop();
      }
      const sums = ridge.sums();
      return transferring(sums, sums);
    });
}
