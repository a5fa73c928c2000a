/**
 * Writes the sum of `count` rows, each times its weight less `level`, to `result`. All are f64, there is
 * at least one row, and `width` is a multiple of 8.
 */
export function combineRows(
  rows: usize,
  width: i32,
  weights: usize,
  count: i32,
  level: f64,
  result: usize,
): void {
  const stride = <usize>width * 8;
  const end = weights + <usize>count * 8;
  const levels = f64x2.splat(level);
  for (let offset: usize = 0; offset < stride; offset += 64) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    let row = rows + offset;
    let at = weights;
    do {
      const weight = f64x2.sub(v128.load64_splat(at), levels);
      a = f64x2.add(a, f64x2.mul(weight, v128.load(row)));
      b = f64x2.add(b, f64x2.mul(weight, v128.load(row, 16)));
      c = f64x2.add(c, f64x2.mul(weight, v128.load(row, 32)));
      d = f64x2.add(d, f64x2.mul(weight, v128.load(row, 48)));
      row += stride;
      at += 8;
    } while (at < end);
    v128.store(result + offset, a);
    v128.store(result + offset, b, 16);
    v128.store(result + offset, c, 32);
    v128.store(result + offset, d, 48);
  }
}
