import { expect, test, vi } from "vitest";
import { gradientTask } from "../../../../src/learners/network/trainers/tasks.js";
import { trainNetwork } from "../../../../src/learners/network/trainers/train-network.js";
import { Pool, withPool } from "../../../../src/parallel/pool.js";
import { ring, twoClasses } from "./examples.js";

const examples = twoClasses(4000, ring, { width: 64, hidden: [16] });

test.each([
  { trainer: "pso", iterations: 20 },
  { trainer: "qpso", iterations: 30, race: true },
  { trainer: "lbfgs", iterations: 120 },
])("three threads give the result of one: %o", async (options) => {
  const setup = { ...twoClasses(1, ring), loss: "squared" };
  expect(await withPool(gradientTask, setup, { threads: 3 }, (pool) => pool.started())).toBe(3);
  const run = vi.spyOn(Pool.prototype, "run").mockClear();
  const shared = await trainNetwork(examples, { ...options, seed: 1, threads: 3 });
  expect(run.mock.calls.some(([thread]) => thread === 2)).toBe(true);
  expect(shared).toEqual(await trainNetwork(examples, { ...options, seed: 1, threads: 1 }));
});
