import type { PoolTask } from "../parallel/pool-protocol.js";
import type { Question } from "./answer.js";

/** Gives an answer for each of some cases, on any thread. A worker loads the code only if it is given some. */
export const answerTask: PoolTask<Question, Int32Array, unknown[]> = {
  name: "answer",
  open(question) {
    const ready = import("./answer.js");
    return async (cases) => (await ready).answer(question, cases);
  },
};
