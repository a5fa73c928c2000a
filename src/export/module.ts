import type { ModelData } from "../model/model-data.js";
import { pack } from "../model/packing.js";
import { code, licences } from "./generated/standalone.js";

/** The source of an ES module that holds the model and the code that runs it. */
export function moduleSource(data: ModelData): string {
  return `// A trained curveswarm model. It imports nothing, and runs wherever WebAssembly SIMD does.
//
//   import { predict } from "./this-file.mjs";
//   predict({ curves: [[0.1, 0.4, 0.2]] }); // or { rows: [{ name: value }] }, or both

${code}
const model = curveswarm.open(${stringLiteral(JSON.stringify(pack(data)))});

/** A label, a number or an array for each case. */
export const predict = (input, options) => model.predict(input, options);
/** Each case's prediction with its class probabilities or its interval, and its novelty. */
export const predictInDetail = (input, options) => model.predictInDetail(input, options);
/** Answers the rows of a recording or a table one at a time: stream().push(row). */
export const stream = (options) => model.stream(options);
/** For a model trained with a horizon: what each unit of a recording does after its end. */
export const forecast = (input, options) => model.forecast(input, options);
/** The classes, in the order of their probabilities. */
export const labels = model.labels;
/** The times at which a predicted curve is read by default. */
export const times = model.times;

/*! This module holds code under these licences.

${licences}*/
`;
}

/** In ASCII and without "<", so that names and labels survive any charset and cannot end a script tag. */
function stringLiteral(text: string): string {
  return JSON.stringify(text).replace(
    /[^ -;=-~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
