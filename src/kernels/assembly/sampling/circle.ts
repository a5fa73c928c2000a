/** Polynomials, and sines and cosines by them. Tables hold each coefficient in both lanes, lowest first. */
export class Circle {
  @inline static quartic(table: usize, u: v128): v128 {
    const uu = f64x2.mul(u, u);
    const low = f64x2.add(v128.load(table), f64x2.mul(u, v128.load(table, 16)));
    const high = f64x2.add(v128.load(table, 32), f64x2.mul(u, v128.load(table, 48)));
    return f64x2.add(low, f64x2.mul(uu, f64x2.add(high, f64x2.mul(uu, v128.load(table, 64)))));
  }

  /** The sine of a quarter of an angle that lies in [−½, ½] turns. */
  @inline static quarterSine(table: usize, turns: v128): v128 {
    return f64x2.mul(turns, Circle.quartic(table, f64x2.mul(turns, turns)));
  }

  @inline static quarterCosine(table: usize, turns: v128): v128 {
    return Circle.quartic(table + 80, f64x2.mul(turns, turns));
  }

  @inline static doubledSine(sine: v128, cosine: v128): v128 {
    return f64x2.mul(f64x2.add(sine, sine), cosine);
  }

  @inline static doubledCosine(sine: v128, cosine: v128): v128 {
    return f64x2.mul(f64x2.sub(cosine, sine), f64x2.add(cosine, sine));
  }
}
