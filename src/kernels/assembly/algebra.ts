// Dense linear algebra for the ridge readout. Matrices are f64, row after row; every `ld` is the
// distance between rows in bytes. Row counts are multiples of 4, padded with zeros by the caller.

/** Cholesky's columns are taken this many at a time. */
const PANEL = 8;
/** The second factor of a product is taken about this many bytes at a time, to stay in the cache. */
const CACHED_BYTES = 256 * 1024;

class Tile {
  @inline static step(whole: bool, sum: v128, a: v128, b: v128): v128 {
    return whole ? i32x4.add(sum, i32x4.dot_i16x8_s(a, b)) : f64x2.add(sum, f64x2.mul(a, b));
  }

  /** Adds `factor` × the lane totals of `x` and of `y` to two neighbouring entries. */
  @inline static finish(whole: bool, at: usize, x: v128, y: v128, factor: v128): void {
    let totals: v128;
    if (whole) {
      const pairs = i32x4.add(v128.shuffle<i32>(x, y, 0, 4, 1, 5), v128.shuffle<i32>(x, y, 2, 6, 3, 7));
      totals = f64x2.convert_low_i32x4_s(i32x4.add(pairs, v128.shuffle<i32>(pairs, pairs, 2, 3, 2, 3)));
    } else {
      totals = f64x2.add(v128.shuffle<f64>(x, y, 0, 2), v128.shuffle<f64>(x, y, 1, 3));
    }
    v128.store(at, f64x2.add(v128.load(at), f64x2.mul(totals, factor)));
  }

  /** C += factor·A·Bᵀ, four rows of A by two of B at a time. The rows hold `bytes` of i16 if `whole`, else of f64. */
  @inline static products(
    whole: bool,
    c: usize,
    ldc: usize,
    a: usize,
    lda: usize,
    m: i32,
    b: usize,
    ldb: usize,
    n: i32,
    bytes: usize,
    factor: f64,
    lower: bool,
  ): void {
    const scale = f64x2.splat(factor);
    const band = max((CACHED_BYTES / max(<i32>bytes, 16)) & ~3, 4);
    for (let first = 0; first < n; first += band) {
      for (let i = lower ? first : 0; i < m; i += 4) {
        const a0 = a + lda * i;
        const a1 = a0 + lda;
        const a2 = a1 + lda;
        const a3 = a2 + lda;
        for (let j = first, end = min(first + band, lower ? min(n, i + 4) : n); j < end; j += 2) {
          const b0 = b + ldb * j;
          const b1 = b0 + ldb;
          let s00 = i32x4.splat(0);
          let s01 = s00;
          let s10 = s00;
          let s11 = s00;
          let s20 = s00;
          let s21 = s00;
          let s30 = s00;
          let s31 = s00;
          for (let k: usize = 0; k < bytes; k += 16) {
            const y0 = v128.load(b0 + k);
            const y1 = v128.load(b1 + k);
            let x = v128.load(a0 + k);
            s00 = Tile.step(whole, s00, x, y0);
            s01 = Tile.step(whole, s01, x, y1);
            x = v128.load(a1 + k);
            s10 = Tile.step(whole, s10, x, y0);
            s11 = Tile.step(whole, s11, x, y1);
            x = v128.load(a2 + k);
            s20 = Tile.step(whole, s20, x, y0);
            s21 = Tile.step(whole, s21, x, y1);
            x = v128.load(a3 + k);
            s30 = Tile.step(whole, s30, x, y0);
            s31 = Tile.step(whole, s31, x, y1);
          }
          const at = c + ldc * i + 8 * j;
          Tile.finish(whole, at, s00, s01, scale);
          Tile.finish(whole, at + ldc, s10, s11, scale);
          Tile.finish(whole, at + 2 * ldc, s20, s21, scale);
          Tile.finish(whole, at + 3 * ldc, s30, s31, scale);
        }
      }
    }
  }
}

/** C += factor·A·Bᵀ for rows of `depth` f64. With `lower`, entries well above the diagonal are skipped. */
export function addProducts(
  c: usize,
  ldc: usize,
  a: usize,
  lda: usize,
  m: i32,
  b: usize,
  ldb: usize,
  n: i32,
  depth: i32,
  factor: f64,
  lower: bool,
): void {
  Tile.products(false, c, ldc, a, lda, m, b, ldb, n, 8 * depth, factor, lower);
}

/** The first `n` columns of the lower triangle of C += factor·A·Aᵀ for rows of `depth` i16, four times as fast and exact. */
export function addWholeProducts(
  c: usize,
  ldc: usize,
  a: usize,
  lda: usize,
  m: i32,
  n: i32,
  depth: i32,
  factor: f64,
): void {
  Tile.products(true, c, ldc, a, lda, m, a, lda, n, 2 * depth, factor, true);
}

/** Copies f32 numbers, whose rows and columns lie any number of bytes apart, into rows of f64. */
export function widen(
  out: usize,
  ld: usize,
  from: usize,
  rowStep: usize,
  columnStep: usize,
  rows: i32,
  columns: i32,
): void {
  for (let i = 0; i < rows; i++, out += ld, from += rowStep) {
    for (let to = out, at = from, end = out + 8 * columns; to < end; to += 8, at += columnStep)
      store<f64>(to, load<f32>(at));
  }
}

class Whole {
  /** Adding 1.5 × 2²³ leaves the nearest whole number in the low bits. */
  @inline static of(values: v128, steps: f32): v128 {
    const magic = f32x4.splat(12582912);
    return i32x4.sub(f32x4.add(f32x4.mul(values, f32x4.splat(steps)), magic), magic);
  }
}

/** Like `widen`, but into rows of i16 that count steps of 1/`steps`. */
export function narrow(
  out: usize,
  ld: usize,
  from: usize,
  rowStep: usize,
  columnStep: usize,
  rows: i32,
  columns: i32,
  steps: f32,
): void {
  for (let i = 0; i < rows; i++, out += ld, from += rowStep) {
    const end = out + 2 * columns;
    let to = out;
    let at = from;
    for (; columnStep === 4 && to + 16 <= end; to += 16, at += 32) {
      const first = Whole.of(v128.load(at), steps);
      v128.store(to, i16x8.narrow_i32x4_s(first, Whole.of(v128.load(at, 16), steps)));
    }
    for (; to < end; to += 2, at += columnStep)
      v128.store16_lane(to, Whole.of(v128.load32_zero(at), steps), 0);
  }
}

/** Copies rows of `columns` f64, which is even, or adds them to those that are there. */
export function copyRows(
  out: usize,
  ldOut: usize,
  from: usize,
  ld: usize,
  rows: i32,
  columns: i32,
  add: bool,
): void {
  for (let i = 0; i < rows; i++, out += ldOut, from += ld) {
    for (let k: usize = 0; k < <usize>(8 * columns); k += 16) {
      const pair = v128.load(from + k);
      v128.store(out + k, add ? f64x2.add(v128.load(out + k), pair) : pair);
    }
  }
}

/** The dot product of two rows of `length` f64, which is even. */
export function dot(a: usize, b: usize, length: i32): f64 {
  let sum = f64x2.splat(0);
  for (let k: usize = 0; k < <usize>(8 * length); k += 16)
    sum = Tile.step(false, sum, v128.load(a + k), v128.load(b + k));
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}

/** Finishes forward substitution within one panel of columns, for `count` rows. */
function solvePanel(rows: usize, ldRows: usize, count: i32, corner: usize, ld: usize, width: i32): void {
  for (let j = 0; j < width; j++) {
    const pivots = corner + ld * j;
    const inverse = 1.0 / load<f64>(pivots + 8 * j);
    for (let i = 0, row = rows; i < count; i++, row += ldRows) {
      let sum = load<f64>(row + 8 * j);
      for (let k = 0; k < j; k++) sum -= load<f64>(row + 8 * k) * load<f64>(pivots + 8 * k);
      store<f64>(row + 8 * j, sum * inverse);
    }
  }
}

/** Overwrites each of `count` rows x with L⁻¹x, whose entries before `from` it holds already. */
export function solveForward(
  rows: usize,
  ldRows: usize,
  count: i32,
  l: usize,
  ld: usize,
  from: i32,
  size: i32,
): void {
  for (let first = 0; first < count; first += 32) {
    const some = min(32, count - first);
    const block = rows + ldRows * first;
    for (let j = from; j < size; j += PANEL) {
      const width = min(PANEL, size - j);
      addProducts(block + 8 * j, ldRows, block, ldRows, some, l + ld * j, ld, width, j, -1, false);
      solvePanel(block + 8 * j, ldRows, some, l + ld * j + 8 * j, ld, width);
    }
  }
}

/** Overwrites each of `count` rows x with L⁻ᵀx. */
export function solveBackward(rows: usize, ldRows: usize, count: i32, l: usize, ld: usize, size: i32): void {
  for (let j = size - 1; j >= 0; j--) {
    const pivots = l + ld * j;
    for (let i = 0, row = rows; i < count; i++, row += ldRows) {
      const value = load<f64>(row + 8 * j) / load<f64>(pivots + 8 * j);
      const factor = f64x2.splat(-value);
      for (let k: usize = 0; k < <usize>(8 * j); k += 16) {
        v128.store(row + k, Tile.step(false, v128.load(row + k), factor, v128.load(pivots + k)));
      }
      store<f64>(row + 8 * j, value);
    }
  }
}

/** Overwrites the lower triangle of a positive definite matrix with its Cholesky factor L, whose columns before `from` it holds already. */
export function factorize(l: usize, ld: usize, from: i32, size: i32): void {
  for (let first = from; first < size; first += 32) {
    const some = min(32, size - first);
    const block = l + ld * first;
    const corner = block + 8 * first;
    solveForward(block, ld, some, l, ld, from, first);
    addProducts(corner, ld, block, ld, some, block, ld, some, first, -1, true);
    for (let i = 0; i < some; i++) {
      const row = corner + ld * i;
      solvePanel(row, ld, 1, corner, ld, i);
      let pivot = load<f64>(row + 8 * i);
      for (let k = 0; k < i; k++) pivot -= load<f64>(row + 8 * k) * load<f64>(row + 8 * k);
      store<f64>(row + 8 * i, sqrt(pivot));
    }
  }
}
