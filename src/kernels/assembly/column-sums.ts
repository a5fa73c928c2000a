/** Adds each of `count` f32 to its f64 in `sums`, and its square to that in `squares`. `count` is even. */
export function addRow(row: usize, count: i32, sums: usize, squares: usize): void {
  for (const end = row + 4 * count; row < end; row += 8, sums += 16, squares += 16) {
    const pair = f64x2.promote_low_f32x4(v128.load64_zero(row));
    v128.store(sums, f64x2.add(v128.load(sums), pair));
    v128.store(squares, f64x2.add(v128.load(squares), f64x2.mul(pair, pair)));
  }
}
