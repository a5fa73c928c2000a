import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { train } from "../../src/index.js";
import { QUICK } from "../training/cases.js";

const t = Array.from({ length: 401 }, (_, k) => 850 + k / 2);
const integral = (values) => values.reduce((sum, value) => sum + value / 2, -(values[0] + values[400]) / 4);

test.each(["legendre", "fourier", "bspline"])(
  "%s: the integral of w(t)·x(t), less the threshold, is a linear model's prediction",
  async (basis) => {
    const random = new Random(1);
    const wave = (level, size) => {
      const [a, b, c] = [0, 0, 0].map(() => size * random.normal());
      return t.map((time) => level + a + b * Math.sin(time / 30) + c * Math.cos(time / 17));
    };
    const curves = Array.from({ length: 30 }, () => ({ t, values: [wave(40, 3), wave(-2, 0.01)] }));
    const targets = curves.map(({ values }) => integral(values[0]) + 300 * values[1][7]);
    const model = await train(
      { curves, targets },
      { ...QUICK, basis, basisSize: 5, hidden: [], calibrate: false },
    );
    const [{ threshold, weights }] = model.weightFunctions({ times: t });

    for (const curve of curves.slice(0, 3)) {
      const parts = weights.map(({ values }, c) => integral(values.map((w, k) => w * curve.values[c][k])));
      // The two integrals use different quadratures, on predictions of about 8000 ± 600.
      const [prediction] = model.predict({ curves: [curve] });
      expect(Math.abs(parts[0] + parts[1] - threshold - prediction)).toBeLessThan(2);
    }
  },
);
