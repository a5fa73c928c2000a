import type { Matrix } from "../../../math/matrix.js";
import { type StuckScorer, stuck } from "./stuck.js";

/** This fraction of the training cases may hold outages without making them usual. */
const OUTAGES = 0.01;
/** A limit is this multiple of the usual inactivity. A sensor that holds each sample reaches it by one repeated value. */
const TOLERANCE = 2;

/** Where the inputs' rare outages add up to more than a few cases, all that training showed is usual. */
export function fitStuck(features: Matrix, cases: Int32Array): StuckScorer {
  const allowed = Math.floor(OUTAGES * cases.length);
  const strict = limitedBy(features, cases, allowed);
  const scores = stuck.score(strict, features);
  return cases.filter((i) => scores[i] > 0).length > allowed ? limitedBy(features, cases, 0) : strict;
}

/** Limits from each feature's largest value, after leaving out the `ignored` largest. */
function limitedBy({ columns, values }: Matrix, cases: Int32Array, ignored: number): StuckScorer {
  // The largest few values so far, ascending.
  const largest = new Float32Array(ignored + 1);
  const limits = new Float32Array(columns).map((_, k) => {
    largest.fill(0);
    for (let i = 0; i < cases.length; i++) {
      const value = values[cases[i] * columns + k];
      if (value > largest[0]) largest.fill(value, 0, 1).sort();
    }
    return Math.max(1, TOLERANCE * largest[0]);
  });
  return { kind: "stuck", limits };
}
