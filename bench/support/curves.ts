import { Random } from "../../dist/common/random.js";

/** Simulated noisy waves in four classes, told apart by a short burst at any time. */
export function simulateCurves(
  cases: number,
  length: number,
  seed = 1,
): { curves: Float64Array[]; targets: string[] } {
  const random = new Random(seed);
  const targets = Array.from({ length: cases }, (_, i) => "abcd"[i % 4]);
  const curves = targets.map((_, i) => {
    const [phase, centre] = [6 * random.uniform(), random.uniform()];
    return Float64Array.from({ length }, (_, k) => {
      const t = k / length;
      const burst = Math.exp(-((8 * (t - centre)) ** 2)) * Math.sin(12 * (1 + (i % 4)) * (t - centre));
      return Math.sin(5 * t + phase) + burst + 1.5 * (random.uniform() - 0.5);
    });
  });
  return { curves, targets };
}

export function asWideCsv({ curves, targets }: ReturnType<typeof simulateCurves>): string {
  const rows = curves.map((curve, i) => `${Array.from(curve, (value) => value.toFixed(4))},${targets[i]}`);
  return `${Array.from(curves[0], (_, k) => `x_${k + 1}`)},label\n${rows.join("\n")}\n`;
}
