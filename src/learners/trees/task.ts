import type { PoolTask } from "../../parallel/pool-protocol.js";
import type { Boosted, BoostingRun, BoostingSetup } from "./boost.js";

/** Boosts one fold on any thread. A worker loads the code only if it is given one. */
export const boostTask: PoolTask<BoostingSetup, BoostingRun, Boosted> = {
  name: "boost",
  isLong: true,
  open(data, signal) {
    const ready = import("./boost.js").then(({ booster }) => booster(data, signal));
    return async (run) => (await ready)(run);
  },
};
