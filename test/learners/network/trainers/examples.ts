import { Random } from "../../../../src/common/random.js";
import { forward } from "../../../../src/learners/network/forward.js";
import { rowOf } from "../../../../src/math/matrix.js";
import { normals, oneHot } from "../reference.js";

export function shapeOf(inputs, hidden, outputs, activation = "softmax") {
  const layers = hidden.map((units) => ({ units, activation: "logsig", bias: true }));
  return { inputs, layers: [...layers, { units: outputs, activation, bias: true }] };
}

/** Two classes, by the first two normal inputs of each case. */
export function twoClasses(cases, rule, { width = 2, hidden = [6] } = {}) {
  const random = new Random(7);
  const inputs = normals(cases, width, random);
  const classes = Array.from({ length: cases }, (_, i) => Number(rule(rowOf(inputs, i), random)));
  return { shape: shapeOf(width, hidden, 2), inputs, targets: oneHot(classes, 2), classes };
}

/** No straight line parts these. */
export const ring = ([x, y]) => x * x + y * y > 1.4;

/** The cases counted as [actual][predicted]. */
export function confusion({ shape, inputs, classes }, weights) {
  const outputs = forward({ ...shape, weights }, inputs);
  const counts = [0, 1].map(() => [0, 0]);
  for (const [i, actual] of classes.entries())
    counts[actual][Number(rowOf(outputs, i)[1] > rowOf(outputs, i)[0])]++;
  return counts;
}

export function errorRate(examples, weights) {
  const counts = confusion(examples, weights);
  return (counts[0][1] + counts[1][0]) / examples.classes.length;
}
