import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadModel } from "../../src/index.js";

const folder = new URL("../fixtures/models/", import.meta.url);

/** Leaves room for a later kernel to round its 32-bit sums differently. */
const roughly = (_, value) => (typeof value === "number" ? expect.closeTo(value, 4) : value);

test.each(readdirSync(folder))("the saved model %s still predicts what it did", (name) => {
  const { model, input, predictions } = JSON.parse(readFileSync(new URL(name, folder), "utf8"));
  // A detector's details have gained fields since its first fixture was saved.
  const gained = name === "novelty.json" && { score: expect.any(Number), contributions: expect.any(Object) };
  const saved = JSON.parse(JSON.stringify(predictions), roughly).map((detail) => ({ ...gained, ...detail }));
  expect(loadModel(model).predictInDetail(input)).toEqual(saved);
});

test("a detector of version 1 names the input that moved", () => {
  const { model, input } = JSON.parse(readFileSync(new URL("novelty.json", folder), "utf8"));
  const rows = input.rows.map((row) => ({ ...row, mass: 1000 }));
  const [{ contributions }] = loadModel(model).predictInDetail({ ...input, rows }, { onWarning() {} });
  expect(contributions.mass).toBeGreaterThan(0.9);
});
