import { Random } from "../../src/common/random.js";

/** Noisy waves of three shapes. `heights` is each wave's amplitude. */
export function waves(count: number, seed = 1, noise = 0.1) {
  const random = new Random(seed);
  const shapes = { sine: (t) => Math.sin(6 * t), ramp: (t) => 2 * t - 1, bump: (t) => 4 * t * (1 - t) };
  const labels = Array.from({ length: count }, (_, i) => Object.keys(shapes)[i % 3]);
  const heights = labels.map(() => 1 + random.uniform());
  const curves = labels.map((label, i) =>
    Array.from({ length: 24 }, (_, k) => heights[i] * shapes[label](k / 23) + noise * random.normal()),
  );
  return { curves, labels, heights };
}

/** Rows whose target is 3x − 2z plus normal noise of the given size. */
export function plane(count: number, seed = 1, noise = 1) {
  const random = new Random(seed);
  const rows = Array.from({ length: count }, () => ({ x: random.normal(), z: random.normal() }));
  return { rows, targets: rows.map(({ x, z }) => 3 * x - 2 * z + noise * random.normal()) };
}

/** Options that keep a test quick. */
export const QUICK = { model: "process", seed: 1, threads: 1, iterations: 60 } as const;
export const LINEAR = { model: "feedforward", hidden: [], seed: 1, threads: 1 } as const;

export function shareRight(predicted, actual) {
  return predicted.filter((label, i) => label === actual[i]).length / actual.length;
}
