import fc from "fast-check";
import { afterAll, expect, it } from "vitest";
import { scatter } from "../../src/optimize/box.js";
import { readCheckpoint } from "../../src/optimize/checkpoint.js";
import { Driver } from "../../src/optimize/driver.js";
import { evaluatorOf } from "../../src/optimize/evaluators/function-evaluator.js";
import { METHOD_NAMES } from "../../src/optimize/index.js";
import { compareScores } from "../../src/optimize/observation.js";
import { SAMPLERS } from "../../src/optimize/samplers/registry.js";
import { Search } from "../../src/optimize/search.js";
import { checkpointAfter, cube, sphere } from "./support.js";

// A sampler that has no memory but the log: three random points, each moved to lie near one of the best so far.
SAMPLERS.nearBest = {
  keepsHistory: () => true,
  start({ box, random }, saved) {
    const state = saved ?? { random };
    const n = box.lower.length;
    return {
      state,
      suggest(log) {
        const rows = scatter(new Float64Array(3 * n), box, state.random);
        const best = log.state.known.toSorted(compareScores);
        return rows.map((x, k) =>
          best.length < 3 ? x : 0.1 * x + 0.9 * best[Math.floor(k / n)].point[k % n],
        );
      },
    };
  },
};
afterAll(() => delete SAMPLERS.nearBest);

const options = {
  bounds: cube(2),
  method: "nearBest",
  seed: 1,
  start: [
    [4.5, 0],
    [-3, 3],
  ],
};
const cost = (x) => (x[0] > 2 ? Number.NaN : sphere(x));

async function search(maxEvaluations, checkpoint?, evaluator = evaluatorOf(cost)) {
  const own = new Search(options, checkpoint);
  await new Driver(own, evaluator, { maxEvaluations }).run();
  return own;
}

it("a sampler can learn from every trial, failed ones too", async () => {
  const { log } = await search(92);
  expect(log.state.known).toHaveLength(92);
  expect(log.state.known.map((trial) => trial.cost)).toEqual(
    log.state.known.map(({ point }) => (point[0] > 2 ? Infinity : sphere([...point]))),
  );
  expect(log.state.known[0].cost).toBe(Infinity);
  expect(log.best.value).toBeLessThan(0.05);
});

it("such a sampler resumes exactly after any trial, in whatever order trials finish", async () => {
  const backwards = {
    evaluate(trials, report) {
      for (const k of [...trials.keys()].reverse())
        report(k, Number.isNaN(cost(trials[k].x)) ? { error: "NaN" } : { cost: cost(trials[k].x) });
    },
  };
  const { known, best } = (await search(41)).log.state;
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 40 }), async (cut) => {
      const checkpoint = JSON.stringify((await search(cut)).checkpoint());
      expect((await search(41, checkpoint, backwards)).log.state).toMatchObject({ known, best });
    }),
    { seed: 1, numRuns: 30 },
  );
});

it.each(METHOD_NAMES)("the log keeps only the given points for %s", async (method) => {
  const { state } = readCheckpoint(
    await checkpointAfter(sphere, { ...options, method, maxEvaluations: 3000 }),
  );
  expect([state.evaluations, state.known.length, state.points]).toEqual([3000, 2, undefined]);
});
