// Functions for the tests, in the style of the BBOB suite, on [−5, 5]^D. Each instance has its own optimum
// and rotation. A function returns its height above the optimum.
import { Random } from "../../dist/common/random.js";
import type { Cost } from "./bbob.js";

type Shape = (z: number[]) => number;

interface Definition {
  shape: Shape | { make(dimensions: number, random: Random): Shape };
  rotated: boolean;
  /** The optimum lies within so much of the centre, along each coordinate. */
  spread?: number;
}

function sum(z: number[], term: (value: number, index: number) => number): number {
  let total = 0;
  for (let i = 0; i < z.length; i++) total += term(z[i], i);
  return total;
}

/** From 0 at the first coordinate to 1 at the last. */
const along = (z: number[], i: number): number => i / Math.max(1, z.length - 1);
const stretch = (z: number[], ratio: number): number[] => z.map((v, i) => v * ratio ** along(z, i));
const pairs = (z: number[], term: (a: number, b: number) => number): number =>
  sum(z.slice(1), (b, i) => term(z[i], b));

/** BBOB's smooth irregularity, which keeps a quadratic from being exactly one. */
function ripple(v: number): number {
  if (v === 0) return 0;
  const log = Math.log(Math.abs(v));
  const [a, b] = v > 0 ? [10, 7.9] : [5.5, 3.1];
  return v * Math.exp(0.049 * (Math.sin(a * log) + Math.sin(b * log)));
}

const sphere: Shape = (z) => sum(z, (v) => v * v);
const ellipsoid: Shape = (z) => sphere(stretch(z, 1000));
const valley = (a: number, b: number): number => 100 * ((a + 1) ** 2 - b - 1) ** 2 + a * a;
const rosenbrock: Shape = (z) => pairs(z, valley);
const rastrigin: Shape = (z) => sum(z, (v) => v * v + 10 - 10 * Math.cos(2 * Math.PI * v));

const schwefel = {
  make(dimensions: number, random: Random): Shape {
    const signs = Array.from({ length: dimensions }, () => (random.uniform() < 0.5 ? -100 : 100));
    return (z) =>
      sum(z, (v, i) => {
        const u = signs[i] * v;
        const inside = Math.max(-500, Math.min(500, u));
        return 418.9828872724338 - inside * Math.sin(Math.sqrt(Math.abs(inside))) + (u - inside) ** 2;
      });
  },
};

const griewank: Shape = (z) =>
  1 + sphere(z) * 2.5 - z.reduce((product, v, i) => product * Math.cos((100 * v) / Math.sqrt(i + 1)), 1);

const ackley: Shape = (z) =>
  20 +
  Math.E -
  20 * Math.exp(-1.2 * Math.sqrt(sphere(z) / z.length)) -
  Math.exp(sum(z, (v) => Math.cos(12 * Math.PI * v)) / z.length);

const stepEllipsoid: Shape = (x) => {
  const z = stretch(x, Math.sqrt(10));
  const steps = z.map((v) => (Math.abs(v) > 0.5 ? Math.round(v) : Math.round(10 * v) / 10));
  return 0.1 * Math.max(Math.abs(z[0]) / 1e4, sphere(stretch(steps, 10)));
};

function gallagher(count: number): Definition["shape"] {
  return {
    make(dimensions: number, random: Random): Shape {
      const peaks = Array.from({ length: count }, (_, k) => {
        const condition = k === 0 ? 1000 : 1000 ** random.uniform();
        const widths = Array.from(
          { length: dimensions },
          (_, i) => condition ** (i / (dimensions - 1) / 2 - 0.25),
        );
        return {
          height: Math.log(k === 0 ? 10 : 1.1 + (8 * (k - 1)) / (count - 2)),
          centre: widths.map(() => (k === 0 ? 8 : 9.8) * (random.uniform() - 0.5)),
          widths: random.shuffle(widths),
        };
      });
      return (z) => {
        let top = -Infinity;
        for (const { height, centre, widths } of peaks) {
          let distance = 0;
          for (let i = 0; i < z.length; i++) distance += widths[i] * (z[i] - centre[i]) ** 2;
          top = Math.max(top, height - distance / (2 * z.length));
        }
        return ripple(10 - Math.exp(top)) ** 2;
      };
    },
  };
}

const weierstrass: Shape = (x) => {
  const waves = (v: number): number => {
    let total = 0;
    for (let k = 0, f = 2 * Math.PI, a = 1; k < 12; k++, f *= 3, a /= 2) total += a * (1 - Math.cos(f * v));
    return total;
  };
  return 10 * (sum(stretch(x, 0.1), waves) / x.length) ** 3;
};

const schaffer: Shape = (x) => {
  const wave = (a: number, b: number): number =>
    Math.sqrt(Math.hypot(a, b)) * (1 + Math.sin(50 * Math.hypot(a, b) ** 0.2) ** 2);
  return (pairs(stretch(x, Math.sqrt(10)), wave) / (x.length - 1)) ** 2;
};

const levy: Shape = (z) => {
  const w = z.map((v) => v / 2);
  const last = w[w.length - 1];
  const middle = sum(w.slice(0, -1), (v) => v * v * (1 + 10 * Math.sin(Math.PI * (v + 1) + 1) ** 2));
  return Math.sin(Math.PI * w[0]) ** 2 + middle + last ** 2 * (1 + Math.sin(2 * Math.PI * last) ** 2);
};

const zakharov: Shape = (z) => {
  const lean = sum(z, (v, i) => 0.5 * (i + 1) * v);
  return sphere(z) + lean ** 2 + lean ** 4;
};

const rotated = (shape: Definition["shape"], spread?: number): Definition => ({
  shape,
  rotated: true,
  spread,
});
const aligned = (shape: Definition["shape"], spread?: number): Definition => ({
  shape,
  rotated: false,
  spread,
});

/** The functions that the schedule of `auto` was chosen on. */
export const TUNING: Record<string, Definition> = {
  sphere: aligned(sphere),
  "separable ellipsoid": aligned(ellipsoid),
  ellipsoid: rotated(ellipsoid),
  Rosenbrock: aligned(rosenbrock, 3),
  "separable Rastrigin": aligned(rastrigin),
  Rastrigin: rotated(rastrigin),
  Schwefel: aligned(schwefel, 0),
  Griewank: rotated(griewank),
  Ackley: rotated(ackley),
  "bent cigar": rotated((z) => z[0] ** 2 + 1e6 * sphere(z.slice(1))),
  "step ellipsoid": rotated(stepEllipsoid),
  Gallagher: rotated(gallagher(101), 0),
  "skew Rastrigin": aligned((z) => rastrigin(stretch(z.map(ripple), Math.sqrt(10)))),
  "rippled discus": rotated((z) => 1e6 * ripple(z[0]) ** 2 + sphere(z.slice(1).map(ripple))),
  "different powers": rotated((z) => Math.sqrt(sum(z, (v, i) => Math.abs(v) ** (2 + 4 * along(z, i))))),
  "sharp ridge": rotated((z) => z[0] ** 2 + 100 * Math.sqrt(sphere(stretch(z, Math.sqrt(10)).slice(1)))),
  Schaffer: rotated(schaffer),
  Levy: rotated(levy),
};

/** Functions that played no part in that choice. */
export const HELD_OUT: Record<string, Definition> = {
  "attractive sector": rotated((z) => ripple(sum(z, (v) => (v > 0 ? 100 * v : v) ** 2)) ** 0.9),
  "rotated Rosenbrock": rotated(rosenbrock, 3),
  "rippled ellipsoid": rotated((z) => ellipsoid(z.map(ripple))),
  Zakharov: rotated(zakharov),
  "absolute sum": rotated((z) => sum(z, Math.abs)),
  "largest coordinate": rotated((z) => Math.max(...z.map(Math.abs))),
  "Styblinski–Tang": aligned(
    (z) =>
      sum(
        z,
        (v) =>
          ((v - 2.903534027771178) ** 4 - 16 * (v - 2.903534027771178) ** 2) / 2 +
          2.5 * v +
          31.907330634343467,
      ),
    1,
  ),
  Bohachevsky: rotated((z) =>
    pairs(
      z,
      (a, b) => a * a + 2 * b * b + 0.7 - 0.3 * Math.cos(3 * Math.PI * a) - 0.4 * Math.cos(4 * Math.PI * b),
    ),
  ),
  Weierstrass: rotated(weierstrass),
  "Gallagher, 21 peaks": rotated(gallagher(21), 0),
  "Griewank–Rosenbrock": rotated(
    (z) => (10 * pairs(z, (a, b) => valley(a, b) / 4000 + 1 - Math.cos(valley(a, b)))) / (z.length - 1),
    1,
  ),
  Salomon: rotated((z) => 1 - Math.cos(2 * Math.PI * Math.sqrt(sphere(z))) + 0.1 * Math.sqrt(sphere(z))),
};

/** Random orthonormal rows, by Gram–Schmidt. */
function rotation(dimensions: number, random: Random): number[][] {
  const rows: number[][] = [];
  while (rows.length < dimensions) {
    let row = Array.from({ length: dimensions }, () => random.normal());
    for (const other of rows) {
      const overlap = sum(row, (v, i) => v * other[i]);
      row = row.map((v, i) => v - overlap * other[i]);
    }
    const length = Math.sqrt(sphere(row));
    rows.push(row.map((v) => v / length));
  }
  return rows;
}

export function instance({ shape, rotated, spread = 4 }: Definition, dimensions: number, seed: number): Cost {
  const random = new Random(1000 + seed);
  const optimum = Array.from({ length: dimensions }, () => spread * (2 * random.uniform() - 1));
  const rows = rotated ? rotation(dimensions, random) : undefined;
  const height = "make" in shape ? shape.make(dimensions, random) : shape;
  return (x) => {
    const shifted = optimum.map((centre, i) => x[i] - centre);
    return height(rows?.map((row) => sum(row, (v, i) => v * shifted[i])) ?? shifted);
  };
}
