// Sampling and fitting a normal distribution, for CMA-ES. A generation is stored coordinate by
// coordinate, with an even number of samples in each row, so that samples fill the lanes.
import { Circle } from "./sampling/circle";
import { Xorshift } from "./sampling/xorshift";

/** Writes standard normal numbers, four at a time, by the Box–Muller transform. */
export function drawNormal(generator: usize, table: usize, numbers: usize, count: i32): void {
  const half = f64x2.splat(0.5);
  const one = f64x2.splat(1);
  const unit = f64x2.splat(1.0 / 2147483648.0);
  const end = numbers + <usize>count * 8;
  let older = v128.load(generator);
  let newer = v128.load(generator, 16);
  let at = numbers;
  do {
    const next = Xorshift.next(older, newer);
    older = newer;
    newer = next;
    const draw = Xorshift.draw(older, newer);

    // u = 2^e·m with m in [√½, √2), and log m = 2·atanh((m − 1)/(m + 1)).
    const u = f64x2.mul(f64x2.add(Xorshift.firstPair(draw), half), unit);
    const exponent = v128.and(i64x2.sub(u, f64x2.splat(Math.SQRT1_2)), i64x2.splat((<i64>-1) << 52));
    const m = i64x2.sub(u, exponent);
    const e = f64x2.convert_low_i32x4_s(i32x4.shr_s(i32x4.shuffle(exponent, exponent, 1, 3, 1, 3), 20));
    const ratio = f64x2.div(f64x2.sub(m, one), f64x2.add(m, one));
    const logM = f64x2.mul(ratio, Circle.quartic(table + 160, f64x2.mul(ratio, ratio)));
    const log = f64x2.add(logM, f64x2.mul(e, f64x2.splat(Math.LN2)));
    const radius = f64x2.sqrt(f64x2.abs(f64x2.add(log, log)));

    const turns = f64x2.sub(f64x2.mul(Xorshift.secondPair(draw), unit), half);
    const s = Circle.quarterSine(table, turns);
    const c = Circle.quarterCosine(table, turns);
    const sinHalf = Circle.doubledSine(s, c);
    const cosHalf = Circle.doubledCosine(s, c);
    v128.store(at, f64x2.mul(radius, Circle.doubledSine(sinHalf, cosHalf)));
    v128.store(at, f64x2.mul(radius, Circle.doubledCosine(sinHalf, cosHalf)), 16);
    at += 32;
  } while (at < end);
  v128.store(generator, older);
  v128.store(generator, newer, 16);
}

/** steps = factor · draws, for an n × n factor with zeros above its diagonal. */
export function shape(n: i32, samples: i32, factor: usize, draws: usize, steps: usize): void {
  const row = <usize>samples * 8;
  // Two rows at a time, from the last; of an odd number, the first is paired with itself.
  for (let i = n - 1; i >= 0; i -= 2) {
    const above = max(i - 1, 0);
    const first = factor + <usize>(i * n) * 8;
    const last = first + <usize>i * 8;
    const gap = <usize>((i - above) * n) * 8;
    for (let at: usize = 0; at < row; at += 16) {
      let sum = f64x2.splat(0);
      let sumAbove = sum;
      let entry = first;
      let draw = draws + at;
      do {
        sum = f64x2.add(sum, f64x2.mul(v128.load64_splat(entry), v128.load(draw)));
        sumAbove = f64x2.add(sumAbove, f64x2.mul(v128.load64_splat(entry - gap), v128.load(draw)));
        entry += 8;
        draw += row;
      } while (entry <= last);
      v128.store(steps + <usize>i * row + at, sum);
      v128.store(steps + <usize>above * row + at, sumAbove);
    }
  }
}

/** Adds each step's outer product, times its weight, to the covariance's lower triangle. */
export function accumulate(n: i32, samples: i32, steps: usize, weights: usize, covariance: usize): void {
  const row = <usize>samples * 8;
  for (let i = 0; i < n; i++) {
    const own = steps + <usize>i * row;
    // Two entries at a time; on the diagonal the second is dropped.
    for (let j = 0; j <= i; j += 2) {
      const left = steps + <usize>j * row;
      const right = j < i ? left + row : left;
      let first = f64x2.splat(0);
      let second = first;
      let at: usize = 0;
      do {
        const weighted = f64x2.mul(v128.load(weights + at), v128.load(own + at));
        first = f64x2.add(first, f64x2.mul(weighted, v128.load(left + at)));
        second = f64x2.add(second, f64x2.mul(weighted, v128.load(right + at)));
        at += 16;
      } while (at < row);
      const entry = covariance + <usize>(i * n + j) * 8;
      const sums = f64x2.add(f64x2.shuffle(first, second, 0, 2), f64x2.shuffle(first, second, 1, 3));
      const total = f64x2.add(v128.load(entry), sums);
      if (j < i) v128.store(entry, total);
      else v128.store64_lane(entry, total, 0);
    }
  }
}

/** Writes each row's dot product with the weights. */
export function average(n: i32, samples: i32, rows: usize, weights: usize, means: usize): void {
  const row = <usize>samples * 8;
  for (let i = 0; i < n; i++) {
    const own = rows + <usize>i * row;
    let sum = f64x2.splat(0);
    for (let at: usize = 0; at < row; at += 16) {
      sum = f64x2.add(sum, f64x2.mul(v128.load(weights + at), v128.load(own + at)));
    }
    store<f64>(means + <usize>i * 8, f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1));
  }
}
