import fc from "fast-check";
import { expect, test } from "vitest";
import { createOptimizer } from "../../src/index.js";
import { optionsOf } from "../../web/form/choices.js";
import { READING_FIELDS } from "../../web/form/fields.js";
import { asField } from "../../web/form/spelling.js";
import { LANDSCAPES } from "../../web/swarms/landscapes.js";
import { Runner } from "../../web/swarms/runner.js";

test("every swarm spends the same evaluations in a step, and searches as the library does", () => {
  const methods = fc.constantFrom("cornfield", "kennedy", "pso", "qpso");
  const sizes = fc.integer({ min: 2, max: 30 });
  const property = fc.property(
    methods,
    fc.constantFrom(...LANDSCAPES),
    sizes,
    fc.nat(1000),
    (method, landscape, swarmSize, seed) => {
      let calls = 0;
      const cost = (x, y) => {
        calls++;
        return landscape.cost(x, y);
      };
      const runner = new Runner(method, { landscape: { ...landscape, cost }, swarmSize, seed });
      for (let step = 2; step <= 10; step++) {
        runner.step();
        expect([calls, runner.evaluations]).toEqual([step * swarmSize, step * swarmSize]);
      }
      const optimizer = createOptimizer({
        bounds: [landscape.range, landscape.range],
        method,
        swarmSize,
        seed,
      });
      while (optimizer.evaluations < calls)
        optimizer.tell(optimizer.ask().map(([x, y]) => landscape.cost(x, y)));
      expect(runner.best.cost).toBe(optimizer.best.value);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a task uses only the fields that it shows", () => {
  const choices = { horizon: "7d", season: "24, 168", noKnown: "on", lifeCap: "125", header: "two" };
  expect(optionsOf(READING_FIELDS, choices, "forecast")).toEqual({
    horizon: "7d",
    season: [24, 168],
    known: false,
    header: "two",
  });
  expect(optionsOf(READING_FIELDS, choices, "regress")).toEqual({ remainingLife: 125, header: "two" });
});

test.each([
  [["ignore"], "“Columns to leave out”"],
  [["missing", false], "“Every number is a reading”"],
  [["missing", "-999"], '“Missing values” set to "-999"'],
  [["model", "trees"], "“Model” set to boosted trees"],
  [["task", "novelty"], "“Detect faults”"],
])("messages call the option %j %s", (option, words) => {
  expect(asField(...option)).toBe(words);
});
