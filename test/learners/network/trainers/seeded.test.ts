// Pins what a seed gives for each trainer. After a change that is meant to alter it, run `npx vitest run -u` on this file.
import { expect, test } from "vitest";
import { trainNetwork } from "../../../../src/learners/network/trainers/train-network.js";
import { ring, twoClasses } from "./examples.js";

const TRAINERS = ["lbfgs", "backprop", "pso", "qpso", "kennedy", "cornfield", "cmaes", "bfgs", "random"];

test.each([
  ...TRAINERS.map((trainer) => ({ trainer, iterations: 40 })),
  { trainer: "lbfgs", targetLoss: 0.05 },
  { trainer: "lbfgs", decay: 0.1 },
  { trainer: "pso", maxEvaluations: 500, inertia: { from: 0.9, to: 0.4 } },
  { trainer: "qpso", iterations: 20, race: true },
  { loss: "error-rate", iterations: 20 },
  { loss: "f1", maxEvaluations: 100 },
])("%j", async (options) => {
  const { weights, history, ...rest } = await trainNetwork(twoClasses(150, ring), { seed: 5, ...options });
  const sums = [weights, history.loss, history.evaluations].map((list) => list.reduce((a, b) => a + b));
  expect(JSON.stringify({ ...rest, sums })).toMatchSnapshot();
});
