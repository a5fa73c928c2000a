import { activate } from "./activation";
import { Job, Layer, ROW } from "./job";
import { Lanes } from "./lanes";

/** Sums of weighted rows. Sixteen cases by two sums fill the vector registers of x86. */
export class Product {
  /** With `narrow`, each lane holds two i16 numbers and the sum is an i32. */
  @inline static add(narrow: bool, sum: v128, x: v128, weight: v128): v128 {
    return narrow ? i32x4.add(sum, i32x4.dot_i16x8_s(x, weight)) : Lanes.madd(sum, x, weight);
  }

  /** Writes one sum's row. Narrow sums are first scaled back, by their case and by their unit. */
  @inline static finish(
    narrow: bool,
    to: i32,
    a: v128,
    b: v128,
    c: v128,
    d: v128,
    caseScales: i32,
    tail: i32,
    bias: bool,
  ): void {
    const offset = bias ? v128.load32_splat(tail) : f32x4.splat(0);
    const scale = narrow ? v128.load32_splat(tail, 4) : offset;
    v128.store(to, f32x4.add(offset, Product.widen(narrow, a, caseScales, scale)));
    v128.store(to, f32x4.add(offset, Product.widen(narrow, b, caseScales + 16, scale)), 16);
    v128.store(to, f32x4.add(offset, Product.widen(narrow, c, caseScales + 32, scale)), 32);
    v128.store(to, f32x4.add(offset, Product.widen(narrow, d, caseScales + 48, scale)), 48);
  }

  @inline static widen(narrow: bool, sum: v128, caseScales: i32, scale: v128): v128 {
    return narrow ? f32x4.mul(f32x4.mul(f32x4.convert_i32x4_s(sum), v128.load(caseScales)), scale) : sum;
  }

  /** One sum, or with `pair` two, over the rows from `rows` to `end`. */
  @inline static sums(
    narrow: bool,
    pair: bool,
    rows: i32,
    end: i32,
    weights: i32,
    rowStep: i32,
    sumStep: i32,
    bias: bool,
    to: i32,
  ): void {
    let a0 = i32x4.splat(0);
    let a1 = a0;
    let a2 = a0;
    let a3 = a0;
    let b0 = a0;
    let b1 = a0;
    let b2 = a0;
    let b3 = a0;
    let row = rows;
    let weight = weights;
    do {
      const u = v128.load32_splat(weight);
      const v = pair ? v128.load32_splat(weight + sumStep) : u;
      let x = v128.load(row);
      a0 = Product.add(narrow, a0, x, u);
      if (pair) b0 = Product.add(narrow, b0, x, v);
      x = v128.load(row, 16);
      a1 = Product.add(narrow, a1, x, u);
      if (pair) b1 = Product.add(narrow, b1, x, v);
      x = v128.load(row, 32);
      a2 = Product.add(narrow, a2, x, u);
      if (pair) b2 = Product.add(narrow, b2, x, v);
      x = v128.load(row, 48);
      a3 = Product.add(narrow, a3, x, u);
      if (pair) b3 = Product.add(narrow, b3, x, v);
      row += ROW;
      weight += rowStep;
    } while (row < end);
    Product.finish(narrow, to, a0, a1, a2, a3, end, weight, bias);
    if (pair) Product.finish(narrow, to + ROW, b0, b1, b2, b3, end, weight + sumStep, bias);
  }

  /**
   * For each of `tiles` tiles of `rows` rows, writes `count` weighted sums of those rows. A sum's
   * weights lie `rowStep` bytes apart, followed by its bias, and the next sum's begin `sumStep` later.
   * A narrow tile ends in an extra row of its cases' scales, and a narrow sum's scale follows its bias.
   */
  @inline static multiply(
    narrow: bool,
    from: i32,
    tiles: i32,
    rows: i32,
    weights: i32,
    rowStep: i32,
    sumStep: i32,
    count: i32,
    bias: bool,
    to: i32,
  ): void {
    let tile = from;
    let out = to;
    for (let t = 0; t < tiles; t++) {
      const end = tile + rows * ROW;
      let weight = weights;
      for (let left = count; left > 1; left -= 2) {
        Product.sums(narrow, true, tile, end, weight, rowStep, sumStep, bias, out);
        weight += 2 * sumStep;
        out += 2 * ROW;
      }
      if (count & 1) {
        Product.sums(narrow, false, tile, end, weight, rowStep, sumStep, bias, out);
        out += ROW;
      }
      tile = narrow ? end + ROW : end;
    }
  }
}

/** Takes `tiles` tiles of the layer's inputs through it and through every layer after it. */
export function feed(layer: Layer, from: i32, tiles: i32): void {
  const step = 4 * (layer.inputs + layer.bias);
  const bias = layer.bias !== 0;
  Product.multiply(false, from, tiles, layer.inputs, layer.weights, 4, step, layer.units, bias, layer.values);
  activate(layer, tiles);
  const next = layer.next;
  if (next !== null) feed(next, layer.values, tiles);
}

/** Rounds a point of the search to the f32 weights that the layers read, and up to three numbers more. */
export function loadWeights(job: Job, point: i32): void {
  const end = point + 8 * job.weightCount;
  for (let from = point, to = job.first.weights; from < end; from += 32, to += 16) {
    const low = f32x4.demote_f64x2_zero(v128.load(from));
    v128.store(to, v128.shuffle<f64>(low, f32x4.demote_f64x2_zero(v128.load(from, 16)), 0, 2));
  }
}
