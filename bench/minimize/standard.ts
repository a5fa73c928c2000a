// Eight functions on which optimisers for costly objectives are usually compared.

export interface Standard {
  cost: (x: number[]) => number;
  bounds: number[][];
  least: number;
}

const sum = (x: number[], term: (value: number, index: number) => number): number =>
  x.reduce((total, v, i) => total + term(v, i), 0);
const cube = (n: number, lower: number, upper: number): number[][] => new Array(n).fill([lower, upper]);
const rows = (text: string): number[][] => text.split(";").map((row) => row.trim().split(" ").map(Number));

function hartmann(widths: number[][], centres: number[][]): Standard["cost"] {
  return (x) =>
    -sum(
      [1, 1.2, 3, 3.2],
      (a, i) => a * Math.exp(-sum(x, (v, j) => widths[i][j] * (v - centres[i][j] / 1e4) ** 2)),
    );
}

function levy(x: number[]): number {
  const w = x.map((v) => 1 + (v - 1) / 4);
  const last = w[w.length - 1];
  const middle = sum(w.slice(0, -1), (v) => (v - 1) ** 2 * (1 + 10 * Math.sin(Math.PI * v + 1) ** 2));
  return Math.sin(Math.PI * w[0]) ** 2 + middle + (last - 1) ** 2 * (1 + Math.sin(2 * Math.PI * last) ** 2);
}

export const STANDARD: Record<string, Standard> = {
  branin2: {
    cost: ([a, b]) =>
      (b - (5.1 * a * a) / (4 * Math.PI ** 2) + (5 * a) / Math.PI - 6) ** 2 +
      10 * (1 - 1 / (8 * Math.PI)) * Math.cos(a) +
      10,
    bounds: rows("-5 10; 0 15"),
    least: 0.39788735773,
  },
  camel2: {
    cost: ([a, b]) => (4 - 2.1 * a * a + a ** 4 / 3) * a * a + a * b + (4 * b * b - 4) * b * b,
    bounds: rows("-3 3; -2 2"),
    least: -1.03162845349,
  },
  hartmann3: {
    cost: hartmann(
      rows("3 10 30; 0.1 10 35; 3 10 30; 0.1 10 35"),
      rows("3689 1170 2673; 4699 4387 7470; 1091 8732 5547; 381 5743 8828"),
    ),
    bounds: cube(3, 0, 1),
    least: -3.862779787333,
  },
  hartmann6: {
    cost: hartmann(
      rows("10 3 17 3.5 1.7 8; 0.05 10 17 0.1 8 14; 3 3.5 1.7 10 17 8; 17 8 0.05 10 0.1 14"),
      rows(`1312 1696 5569 124 8283 5886; 2329 4135 8307 3736 1004 9991;
        2348 1451 3522 2883 3047 6650; 4047 8828 8732 5743 1091 381`),
    ),
    bounds: cube(6, 0, 1),
    least: -3.322368011416,
  },
  ackley5: {
    cost: (x) =>
      20 +
      Math.E -
      20 * Math.exp(-0.2 * Math.sqrt(sum(x, (v) => v * v) / 5)) -
      Math.exp(sum(x, (v) => Math.cos(2 * Math.PI * v)) / 5),
    bounds: cube(5, -15, 30),
    least: 0,
  },
  levy10: { cost: levy, bounds: cube(10, -10, 10), least: 0 },
  rosenbrock5: {
    cost: (x) => sum(x.slice(1), (v, i) => 100 * (v - x[i] ** 2) ** 2 + (1 - x[i]) ** 2),
    bounds: cube(5, -5, 10),
    least: 0,
  },
  styblinski4: {
    cost: (x) => sum(x, (v) => v ** 4 - 16 * v * v + 5 * v) / 2,
    bounds: cube(4, -5, 5),
    least: -156.664662815,
  },
};
