/** Each stage works through stretches of this many values, which stay in the cache. */
const CACHED = 512;

/** The discrete Fourier transform of one size, a power of two: the radix-2 algorithm of Cooley and Tukey (1965). */
export class Fourier {
  readonly #cosines: Float64Array;
  readonly #sines: Float64Array;
  readonly #reversed: Int32Array;

  constructor(size: number) {
    const angles = new Float64Array(size / 2).map((_, k) => (-2 * Math.PI * k) / size);
    this.#cosines = angles.map(Math.cos);
    this.#sines = angles.map(Math.sin);
    this.#reversed = new Int32Array(size);
    for (let k = 1; k < size; k++)
      this.#reversed[k] = (this.#reversed[k >> 1] >> 1) | ((k & 1) * (size >> 1));
  }

  /** Transforms in place. With the two parts swapped it is the inverse transform, times the size. */
  transform(real: Float64Array, imaginary: Float64Array): void {
    const [cosines, sines, reversed] = [this.#cosines, this.#sines, this.#reversed];
    const size = reversed.length;
    for (let k = 0; k < size; k++) {
      const other = reversed[k];
      if (other <= k) continue;
      const x = real[k];
      const y = imaginary[k];
      real[k] = real[other];
      imaginary[k] = imaginary[other];
      real[other] = x;
      imaginary[other] = y;
    }
    for (let half = 1, stride = size >> 1; half < size; half <<= 1, stride >>= 1) {
      const span = Math.max(2 * half, Math.min(size, CACHED));
      for (let start = 0; start < size; start += span) {
        for (let k = 0; k < half; k++) {
          const cosine = cosines[k * stride];
          const sine = sines[k * stride];
          for (let a = start + k, b = a + half; b < start + span; a += 2 * half, b += 2 * half) {
            const x = real[b] * cosine - imaginary[b] * sine;
            const y = real[b] * sine + imaginary[b] * cosine;
            const u = real[a];
            const v = imaginary[a];
            real[a] = u + x;
            imaginary[a] = v + y;
            real[b] = u - x;
            imaginary[b] = v - y;
          }
        }
      }
    }
  }
}
