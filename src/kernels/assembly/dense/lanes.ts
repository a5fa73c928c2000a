/** Functions of four f32 lanes that WebAssembly lacks. */
export class Lanes {
  /** Adding this rounds a small number to a whole one, which then fills the sum's low bits. */
  @inline static rounder(): v128 {
    return f32x4.splat(12582912);
  }

  /** sum + a·b */
  @inline static madd(sum: v128, a: v128, b: v128): v128 {
    return f32x4.add(sum, f32x4.mul(a, b));
  }

  /** constant + a·b: one step of Horner's rule. */
  @inline static step(constant: f32, a: v128, b: v128): v128 {
    return Lanes.madd(f32x4.splat(constant), a, b);
  }

  @inline static clamp(x: v128, limit: f32): v128 {
    return f32x4.pmin(f32x4.pmax(x, f32x4.splat(-limit)), f32x4.splat(limit));
  }

  /** Keeps the first `count` lanes and zeroes the rest, whatever they hold. */
  @inline static first(x: v128, count: i32): v128 {
    return v128.and(x, i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count)));
  }

  @inline static sum(x: v128): f32 {
    const pairs = f32x4.add(x, v128.shuffle<f32>(x, x, 2, 3, 0, 1));
    return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
  }

  @inline static sumOfSquares(from: i32, count: i32): f32 {
    const end = from + 4 * (count & ~3);
    const rest = Lanes.first(v128.load(end), count & 3);
    let sum = f32x4.mul(rest, rest);
    for (let at = from; at < end; at += 16) {
      const x = v128.load(at);
      sum = Lanes.madd(sum, x, x);
    }
    return Lanes.sum(sum);
  }

  /** The sums of four vectors' lanes, as one vector. */
  @inline static sums(a: v128, b: v128, c: v128, d: v128): v128 {
    const ab = f32x4.add(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(a, b, 2, 6, 3, 7));
    const cd = f32x4.add(v128.shuffle<f32>(c, d, 0, 4, 1, 5), v128.shuffle<f32>(c, d, 2, 6, 3, 7));
    return f32x4.add(v128.shuffle<f64>(ab, cd, 0, 2), v128.shuffle<f64>(ab, cd, 1, 3));
  }

  /**
   * e^(rate·x) to 1e-6 of its value. It levels off beyond ±28, so that no product of a few results is
   * subnormal: those take the processor many times longer.
   */
  @inline static exp(x: v128, rate: f32): v128 {
    const power = Lanes.clamp(f32x4.mul(x, f32x4.splat(rate * 1.442695041)), 40);
    const whole = f32x4.add(power, Lanes.rounder());
    const rest = f32x4.sub(power, f32x4.sub(whole, Lanes.rounder()));
    // A least-squares polynomial for 2^rest on [−½, ½].
    const square = f32x4.mul(rest, rest);
    const low = Lanes.step(1, rest, f32x4.splat(0.693146855));
    const middle = Lanes.step(0.240222373, rest, f32x4.splat(0.055508935));
    const high = Lanes.step(0.009671744, rest, f32x4.splat(0.00132187));
    const y = Lanes.madd(low, square, Lanes.madd(middle, square, high));
    return i32x4.add(y, i32x4.shl(whole, 23));
  }

  /** The natural logarithm of positive numbers. */
  @inline static log(x: v128): v128 {
    // x = 2^power · m with m between √½ and √2, and log m = 2 artanh((m − 1) / (m + 1)).
    const power = i32x4.shr_s(i32x4.sub(x, f32x4.splat(0.707106781)), 23);
    const m = i32x4.sub(x, i32x4.shl(power, 23));
    const z = f32x4.div(f32x4.sub(m, f32x4.splat(1)), f32x4.add(m, f32x4.splat(1)));
    const zz = f32x4.mul(z, z);
    const series = Lanes.step(2, zz, Lanes.step(2.0 / 3, zz, Lanes.step(0.4, zz, f32x4.splat(2.0 / 7))));
    return Lanes.madd(f32x4.mul(z, series), f32x4.convert_i32x4_s(power), f32x4.splat(0.693147181));
  }
}
