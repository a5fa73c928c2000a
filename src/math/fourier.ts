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
    for (const part of [real, imaginary]) {
      for (let k = 0; k < size; k++) {
        if (reversed[k] <= k) continue;
        const kept = part[k];
        part[k] = part[reversed[k]];
        part[reversed[k]] = kept;
      }
    }
    for (let half = 1, stride = size >> 1; half < size; half <<= 1, stride >>= 1) {
      for (let k = 0; k < half; k++) {
        const cosine = cosines[k * stride];
        const sine = sines[k * stride];
        for (let a = k, b = k + half; b < size; a += 2 * half, b += 2 * half) {
          const x = real[b] * cosine - imaginary[b] * sine;
          const y = real[b] * sine + imaginary[b] * cosine;
          real[b] = real[a] - x;
          imaginary[b] = imaginary[a] - y;
          real[a] += x;
          imaginary[a] += y;
        }
      }
    }
  }
}
