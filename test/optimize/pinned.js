// The searches whose course is pinned. `node test/optimize/pinned.js RELEASE/dist/index.js` prints what a release
// makes of them, and test/fixtures/searches/release-0.1.0.json holds that for the first one.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

export const STORED = JSON.parse(readFileSync("test/fixtures/checkpoints/version-1.json", "utf8"));

export const storedCost =
  (constraint) =>
  ([x, y]) => ({
    cost: (x - 1) ** 2 + 9 * Math.abs(y - x),
    ...(constraint !== "none" && { [constraint]: [x + 2 * y * y - 2] }),
  });

/** The first 30 points that a checkpoint asks for. */
export async function nextPoints(minimize, checkpoint, constraint, count = 30) {
  const asked = [];
  const maxEvaluations = checkpoint.run.state.evaluations + count;
  const onTrial = ({ x }) => asked.push(x);
  await minimize(storedCost(constraint), { resume: checkpoint, maxEvaluations, onTrial });
  return asked;
}

const bounds = Array.from({ length: 4 }, () => [-5, 5]);
const valley = (x) => x.reduce((sum, v, d) => sum + (d + 1) * Math.abs(v - 0.3 * (x[d - 1] ?? 1)), 0);
const space = {
  rate: { min: 1e-3, max: 10, log: true },
  depth: { min: 1, max: 40, integer: true },
  kind: { choices: ["a", "b", "c"] },
};

export const PROBLEMS = {
  reals: [valley, { bounds }],
  integers: [valley, { bounds, integers: [0, 1, 2, 3] }],
  mixed: [({ rate, depth, kind }) => Math.abs(rate * depth - 3) + rate + Number(kind !== "b"), { space }],
  inequality: [valley, { bounds, inequalities: [(x) => 3 - x[0] * x[1]] }],
  equality: [(x) => ({ cost: valley(x), equalities: [x[0] * x[0] + x[2] - 2] }), { bounds }],
  failures: [(x) => (x[0] > 0 ? Number.NaN : -valley(x)), { bounds, maximize: true }],
  "given points": [
    valley,
    { bounds, start: [1, 2, 3, 4].map((v) => [v, 0, 1, -v]), trials: [{ x: [0, 0, 0, 1], value: 4.3 }] },
  ],
};

/** A search's result, and the sum of its trials' costs, which depends on every point. */
export async function seededSearch(minimize, method, problem) {
  const [cost, options] = PROBLEMS[problem];
  let total = 0;
  const onTrial = (trial) => {
    total += trial.cost ?? 0;
  };
  return { ...(await minimize(cost, { ...options, method, seed: 7, maxEvaluations: 2500, onTrial })), total };
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const { minimize, METHOD_NAMES } = await import(pathToFileURL(process.argv[2]).href);
  const pins = {};
  for (const [name, { checkpoint, constraint }] of Object.entries(STORED))
    pins[`after ${name}`] = await nextPoints(minimize, checkpoint, constraint);
  for (const method of METHOD_NAMES) {
    for (const problem of Object.keys(PROBLEMS))
      pins[`${method} on ${problem}`] = await seededSearch(minimize, method, problem);
  }
  const lines = Object.entries(pins).map(([name, pin]) => `"${name}": ${JSON.stringify(pin)}`);
  console.log(`{\n${lines.join(",\n")}\n}`);
}
