import { afterEach, describe, expect, test, vi } from "vitest";
import { train } from "../../dist/index.js";
import { withPool } from "../../dist/parallel/pool.js";
import { withSharedReadings } from "../../dist/parallel/shared-data.js";
import { waves } from "./cases.js";

afterEach(() => vi.unstubAllGlobals());

const startWorkers = (threads) =>
  withPool({ name: "none", open() {} }, {}, { threads }, (pool) => pool.started());

/** Curves long enough, and many enough, for every stage to be divided among threads. */
const { curves: short, labels } = waves(320, 1, 0.6);
const curves = short.map((curve) => Array.from({ length: 512 }, (_, k) => curve[k % curve.length]));
const data = { curves, targets: labels };
let alone = "";

describe.each(["with", "without"])("%s shared memory", (memory) => {
  test("three threads give the model of one", async () => {
    alone ||= JSON.stringify(await train(data, { seed: 1, threads: 1 }));
    await startWorkers(3);
    if (memory === "without") vi.stubGlobal("SharedArrayBuffer", undefined);
    expect(JSON.stringify(await train(data, { seed: 1, threads: 3 })) === alone).toBe(true);
  });
});

test("threads are sent the readings without a copy, and channels still share their times", async () => {
  const [values, times] = [2 ** 21 + 5, 3].map((length) => Float64Array.from({ length }, (_, k) => k));
  const cases = {
    channels: [
      { values, times },
      { values: times, times },
    ],
  };
  const { channels } = await withSharedReadings(cases, 2);
  expect(channels[0].values.buffer).toBeInstanceOf(SharedArrayBuffer);
  expect(channels[0].values.every((value, k) => value === k)).toBe(true);
  expect(channels[1].times).toBe(channels[0].times);
  expect(await withSharedReadings(cases, 1)).toBe(cases);
});
