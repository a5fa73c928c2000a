/**
 * For each of `count` unit directions in turn, adds to `vector` its part along that direction, times the direction's
 * entry in `changes`. The directions are f32 and the rest f64. `width` is a multiple of 8.
 */
export function scaleAlong(vector: usize, width: i32, directions: usize, changes: usize, count: i32): void {
  const end = vector + 8 * width;
  for (let k = 0; k < count; k++, directions += 4 * width) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let x = vector, u = directions; x < end; x += 64, u += 32) {
      a = Pair.add(a, v128.load(x), u);
      b = Pair.add(b, v128.load(x, 16), u + 8);
      c = Pair.add(c, v128.load(x, 32), u + 16);
      d = Pair.add(d, v128.load(x, 48), u + 24);
    }
    const sum = f64x2.add(f64x2.add(a, b), f64x2.add(c, d));
    const along = f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
    const change = f64x2.splat(along * load<f64>(changes + 8 * k));
    for (let x = vector, u = directions; x < end; x += 32, u += 16) {
      v128.store(x, Pair.add(v128.load(x), change, u));
      v128.store(x, Pair.add(v128.load(x, 16), change, u + 8), 16);
    }
  }
}

class Pair {
  /** `sum` plus `factor` times the two f32 at `at`. */
  @inline static add(sum: v128, factor: v128, at: usize): v128 {
    return f64x2.add(sum, f64x2.mul(factor, f64x2.promote_low_f32x4(v128.load64_zero(at))));
  }
}
