// NIST's nonlinear regression problems (Statistical Reference Datasets), from the folder of their .dat files:
//
//   npm run bench -- least-squares FOLDER
//
// Bounds run from a tenth to ten times the listed values. Solved means within 0.1% of the certified sum of squares.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { median } from "../src/math/statistics.js";
import { minimize } from "../src/optimize/index.js";
import { printTable } from "./support/table.js";

type Curve = (b: number[], x: number) => number;
const { exp, cos, sin, atan, PI } = Math;
const saturation: Curve = (b, x) => b[0] * (1 - exp(-b[1] * x));
const chwirut: Curve = (b, x) => exp(-b[0] * x) / (b[1] + b[2] * x);
const peak = (x: number, [height, centre, width]: number[]): number =>
  height * exp(-(((x - centre) / width) ** 2));
const gauss: Curve = (b, x) => b[0] * exp(-b[1] * x) + peak(x, b.slice(2)) + peak(x, b.slice(5));
const lanczos: Curve = (b, x) => b[0] * exp(-b[1] * x) + b[2] * exp(-b[3] * x) + b[4] * exp(-b[5] * x);
const polynomial = (terms: number[], x: number): number => terms.reduceRight((sum, term) => sum * x + term);
const rational: Curve = (b, x) =>
  polynomial(b.slice(0, (b.length + 1) / 2), x) / polynomial([1, ...b.slice((b.length + 1) / 2)], x);
const wave = (x: number, [period, a, b]: number[]): number =>
  a * cos((2 * PI * x) / period) + b * sin((2 * PI * x) / period);

const CURVES: Record<string, Curve> = {
  Bennett5: (b, x) => b[0] * (b[1] + x) ** (-1 / b[2]),
  BoxBOD: saturation,
  Chwirut1: chwirut,
  Chwirut2: chwirut,
  DanWood: (b, x) => b[0] * x ** b[1],
  ENSO: (b, x) => b[0] + wave(x, [12, b[1], b[2]]) + wave(x, b.slice(3)) + wave(x, b.slice(6)),
  Eckerle4: (b, x) => (b[0] / b[1]) * exp(-0.5 * ((x - b[2]) / b[1]) ** 2),
  Gauss1: gauss,
  Gauss2: gauss,
  Gauss3: gauss,
  Hahn1: rational,
  Kirby2: rational,
  Lanczos1: lanczos,
  Lanczos2: lanczos,
  Lanczos3: lanczos,
  MGH09: (b, x) => (b[0] * (x * x + x * b[1])) / (x * x + x * b[2] + b[3]),
  MGH10: (b, x) => b[0] * exp(b[1] / (x + b[2])),
  MGH17: (b, x) => b[0] + b[1] * exp(-x * b[3]) + b[2] * exp(-x * b[4]),
  Misra1a: saturation,
  Misra1b: (b, x) => b[0] * (1 - (1 + (b[1] * x) / 2) ** -2),
  Misra1c: (b, x) => b[0] * (1 - (1 + 2 * b[1] * x) ** -0.5),
  Misra1d: (b, x) => (b[0] * b[1] * x) / (1 + b[1] * x),
  Rat42: (b, x) => b[0] / (1 + exp(b[1] - b[2] * x)),
  Rat43: (b, x) => b[0] / (1 + exp(b[1] - b[2] * x)) ** (1 / b[3]),
  Roszman1: (b, x) => b[0] - b[1] * x - atan(b[2] / (x - b[3])) / PI,
  Thurber: rational,
};
const BUDGET = 2000;
const numbersIn = (line: string): number[] => line.trim().split(/\s+/).map(Number);

/** The evaluation that solved a problem, and the greatest relative error among its standard errors. */
async function fit(name: string, startIndex?: number): Promise<{ solvedAt?: number; error?: number }> {
  const text = readFileSync(join(process.argv[2], `${name}.dat`), "utf8");
  // Each row holds two starts, the certified value and its standard error.
  const parameters = [...text.matchAll(/^ *b\d+ =(.*)$/gm)].map(([, row]) => numbersIn(row));
  const certified = Number(/Residual Sum of Squares: *(\S+)/.exec(text)?.[1]);
  const data = text.slice(text.lastIndexOf("Data:")).trim().split("\n").slice(1).map(numbersIn);
  const bounds = parameters.map((row) => {
    const ends = row.slice(0, 3).flatMap((value) => [value / 10, value * 10]);
    return [Math.min(...ends), Math.max(...ends)];
  });
  let solvedAt: number | undefined;
  const { standardErrors } = await minimize(
    (b) => ({ residuals: data.map(([y, x]) => CURVES[name](b, x) - y) }),
    {
      bounds,
      start: startIndex === undefined ? undefined : parameters.map((row) => row[startIndex]),
      maxEvaluations: BUDGET,
      seed: 1,
      onTrial(trial): void {
        if ("cost" in trial && trial.cost <= 1.001 * certified) solvedAt ??= trial.number;
      },
    },
  );
  // Sorted, since terms of the same form may have changed places.
  const [found, expected] = [standardErrors ?? [], parameters.map((row) => row[3])].map((list) =>
    list.toSorted((a, b) => a - b),
  );
  return { solvedAt, error: Math.max(...expected.map((error, j) => Math.abs(found[j] / error - 1))) };
}

const names = Object.keys(CURVES);
const runs = [];
for (const start of [0, 1, undefined]) runs.push(await Promise.all(names.map((name) => fit(name, start))));
const counts = runs.map((run) => run.map(({ solvedAt }) => solvedAt ?? Infinity));
printTable(
  `Evaluations until solved, of ${BUDGET}`,
  ["problem", "first start", "second start", "no start", "standard errors' relative error, first start"],
  [
    ...runs[0].map(({ error }, k) => [names[k], ...counts.map((list) => list[k]), error]),
    ["solved", ...counts.map((list) => `${list.filter(Number.isFinite).length} of ${names.length}`)],
    ["median", ...counts.map((list) => median(list))],
  ],
);
