// Work for the thread pool. A worker loads the code behind a task only when it is given one.
import type { Matrix } from "../../common/matrix.js";
import type { Task } from "../../parallel/pool.js";
import type { SlideSetup } from "../auto/sliding-view.js";
import type { SumsSetup } from "./blocks.js";

export const sumsTask: Task<SumsSetup, Int32Array, Float64Array> = {
  name: "sums",
  open: (setup) => {
    const ready = import("./blocks.js").then(({ summer }) => summer(setup));
    return async (cases) => (await ready)(cases);
  },
};

export const slideTask: Task<SlideSetup, Int32Array, Matrix> = {
  name: "slide",
  open: (setup) => {
    const ready = import("../auto/sliding-view.js").then(({ slider }) => slider(setup));
    return async (cases) => (await ready)(cases);
  },
};
