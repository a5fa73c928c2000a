/**
 * Returns the sum of x·Mx over `count` rows x of `width` f32, and writes the sum of squares of each entry of Mx.
 * M is symmetric, and its rows and `squares` are padded with zeros to `stride`, a multiple of 16. As many finite
 * numbers must follow the last row.
 */
export function quadratic(
  rows: usize,
  count: i32,
  width: i32,
  matrix: usize,
  stride: i32,
  squares: usize,
): f32 {
  const rowBytes = <usize>(4 * width);
  const strideBytes = <usize>(4 * stride);
  let sum = f32x4.splat(0);
  memory.fill(squares, 0, strideBytes);
  for (let i = 0; i < count; i++, rows += rowBytes) {
    for (let j: usize = 0; j < strideBytes; j += 64) {
      let a = f32x4.splat(0);
      let b = a;
      let c = a;
      let d = a;
      let at = matrix + j;
      let k: usize = 0;
      do {
        const x = v128.load32_splat(rows + k);
        a = f32x4.add(a, f32x4.mul(x, v128.load(at)));
        b = f32x4.add(b, f32x4.mul(x, v128.load(at, 16)));
        c = f32x4.add(c, f32x4.mul(x, v128.load(at, 32)));
        d = f32x4.add(d, f32x4.mul(x, v128.load(at, 48)));
        at += strideBytes;
        k += 4;
      } while (k < rowBytes);
      sum = f32x4.add(sum, Entries.add(a, rows + j, squares + j));
      sum = f32x4.add(sum, Entries.add(b, rows + j + 16, squares + j + 16));
      sum = f32x4.add(sum, Entries.add(c, rows + j + 32, squares + j + 32));
      sum = f32x4.add(sum, Entries.add(d, rows + j + 48, squares + j + 48));
    }
  }
  sum = f32x4.add(sum, v128.shuffle<f32>(sum, sum, 2, 3, 0, 1));
  return f32x4.extract_lane(sum, 0) + f32x4.extract_lane(sum, 1);
}

class Entries {
  /** Adds the squares of four entries of Mx, and returns their products with x. */
  @inline static add(entries: v128, row: usize, squares: usize): v128 {
    v128.store(squares, f32x4.add(v128.load(squares), f32x4.mul(entries, entries)));
    return f32x4.mul(entries, v128.load(row));
  }
}
