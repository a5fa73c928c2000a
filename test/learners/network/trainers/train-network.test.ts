import { describe, expect, test } from "vitest";
import { trainNetwork } from "../../../../src/learners/network/trainers/train-network.js";
import { takeRows } from "../../../../src/math/matrix.js";
import { naiveLoss } from "../reference.js";
import { errorRate, ring, twoClasses } from "./examples.js";

const examples = twoClasses(150, ring);
const train = (options) => trainNetwork(examples, { seed: 1, ...options });

describe.each(["qpso", "pso", "backprop", "lbfgs"])("%s", (trainer) => {
  test("learns a ring, and reports the loss of the weights that it returns", async () => {
    const { weights, loss, history, iterations, evaluations } = await train({ trainer, decay: 0 });
    expect(errorRate(examples, weights)).toBeLessThan(0.06);
    expect(loss).toBeCloseTo(naiveLoss({ ...examples, loss: "cross-entropy" }, weights), 3);
    expect(history.loss).toHaveLength(iterations);
    expect(history.loss).toEqual(history.loss.toSorted((a, b) => b - a));
    expect([history.loss.at(-1), history.evaluations.at(-1)]).toEqual([loss, evaluations]);
  });

  test("depends on the seed alone", async () => {
    const run = (seed) => train({ trainer, seed, iterations: 20 });
    expect(await run(1)).toEqual(await run(1));
    expect((await run(1)).weights).not.toEqual((await run(2)).weights);
  });

  test.each([1, 5, 61])("spends a budget of %i exactly", async (maxEvaluations) => {
    expect(await train({ trainer, maxEvaluations })).toMatchObject({
      evaluations: maxEvaluations,
      stopReason: "maxEvaluations",
    });
  });

  test("stops as soon as it reaches the target", async () => {
    const { stopReason, history } = await train({ trainer, targetLoss: 0.4 });
    expect(stopReason).toBe("target");
    expect(history.loss.filter((loss) => loss <= 0.4)).toHaveLength(1);
  });

  test("gives its best so far when aborted", async () => {
    const controller = new AbortController();
    const onProgress = ({ fraction }) => fraction >= 0.1 && controller.abort();
    const aborted = await train({ trainer, iterations: 100, signal: controller.signal, onProgress });
    expect(aborted).toEqual({ ...(await train({ trainer, iterations: 10 })), stopReason: "signal" });
  });
});

test("auto follows the gradient where there is one, unless a setting asks for another trainer", async () => {
  const trainerFor = async (options) => (await train({ iterations: 1, ...options })).trainer;
  expect(await trainerFor({})).toBe("lbfgs");
  expect(await trainerFor({ loss: "error-rate" })).toBe("lbfgs+pso");
  expect(await trainerFor({ loss: "error-rate", range: 3 })).toBe("pso");
  expect(await trainerFor({ loss: () => 0 })).toBe("pso");
  expect(await trainerFor({ race: true })).toBe("pso");
  expect(await trainerFor({ swarmSize: 5 })).toBe("pso");
  expect(await trainerFor({ swarmSize: 5, mutationProbability: 0 })).toBe("qpso");
  expect(await trainerFor({ momentum: 0 })).toBe("backprop");
});

test("a swarm keeps each weight within its own range", async () => {
  const range = Array.from({ length: 32 }, (_, i) => [0.5, [1, 2], [-3, -3]][i % 3]);
  const { weights } = await train({ trainer: "qpso", range, iterations: 30 });
  const inRange = (weight, i) => [Math.abs(weight) <= 0.5, weight >= 1 && weight <= 2, weight === -3][i % 3];
  expect(weights.every(inRange)).toBe(true);
  await expect(train({ range: [1, 2] })).rejects.toThrow("has 2 entries, but this 2-6-2 network has 32");
});

test("a researcher's own optimiser trains a network", async () => {
  const climber = ({ bounds, random }) => {
    let best = { x: bounds.map(() => 0), cost: Number.POSITIVE_INFINITY };
    let x = best.x;
    return {
      ask() {
        x = best.x.map((weight) => weight + random() - 0.5);
        return [x];
      },
      tell([cost]) {
        if (cost < best.cost) best = { x, cost };
      },
    };
  };
  const { weights, evaluations, trainer } = await train({ trainer: climber, maxEvaluations: 3000 });
  expect([trainer, evaluations]).toEqual(["custom", 3000]);
  expect(errorRate(examples, weights)).toBeLessThan(0.15);
});

test("a long history is thinned evenly, and ends with the last iteration", async () => {
  const { history } = await trainNetwork(twoClasses(4, ring), {
    seed: 1,
    trainer: "backprop",
    iterations: 25_001,
  });
  expect(history.evaluations).toEqual([...Array.from({ length: 6250 }, (_, i) => 4 * (i + 1)), 25_001]);
});

test("racing matches the exact loss on cases sorted by class, and reports no estimate", async () => {
  const sorted = twoClasses(2000, ring);
  const order = [...sorted.classes.keys()].sort((a, b) => sorted.classes[a] - sorted.classes[b]);
  const set = {
    shape: sorted.shape,
    inputs: takeRows(sorted.inputs, order),
    targets: takeRows(sorted.targets, order),
  };
  const run = (race) => trainNetwork(set, { seed: 1, trainer: "pso", iterations: 300, decay: 0.001, race });
  const [exact, raced] = [await run(false), await run(true)];
  expect(raced.loss).toBeLessThan(1.05 * exact.loss);
  const penalty = 0.0005 * Math.hypot(...raced.weights) ** 2;
  expect(raced.loss).toBeCloseTo(naiveLoss({ ...set, loss: "cross-entropy" }, raced.weights) + penalty, 3);
});
