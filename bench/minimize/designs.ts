// Three classic engineering designs, with the optima that the literature gives for them.
import type { MinimizeOptions } from "../../dist/index.js";

export interface Design {
  cost: (x: number[]) => number;
  options: MinimizeOptions<number[]> & { space?: undefined; batch?: false };
  optimum: number;
}

const vesselCost = ([shell, head, radius, length]: number[]): number =>
  0.6224 * shell * radius * length +
  1.7781 * head * radius ** 2 +
  shell ** 2 * (3.1661 * length + 19.84 * radius);

const vesselLimits = [
  ([shell, , radius]: number[]) => 0.0193 * radius - shell,
  ([, head, radius]: number[]) => 0.00954 * radius - head,
  ([, , radius, length]: number[]) => 1296000 - Math.PI * radius ** 2 * (length + (4 / 3) * radius),
];

/** Plates come in sixteenths of an inch. */
const plates = ([shell, head, ...rest]: number[]): number[] => [shell / 16, head / 16, ...rest];

function weldShear([h, l, t]: number[]): number {
  const radius = Math.hypot(l / 2, (h + t) / 2);
  const direct = 6000 / (Math.SQRT2 * h * l);
  const twisting =
    (6000 * (14 + l / 2) * radius) / (2 * Math.SQRT2 * h * l * (l ** 2 / 12 + ((h + t) / 2) ** 2));
  return Math.sqrt(direct ** 2 + (direct * twisting * l) / radius + twisting ** 2);
}

const bucklingLoad = ([, , t, b]: number[]): number =>
  ((4.013 * 30e6 * t * b ** 3) / 6 / 14 ** 2) * (1 - (t / 28) * Math.sqrt(30 / 48));

const ranges = (lower: number[], upper: number[]): number[][] => lower.map((low, d) => [low, upper[d]]);

export const DESIGNS: Record<string, Design> = {
  "pressure vessel, whole plates": {
    cost: (x) => vesselCost(plates(x)),
    options: {
      bounds: ranges([1, 1, 10, 10], [99, 99, 200, 200]),
      integers: [0, 1],
      inequalities: vesselLimits.map((limit) => (x) => limit(plates(x))),
    },
    optimum: 6059.714,
  },
  "pressure vessel, any thickness": {
    cost: vesselCost,
    options: { bounds: ranges([0, 0, 10, 10], [99, 99, 200, 200]), inequalities: vesselLimits },
    optimum: 5885.333,
  },
  "welded beam": {
    cost: ([h, l, t, b]) => 1.10471 * h * h * l + 0.04811 * t * b * (14 + l),
    options: {
      bounds: ranges([0.1, 0.1, 0.1, 0.1], [2, 10, 10, 2]),
      inequalities: [
        (x) => weldShear(x) - 13600,
        ([, , t, b]) => 504000 / (b * t * t) - 30000,
        ([h, , , b]) => h - b,
        ([h, l, t, b]) => 0.10471 * h * h + 0.04811 * t * b * (14 + l) - 5,
        ([h]) => 0.125 - h,
        ([, , t, b]) => 2.1952 / (t ** 3 * b) - 0.25,
        (x) => 6000 - bucklingLoad(x),
      ],
    },
    optimum: 1.724852,
  },
  spring: {
    cost: ([wire, coil, turns]) => (turns + 2) * coil * wire ** 2,
    options: {
      bounds: ranges([0.05, 0.25, 2], [2, 1.3, 15]),
      inequalities: [
        ([wire, coil, turns]) => 1 - (coil ** 3 * turns) / (71785 * wire ** 4),
        ([wire, coil]) =>
          (4 * coil ** 2 - wire * coil) / (12566 * wire ** 3 * (coil - wire)) + 1 / (5108 * wire ** 2) - 1,
        ([wire, coil, turns]) => 1 - (140.45 * wire) / (coil ** 2 * turns),
        ([wire, coil]) => (wire + coil) / 1.5 - 1,
      ],
    },
    optimum: 0.012665,
  },
};
