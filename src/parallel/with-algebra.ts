// Lends memories for algebra. They serve again, since fresh pages cost more than small solves.
import { Algebra } from "../kernels/algebra.js";
import { afterIdling } from "./idle.js";
import { renewWorkers } from "./workers.js";

/** Work that needs less than this fraction of a memory is no reason to keep it. */
const WORTH_KEEPING = 1 / 8;

interface Spare {
  algebra: Algebra;
  lastNeeded: number;
  stopIdling?(): void;
}

/** The largest comes last. */
const spares: Spare[] = [];

/** Lends `work` an `Algebra`, with the largest memory that is free. */
export async function withAlgebra<T>(work: (algebra: Algebra) => Promise<T>, threads = 1): Promise<T> {
  const spare = spares.pop() ?? { algebra: new Algebra(), lastNeeded: performance.now() };
  const { algebra } = spare;
  const { workspace } = algebra;
  const drop = (): void => {
    if (workspace.isShared) renewWorkers();
  };
  spare.stopIdling?.();
  algebra.threads = threads;
  workspace.peak = 0;
  const result = await workspace
    .scopedAsync(() => work(algebra))
    .catch((error) => {
      // A worker may still be writing, so this memory cannot serve again.
      drop();
      throw error;
    });
  if (workspace.peak >= WORTH_KEEPING * workspace.size) spare.lastNeeded = performance.now();
  spares.push(spare);
  spares.sort((a, b) => a.algebra.workspace.size - b.algebra.workspace.size);
  spare.stopIdling = afterIdling(() => {
    spares.splice(spares.indexOf(spare), 1);
    drop();
  }, spare.lastNeeded);
  return result;
}
