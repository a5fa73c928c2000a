/** Two xorshift128+ generators, one per lane. Their state is a pair of words, `older` and `newer`. */
export class Xorshift {
  /** The word that follows `newer`. */
  @inline static next(older: v128, newer: v128): v128 {
    const mixed = v128.xor(older, i64x2.shl(older, 23));
    return v128.xor(v128.xor(mixed, i64x2.shr_u(mixed, 18)), v128.xor(newer, i64x2.shr_u(newer, 5)));
  }

  /** Four whole numbers below 2³¹. */
  @inline static draw(older: v128, newer: v128): v128 {
    return i32x4.shr_u(i64x2.add(older, newer), 1);
  }

  @inline static firstPair(draw: v128): v128 {
    return f64x2.convert_low_i32x4_s(draw);
  }

  @inline static secondPair(draw: v128): v128 {
    return f64x2.convert_low_i32x4_s(i32x4.shuffle(draw, draw, 2, 3, 0, 1));
  }
}
