import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError, loadModel, train } from "../../src/index.js";
import { modelKinds } from "../support/model-kinds.js";

const PARTS = ["columns", "values", "times", "targets"];
const REFUSAL = /too close together to scale|too large to add up|two readings at time/;

const exponents = fc.oneof(
  fc.integer({ min: -323, max: -295 }),
  fc.integer({ min: -295, max: 295 }),
  fc.integer({ min: 295, max: 308 }),
);
const edges = PARTS.flatMap((part) => [-320, -308, -100, 100, 308].map((power) => [{ [part]: power }]));
const powers = fc.dictionary(fc.constantFrom(...PARTS), exponents, { minKeys: 1, maxKeys: 2 });

const numbersIn = (value) =>
  typeof value === "object" && value !== null
    ? Object.values(value).flatMap(numbersIn)
    : [value].filter((item) => typeof item === "number");

test.each(Object.keys(modelKinds()))("in any units, the %s loads and predicts, or is refused", (kind) =>
  fc.assert(
    fc.asyncProperty(powers, async (chosen) => {
      const units = Object.entries(chosen).map(([part, power]) => [part, Number(`1e${power}`)]);
      const [inputs, targets, options] = modelKinds(Object.fromEntries(units))[kind];
      const model = await train({ ...inputs, targets }, { ...options, seed: 1, threads: 1 }).catch((e) => e);
      if (model instanceof Error) {
        expect(model).toBeInstanceOf(InputError);
        expect(model.message).toMatch(REFUSAL);
        expect(Math.max(...Object.values(chosen).map(Math.abs))).toBeGreaterThan(100);
        return;
      }
      const details = loadModel(JSON.stringify(model)).predictInDetail(inputs);
      expect(details).toEqual(model.predictInDetail(inputs));
      expect(numbersIn(details).length).toBeGreaterThan(0);
      expect(numbersIn(details).filter((number) => !Number.isFinite(number))).toEqual([]);
    }),
    { examples: edges, numRuns: edges.length + 15 },
  ),
);

test("a column that cannot be scaled is named", async () => {
  const [inputs, targets] = modelKinds({ columns: 1e-320 })["table classifier"];
  await expect(train({ ...inputs, targets })).rejects.toThrow(
    'The column "a" holds numbers too close together to scale; use smaller units.',
  );
});
