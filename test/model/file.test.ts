import fc from "fast-check";
import { expect, test } from "vitest";
import { checksumOf } from "../../src/common/envelope.js";
import { InputError, loadModel, type Model, train } from "../../src/index.js";
import { pack, unpack } from "../../src/model/packing.js";
import { QUICK, waves } from "../training/cases.js";

const { curves, heights } = waves(30);
const model = await train({ curves, targets: heights }, QUICK);
const text = JSON.stringify(model);

test("typed arrays survive JSON bit for bit", () => {
  fc.assert(
    fc.property(fc.float32Array(), fc.float64Array(), fc.int16Array(), (a, b, c) => {
      const value = { a, nested: [{ b: b.subarray(1) }, c], text: "$f32" };
      expect(unpack(JSON.parse(JSON.stringify(pack(value))))).toEqual(value);
    }),
  );
});

test("a saved model predicts identically, also after its file is reformatted", () => {
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  const reformatted = `\uFEFF${JSON.stringify(JSON.parse(text), reversed, 2).replaceAll("\n", "\r\n")}`;
  for (const source of [text, JSON.parse(text), reformatted]) {
    expect(loadModel(source).predictInDetail({ curves })).toEqual(model.predictInDetail({ curves }));
  }
  expect(JSON.parse(JSON.stringify(loadModel(text)))).toEqual(JSON.parse(text));
});

test.each([
  ["", /is empty/],
  [text.slice(0, 500), /cut short/],
  [text.slice(0, 8), /cut short/],
  ["a,b\n1,2", /not a curveswarm model/],
  ['{"a":1}', /not a curveswarm model/],
  [text.replace('"version":2', '"version":3'), /version 3, which is newer/],
  [text.replace('"weight":1', '"weight":2'), /edited or damaged/],
])("bad file %# is named for what it is", (source, message) => {
  expect(() => loadModel(source)).toThrow(message);
});

test("weights that do not fit their network are refused even under a right checksum", () => {
  const file = JSON.parse(text);
  file.model.members[0].learner.layers[0].units++;
  expect(() => loadModel({ ...file, checksum: checksumOf(file.model) })).toThrow(
    /"members.0.*" is not valid/,
  );
});

test("changing any one character gives our own error, or the same model", () => {
  fc.assert(
    fc.property(fc.nat(text.length - 1), fc.constantFrom(...'07Az"{],'), (at, character) => {
      let loaded: Model;
      try {
        loaded = loadModel(text.slice(0, at) + character + text.slice(at + 1));
      } catch (error) {
        return error instanceof InputError;
      }
      expect(loaded.data).toEqual(model.data);
    }),
    { numRuns: 300 },
  );
});
