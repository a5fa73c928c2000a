import type { Fold } from "../../data/splits.js";
import type { Matrix } from "../../math/matrix.js";
import type { PoolTask } from "../../parallel/pool-protocol.js";
import type { Hyperparameters, NetworkData } from "./feed-forward-fit.js";

/** Tries a network on one fold, on any thread. A worker loads the code only if it is given one. */
export const feedForwardTask: PoolTask<NetworkData, { settings: Hyperparameters; fold: Fold }, Matrix> = {
  name: "feed-forward",
  isLong: true,
  open(data, signal) {
    const ready = import("./feed-forward-fit.js");
    return async ({ settings, fold }) => (await ready).tryOnFold({ ...data, signal }, settings, fold);
  },
};
