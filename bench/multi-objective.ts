// The Pareto fronts of standard problems, beside those of pymoo's NSGA-II:
//
//   python3 bench/multi-objective.py > nsga2.json
//   npm run bench -- multi-objective nsga2.json
//
// The inverted generational distance (IGD) is the mean distance from a reference point to the nearest point found.
import { readFileSync } from "node:fs";
import { mean, median } from "../src/math/statistics.js";
import { type Bounds, type Cost, minimize } from "../src/optimize/index.js";
import { printTable } from "./support/table.js";

interface Problem {
  bounds: Bounds;
  objective(x: number[]): Cost;
}

const { sqrt, sin, cos, exp, abs, atan, PI } = Math;
const BUDGETS = [1000, 10_000];
const SEEDS = [1, 2, 3, 4, 5];
const cube = (size: number, lower = 0, upper = 1): number[][] =>
  Array.from({ length: size }, () => [lower, upper]);
const sum = (terms: number[]): number => terms.reduce((total, term) => total + term);
const convex = (f: number, g: number): number[] => [f, g * (1 - sqrt(f / g))];
const concave = (f: number, g: number): number[] => [f, g * (1 - (f / g) ** 2)];
const offset = (rest: number[], phase: number): number =>
  1 + 9 * mean(rest.map((x, k) => abs(x - 0.5 - 0.4 * sin(k + 1 + phase))));

const GROUPS: Record<string, Record<string, Problem>> = {
  "ZDT and DTLZ2": {
    zdt1: { bounds: cube(30), objective: ([f, ...rest]) => convex(f, 1 + 9 * mean(rest)) },
    zdt2: { bounds: cube(30), objective: ([f, ...rest]) => concave(f, 1 + 9 * mean(rest)) },
    zdt3: {
      bounds: cube(30),
      objective: ([f, ...rest]) => [f, convex(f, 1 + 9 * mean(rest))[1] - f * sin(10 * PI * f)],
    },
    zdt4: {
      bounds: [[0, 1], ...cube(9, -5, 5)],
      objective: ([f, ...rest]) => convex(f, 91 + sum(rest.map((x) => x * x - 10 * cos(4 * PI * x)))),
    },
    zdt6: {
      bounds: cube(10),
      objective: ([x, ...rest]) =>
        concave(1 - exp(-4 * x) * sin(6 * PI * x) ** 6, 1 + 9 * mean(rest) ** 0.25),
    },
    dtlz2: {
      bounds: cube(12),
      objective([u, v, ...rest]): number[] {
        const [a, b, radius] = [(PI * u) / 2, (PI * v) / 2, 1 + sum(rest.map((x) => (x - 0.5) ** 2))];
        return [radius * cos(a) * cos(b), radius * cos(a) * sin(b), radius * sin(a)];
      },
    },
  },
  "Optima inside the bounds": {
    shifted: { bounds: cube(10), objective: ([f, ...rest]) => concave(f, offset(rest, 0)) },
    coupled: { bounds: cube(10), objective: ([f, ...rest]) => convex(f, offset(rest, 3 * f)) },
    dtlz1: {
      bounds: cube(7),
      objective([u, v, ...rest]): number[] {
        const size = 0.5 + 50 * sum(rest.map((x) => 1 + (x - 0.5) ** 2 - cos(20 * PI * (x - 0.5))));
        return [size * u * v, size * u * (1 - v), size * (1 - u)];
      },
    },
  },
  Constrained: {
    bnh: {
      bounds: [
        [0, 5],
        [0, 3],
      ],
      objective: ([x, y]) => ({
        values: [4 * x * x + 4 * y * y, (x - 5) ** 2 + (y - 5) ** 2],
        inequalities: [(x - 5) ** 2 + y * y - 25, 7.7 - (x - 8) ** 2 - (y + 3) ** 2],
      }),
    },
    tnk: {
      bounds: cube(2, 1e-30, PI),
      objective: ([x, y]) => ({
        values: [x, y],
        inequalities: [
          1 + 0.1 * cos(16 * atan(x / y)) - x * x - y * y,
          (x - 0.5) ** 2 + (y - 0.5) ** 2 - 0.5,
        ],
      }),
    },
    osy: {
      bounds: [
        [0, 10],
        [0, 10],
        [1, 5],
        [0, 6],
        [1, 5],
        [0, 10],
      ],
      objective: ([a, b, c, d, e, f]) => ({
        values: [
          -(25 * (a - 2) ** 2 + (b - 2) ** 2 + (c - 1) ** 2 + (d - 4) ** 2 + (e - 1) ** 2),
          sum([a, b, c, d, e, f].map((x) => x * x)),
        ],
        inequalities: [
          2 - a - b,
          a + b - 6,
          b - a - 2,
          a - 3 * b - 2,
          (c - 3) ** 2 + d - 4,
          4 - (e - 3) ** 2 - f,
        ],
      }),
    },
  },
};

const peer: Record<string, { reference: number[][]; igd: number[] }> = JSON.parse(
  readFileSync(process.argv[2], "utf8"),
);

async function igd(
  { bounds, objective }: Problem,
  reference: number[][],
  maxEvaluations: number,
  seed: number,
): Promise<number> {
  const { front = [] } = await minimize(objective, {
    bounds,
    objectives: reference[0].length,
    maxEvaluations,
    seed,
  });
  const distanceTo = (target: number[]): number =>
    Math.min(...front.map(({ values }) => Math.hypot(...values.map((value, k) => value - target[k]))));
  return mean(reference.map(distanceTo));
}

for (const [title, problems] of Object.entries(GROUPS)) {
  const rows: [string, ...number[]][] = [];
  for (const [name, problem] of Object.entries(problems)) {
    const cells: number[] = [];
    for (const [k, budget] of BUDGETS.entries()) {
      const runs = SEEDS.map((seed) => igd(problem, peer[name].reference, budget, seed));
      cells.push(median(await Promise.all(runs)), peer[name].igd[k]);
    }
    rows.push([name, ...cells]);
  }
  const header = BUDGETS.flatMap((budget) => [`auto, ${budget}`, `NSGA-II, ${budget}`]);
  const means = header.map((_, k) => exp(mean(rows.map((row) => Math.log(row[k + 1] as number)))));
  printTable(
    `${title}: median IGD of ${SEEDS.length} seeds`,
    ["problem", ...header],
    [...rows, ["geometric mean", ...means]],
  );
}
