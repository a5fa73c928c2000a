import { Fourier } from "./fourier.js";

/** For each lag: the summed products of values that far apart, with each series at a variance of 1, and their number. */
export interface Autocorrelations {
  sums: Float64Array;
  pairs: Float64Array;
}

/** Of series whose means are 0, by the Wiener–Khinchin theorem. */
export function pooledAutocorrelations(all: readonly Float64Array[]): Autocorrelations {
  const longest = Math.max(0, ...all.map(({ length }) => length));
  const [sums, pairs] = [new Float64Array(longest), new Float64Array(longest)];
  const transforms = new Map<number, Fourier>();
  for (const values of all) {
    if (!values.some(Boolean)) continue;
    const size = 2 ** Math.ceil(Math.log2(2 * values.length));
    const fourier = transforms.get(size) ?? new Fourier(size);
    transforms.set(size, fourier);
    const [real, imaginary] = [new Float64Array(size), new Float64Array(size)];
    real.set(values);
    fourier.transform(real, imaginary);
    for (let k = 0; k < size; k++) real[k] = real[k] ** 2 + imaginary[k] ** 2;
    fourier.transform(imaginary.fill(0), real);
    for (let lag = 0; lag < values.length; lag++) {
      sums[lag] += (real[lag] / real[0]) * values.length;
      pairs[lag] += values.length - lag;
    }
  }
  return { sums, pairs };
}

/** The series' summed periodograms, at `size` frequencies in a cycle per row. It is a power of two, at least twice the lags. */
export function pooledPeriodogram({ sums }: Autocorrelations, size: number): Float64Array {
  const real = new Float64Array(size);
  real.set(sums);
  new Fourier(size).transform(real, new Float64Array(size));
  return real.map((value) => 2 * value - sums[0]);
}
