/** A way to estimate gradients in the unit cube by finite differences. */
export class Stencil {
  constructor(
    readonly step: number,
    readonly central: boolean,
  ) {}

  /** The points to evaluate around `x`, not counting `x` itself. */
  probes(x: Float64Array): Float64Array[] {
    const sides = this.central ? [0, 1] : [0];
    return sides.flatMap((side) => Array.from(x, (at, d) => x.with(d, this.#ends(at)[side])));
  }

  /** The gradient at `x`, from the value there and at each probe. Where a probe failed, the slope is 0. */
  gradient(x: Float64Array, centre: number, probed: (probe: number) => number): Float64Array {
    return x.map((at, d) => {
      const [first, second] = this.#ends(at);
      const slope = (probed(d) - (this.central ? probed(x.length + d) : centre)) / (first - second);
      return Number.isFinite(slope) ? slope : 0;
    });
  }

  /** Both ends of the difference along one coordinate, kept inside the cube. */
  #ends(at: number): [number, number] {
    const { step } = this;
    if (!this.central) return [at + step <= 1 ? at + step : at - step, at];
    return [at < 1 ? Math.min(at + step, 1) : 1 - step / 16, at > 0 ? Math.max(at - step, 0) : step / 16];
  }
}
