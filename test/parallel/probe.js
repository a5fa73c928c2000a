// A task that shows where and how it ran. As a worker's entry file, this also serves it.
import { isMainThread, workerData } from "node:worker_threads";
import { InputError, OptionError } from "../../dist/common/errors.js";
import { transferring, withPool } from "../../dist/parallel/pool.js";
import { serve } from "../../dist/parallel/pool-serve.js";

const errors = {
  input: new InputError("Bad cell."),
  option: new OptionError("seed", "is odd."),
  range: new RangeError("Too far."),
};

/** Returns only once two threads are inside it. */
function meet(arrivals) {
  Atomics.add(arrivals, 0, 1);
  Atomics.notify(arrivals, 0);
  Atomics.wait(arrivals, 0, 1, 60_000);
  return isMainThread ? "caller" : "worker";
}

/** In all pools together. */
let served = 0;

export const probe = {
  name: "probe",
  open({ scale }) {
    let count = 0;
    return (input) => {
      if (input.fail === "exit") process.exit(7);
      if (input.fail) throw errors[input.fail];
      if (input.count) return ++count;
      if (input.served) return ++served;
      if (input.meet) return meet(input.meet);
      if (input.nest) return withPool(probe, {}, { threads: 4 }, (pool) => pool.claim());
      while (input.spin);
      if (!input.values) return scale * input.times;
      const scaled = input.values.map((value) => scale * value);
      return transferring(scaled, scaled);
    };
  },
};

if (workerData === "serve") serve([probe]);
