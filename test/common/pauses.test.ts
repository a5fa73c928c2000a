import { stat } from "node:fs/promises";
import { afterEach, describe, expect, test, vi } from "vitest";
import { yieldToEventLoop } from "../../src/common/pauses.js";

afterEach(() => vi.unstubAllGlobals());

/** Blocks for long enough to make a pause, and any timer of a millisecond, due. */
const work = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);

describe.each(["with", "without"])("%s setImmediate", (has) => {
  test("timers run between any two stretches of work, also after input and of several computations", async () => {
    await stat(".");
    if (has === "without") vi.stubGlobal("setImmediate", undefined);
    const events = [];
    const timer = setInterval(() => events.at(-1) !== "timer" && events.push("timer"), 1);
    work();
    const compute = async (name) => {
      for (let k = 0; k < 2; k++) {
        await yieldToEventLoop();
        events.push(name);
        work();
      }
    };
    await Promise.all([compute("a"), compute("b")]);
    clearInterval(timer);
    expect(events).toEqual(["timer", "a", "timer", "b", "timer", "a", "timer", "b"]);
  });
});
