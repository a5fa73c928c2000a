/** A way to estimate gradients in the unit cube by finite differences. */
export class Stencil {
  constructor(
    readonly step: number,
    readonly central: boolean,
  ) {}

  /** How many points it evaluates around a point of n coordinates. */
  probes(n: number): number {
    return this.central ? 2 * n : n;
  }

  /** In a column that holds coordinate d of the probes from `first` on, moves those that probe along d. */
  displace(x: Float64Array, d: number, column: Float64Array, first: number): void {
    const [ahead, behind] = [d - first, x.length + d - first];
    if (ahead >= 0 && ahead < column.length) column[ahead] = this.#ahead(x[d]);
    if (this.central && behind >= 0 && behind < column.length) column[behind] = this.#behind(x[d]);
  }

  /** The gradient at `x`, from the value there and at each probe. Where a probe failed, the slope is 0. */
  gradient(x: Float64Array, centre: number, probed: (probe: number) => number): Float64Array {
    return x.map((at, d) => {
      const width = this.#ahead(at) - (this.central ? this.#behind(at) : at);
      const slope = (probed(d) - (this.central ? probed(x.length + d) : centre)) / width;
      return Number.isFinite(slope) ? slope : 0;
    });
  }

  /** A probe that would leave the cube stops at the bound or, if it cannot move at all, turns round. */
  #ahead(at: number): number {
    if (!this.central) return at + this.step <= 1 ? at + this.step : at - this.step;
    return at < 1 ? Math.min(at + this.step, 1) : 1 - this.step / 16;
  }

  #behind(at: number): number {
    return at > 0 ? Math.max(at - this.step, 0) : this.step / 16;
  }
}
