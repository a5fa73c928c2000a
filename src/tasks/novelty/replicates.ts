// A sample is often measured a few times over. Its replicates lie far closer to each other than a new sample
// ever will, so they must not vouch for each other.

import { mapWithPauses } from "../../common/pauses.js";
import type { Dataset } from "../../data/dataset.js";
import { encodeOnThreads } from "../../features/encode-on-threads.js";
import { distancesTo } from "../../kernels/distances.js";
import { range, rowOf, spreadCases } from "../../math/matrix.js";
import { median } from "../../math/statistics.js";
import { BUDGETS, valueEncoders } from "./features.js";

/** Among more cases, a few replicates hardly move the scorers. */
const MOST_CASES = 3000;
const MOST_REPLICATES = 10;
const FEWEST_SAMPLES = 5;
const PROBED_CASES = 100;
/** The usual distance grows by this factor past a case's replicates, and this much more than by chance. */
const CLEAR_GAP = { factor: 1.5, overChance: 4 };

/** A key per case that its replicates share, or nothing if the data has none. */
export async function findReplicates(dataset: Dataset): Promise<string[] | undefined> {
  const { size, windows } = dataset;
  if (windows || size > MOST_CASES) return undefined;
  const rows = await encodeOnThreads(await valueEncoders(dataset, BUDGETS.detector), dataset, { threads: 1 });
  const measure = distancesTo(rows, true);
  const distancesFrom = (i: number): Float32Array =>
    measure({ ...rows, rows: 1, values: rowOf(rows, i) }).values.map(Math.sqrt);
  const others = othersPerSample(
    await mapWithPauses(spreadCases(size, PROBED_CASES), (i) => distancesFrom(i).sort()),
  );
  if (others === undefined) return undefined;
  const nearest = await mapWithPauses(range(0, size), (i) => {
    const distances = distancesFrom(i);
    const reach = distances.toSorted()[others];
    return range(0, size).filter((k) => distances[k] <= reach);
  });
  return nearest.map((near, i) => `${near.find((k) => nearest[k].includes(i))}`);
}

/**
 * The rank after which the `sorted` distances from a case usually jump. Among independent cases, rank × the
 * logarithm of the step to the next rank is alike at every rank, whatever the dimension of the data.
 */
function othersPerSample(sorted: Float32Array[]): number | undefined {
  const stepAfter = (rank: number): number =>
    median(sorted.map((own) => Math.log(own[rank + 1] / own[rank]) || 0)) ?? Number.NaN;
  return range(
    1,
    Math.max(1, Math.min(MOST_REPLICATES, Math.floor(sorted[0].length / FEWEST_SAMPLES))),
  ).findLast(
    (rank) =>
      stepAfter(rank) > Math.log(CLEAR_GAP.factor) &&
      Number.isFinite(stepAfter(rank)) &&
      [rank + 1, rank + 2].every(
        (later) => rank * stepAfter(rank) > CLEAR_GAP.overChance * later * stepAfter(later),
      ),
  );
}
