/**
 * Writes a row's distance to each of `count` centres: the sum of squared differences, or else of absolute
 * ones. Rows hold `width` f32, a multiple of 8.
 */
export function distances(
  row: usize,
  centres: usize,
  count: i32,
  width: i32,
  squared: bool,
  out: usize,
): void {
  const bytes = <usize>(4 * width);
  for (let i = 0; i < count; i++, centres += bytes) {
    let sum = f32x4.splat(0);
    for (let k: usize = 0; k < bytes; k += 32) {
      const a = f32x4.sub(v128.load(row + k), v128.load(centres + k));
      const b = f32x4.sub(v128.load(row + k, 16), v128.load(centres + k, 16));
      sum = f32x4.add(
        sum,
        squared ? f32x4.add(f32x4.mul(a, a), f32x4.mul(b, b)) : f32x4.add(f32x4.abs(a), f32x4.abs(b)),
      );
    }
    sum = f32x4.add(sum, v128.shuffle<f32>(sum, sum, 2, 3, 0, 1));
    store<f32>(out + 4 * i, f32x4.extract_lane(sum, 0) + f32x4.extract_lane(sum, 1));
  }
}
