import { expect, test, vi } from "vitest";
import { trainNetwork } from "../../../../src/learners/network/trainers/train-network.js";
import { Pool, withPool } from "../../../../src/parallel/pool.js";
import { startWorkers } from "../../../support/workers.js";
import { ring, twoClasses } from "./examples.js";

const examples = twoClasses(4000, ring, { width: 64, hidden: [16] });

test.each([
  { trainer: "pso", iterations: 20 },
  { trainer: "qpso", iterations: 30, race: true },
  { trainer: "lbfgs", iterations: 120 },
])("three threads give the result of one: %o", async (options) => {
  await startWorkers(withPool, 3);
  const run = vi.spyOn(Pool.prototype, "run").mockClear();
  const shared = await trainNetwork(examples, { ...options, seed: 1, threads: 3 });
  expect(run.mock.calls.some(([thread]) => thread === 2)).toBe(true);
  expect(shared).toEqual(await trainNetwork(examples, { ...options, seed: 1, threads: 1 }));
});
