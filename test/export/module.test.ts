import { createContext, runInContext } from "node:vm";
import { transformSync } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { exportJs, InputError, train } from "../../src/index.js";
import { LINEAR, plane, waves } from "../training/cases.js";
import { SAVED_MODELS } from "./fixtures.js";

/** A data URL can import no package and no file. */
const load = (source) => import(`data:text/javascript;base64,${Buffer.from(source).toString("base64")}`);

test.each(SAVED_MODELS)(
  "the module of $name predicts exactly as the model does",
  async ({ model, input }) => {
    const module = await load(await exportJs(model));
    expect(module.predict(input)).toEqual(model.predict(input));
    expect(module.predictInDetail(input, { level: 0.8 })).toEqual(
      model.predictInDetail(input, { level: 0.8 }),
    );
    expect([module.labels, module.times]).toEqual([model.labels, model.times]);
  },
);

test("the module of the default model predicts exactly as the model does, also on uneven curves", async () => {
  const { curves, heights } = waves(30);
  const model = await train({ curves, targets: heights }, { seed: 1, threads: 1 });
  const input = { curves: [...waves(6, 2).curves, { t: [0, 2.5, 9, 22], values: [1, null, 0.5, -1] }] };
  expect((await load(await exportJs(model))).predictInDetail(input)).toEqual(model.predictInDetail(input));
});

test("it runs without any of Node's globals", async () => {
  const [{ model, input }] = SAVED_MODELS;
  const { code } = transformSync(await exportJs(model), { format: "iife", globalName: "exported" });
  const web = createContext({ atob, TextDecoder, TextEncoder });
  const result = runInContext(`${code}; JSON.stringify(exported.predict(${JSON.stringify(input)}))`, web);
  expect(JSON.parse(result)).toEqual(model.predict(input));
});

test("labels, categories and column names stay text", async () => {
  const awkward = [
    "</script><img src=x>",
    "<!--",
    '");throw 1;//',
    "*/",
    "`$&\\",
    "__proto__",
    "\u2028Ünï😀",
  ];
  const text = fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: "grapheme", minLength: 1 }));
  const property = fc.asyncProperty(text, async (word) => {
    const targets = Array.from({ length: 12 }, (_, i) => (i % 2 ? `${word}x` : word));
    const rows = targets.map((target) => ({ [word]: `k${target}` }));
    const source = await exportJs(await train({ rows, targets }, { ...LINEAR, calibrate: false }));
    expect(source).not.toMatch(/<\/script|<!--/i);
    expect((await load(source)).predict({ rows })).toEqual(targets);
  });
  await fc.assert(property, { numRuns: 15, examples: awkward.map((word) => [word]) });
});

test("it refuses bad input in the library's words", async () => {
  const { predict } = await load(await exportJs(await train(plane(30), LINEAR)));
  expect(() => predict({ rows: [{ x: 1 }] })).toThrow('lacks "z"');
});

test("it carries the licences of the code in it", async () => {
  expect(await exportJs(SAVED_MODELS[0].model)).toMatch(/curveswarm\n\nMIT License.*valibot\n\nMIT License/s);
});

test("it bundles no ONNX code", async () => {
  expect(await exportJs(SAVED_MODELS[0].model)).not.toMatch(/ai\.onnx|GatherElements|protobuf/);
});

test("what is not a model is refused", async () => {
  await expect(exportJs(JSON.parse(JSON.stringify(SAVED_MODELS[0].model)))).rejects.toThrow(InputError);
});
