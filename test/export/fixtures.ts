import { readdirSync, readFileSync } from "node:fs";
import { loadModel } from "../../src/index.js";

const folder = new URL("../fixtures/models/", import.meta.url);

/** One saved model of every kind, each with cases to predict. */
export const SAVED_MODELS = readdirSync(folder).map((name) => {
  const { model, input } = JSON.parse(readFileSync(new URL(name, folder), "utf8"));
  return { name, model: loadModel(model), input };
});
