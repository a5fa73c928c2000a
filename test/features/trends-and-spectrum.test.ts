import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { encode } from "../../src/features/encoder.js";
import { fitSpectrum } from "../../src/features/spectrum.js";
import { fitTrends } from "../../src/features/trends.js";
import { fromCases } from "../../src/io/memory.js";
import { Fourier } from "../../src/math/fourier.js";

/** The figures of one curve, before scaling. */
async function figures(fit, curve, like = curve) {
  const encoder = await fit(fromCases({ curves: [like] }));
  for (const { means, scales } of encoder.channels) {
    means.fill(0);
    scales.fill(1);
  }
  return Array.from(encode([encoder], fromCases({ curves: [curve] })).values);
}

const series = (count, at) => Array.from({ length: count }, (_, k) => at(k));
const loudest = (bands) => bands.indexOf(Math.max(...bands));
const random = new Random(1);
const hiss = series(1024, () => 0.01 * (random.uniform() - 0.5));
const tone = (line, k) => Math.sin((2 * Math.PI * line * k) / 1024);

test("the fast Fourier transform is the sum that defines it", () => {
  const signals = fc
    .constantFrom(2, 8, 64)
    .chain((size) => fc.array(fc.integer({ min: -99, max: 99 }), { minLength: size, maxLength: size }));
  fc.assert(
    fc.property(signals, (values) => {
      const size = values.length;
      const [real, imaginary] = [Float64Array.from(values), new Float64Array(size)];
      new Fourier(size).transform(real, imaginary);
      for (let f = 0; f < size; f++) {
        const sum = (wave) =>
          values.reduce((s, value, k) => s + value * wave((-2 * Math.PI * f * k) / size), 0);
        expect(real[f]).toBeCloseTo(sum(Math.cos), 8);
        expect(imaginary[f]).toBeCloseTo(sum(Math.sin), 8);
      }
    }),
    { seed: 1, numRuns: 20 },
  );
});

test("a line with known residuals gives its level, slope, spread and ends, whatever the gaps", async () => {
  const curve = { t: [0, 2, 3, 4, 6], values: [10 + 1, 16 - 1, null, 22 - 1, 28 + 1] };
  expect(await figures(fitTrends, curve)).toEqual([19, 3, 1, 11, 29]);
});

test("an impulse's flat spectrum has the power of Parseval's theorem in every band", async () => {
  const all = await figures(
    fitSpectrum,
    series(1024, (k) => (k === 512 ? 3 : 0)),
  );
  for (const band of all.slice(1, 32)) expect(band).toBeCloseTo(Math.log(9 / ((3 / 16) * 1024 ** 2)), 2);
});

test("a modulated tone shows its carrier in the bands, and its modulation in the envelope's", async () => {
  const all = await figures(
    fitSpectrum,
    hiss.map((noise, k) => noise + (1 + 0.2 * tone(2.5 + 20, k)) * tone(200.5, k)),
  );
  expect(loudest(all.slice(0, 32))).toBe(Math.floor(200 / 16));
  expect(loudest(all.slice(32, 48))).toBe(Math.floor(22 / 4));
});

test("a sine has the variance and kurtosis of the closed form, at any offset", async () => {
  const [variance, kurtosis] = (
    await figures(
      fitSpectrum,
      series(1024, (k) => 1e6 + 2 * tone(50, k)),
    )
  ).slice(-2);
  expect(Math.exp(variance)).toBeCloseTo(2, 2);
  expect(Math.exp(kurtosis)).toBeCloseTo(1.5, 2);
});

test("a tone stays in its band at twice the rate of sampling", async () => {
  const at = (rate) => ({
    t: series(1024 * rate, (k) => k / rate),
    values: series(1024 * rate, (k) => tone(104.5, k / rate)),
  });
  expect(loudest((await figures(fitSpectrum, at(2), at(1))).slice(0, 32))).toBe(6);
});

test.each([[[5]], [[5, 5, 5]], [[1, null, 2]]])("the curve %j gives finite inputs", async (curve) => {
  for (const fit of [fitSpectrum, fitTrends])
    expect((await figures(fit, curve, hiss)).every(Number.isFinite)).toBe(true);
});
