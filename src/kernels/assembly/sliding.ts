// Sliding process neurons. Each neuron's response along a curve becomes two rows of bits, one bit per
// time: above its upper threshold, and below its lower one. An output counts the times at which three
// rows hold together, 64 times per instruction.

const TAPS = 9;
/** Per neuron in `Bank.weights`: the taps, then the upper and the lower threshold. */
const NEURON_BYTES = 4 * (TAPS + 2);

/** Neurons that share one time scale. features/sliding/runner.ts writes these fields in this order. */
@unmanaged
class Bank {
  stride: i32;
  dilation: i32;
  smoothing: i32;
  neuronCount: i32;
  wiring: usize;
  weights: usize;
  spanCount: i32;
  spans: usize;
  termCount: i32;
  terms: usize;
}

@unmanaged
class Wiring {
  /** 3 × channel + how many times it is differenced. */
  signal: i32;
  lag: i32;
  /** Whether to skip the times at which the window hangs over an end of the curve. */
  inside: i32;
}

class Bits {
  /** One bit for each of sixteen comparisons. */
  @inline static of(a: v128, b: v128, c: v128, d: v128): i32 {
    return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)));
  }

  /** The bits of word `word` that lie from time `from` up to time `to`. */
  @inline static span(word: i32, from: i32, to: i32): u64 {
    const first = max(from - 64 * word, 0);
    const end = min(to - 64 * word, 64);
    return first < end ? (~(<u64>0) >> <u64>(64 - end + first)) << (<u64>first) : 0;
  }

  @inline static together(a: usize, b: usize, c: usize, offset: usize): i32 {
    return <i32>popcnt(load<u64>(a + offset) & load<u64>(b + offset) & load<u64>(c + offset));
  }

  /** With a constant `words` up to 4, the inner loop compiles away. */
  @inline static count(bank: Bank, rows: usize, words: i32, counts: usize): void {
    const rowBytes = <usize>(8 * words);
    const end = counts + 4 * bank.termCount;
    for (let term = bank.terms, out = counts; out < end; term += 6, out += 4) {
      const a = rows + rowBytes * load<u16>(term);
      const b = rows + rowBytes * load<u16>(term, 2);
      const c = rows + rowBytes * load<u16>(term, 4);
      let count = Bits.together(a, b, c, 0);
      if (words > 1) count += Bits.together(a, b, c, 8);
      if (words > 2) count += Bits.together(a, b, c, 16);
      if (words > 3) count += Bits.together(a, b, c, 24);
      if (words > 4) for (let at: usize = 32; at < rowBytes; at += 8) count += Bits.together(a, b, c, at);
      store<i32>(out, count);
    }
  }
}

/**
 * Turns each channel's `length` f64 readings into running sums of its three signals (the readings and
 * their first and second differences), from which a moving average of any width is one subtraction.
 */
export function accumulate(grid: usize, channels: i32, length: i32, sums: usize): void {
  const size = <usize>(8 * (length + 1));
  for (let channel = 0; channel < channels; channel++) {
    const x = grid + 8 * channel * length;
    const out = sums + 3 * size * channel;
    let total = 0.0;
    for (let t = 0; t <= length; t++) {
      const last = min(t, length - 1);
      const slope = max(min(t, length - 2), 0);
      store<f64>(out + 8 * t, total);
      store<f64>(out + size + 8 * t, load<f64>(x + 8 * last));
      store<f64>(
        out + 2 * size + 8 * t,
        load<f64>(x + 8 * min(slope + 1, length - 1)) - load<f64>(x + 8 * slope),
      );
      total += load<f64>(x + 8 * last);
    }
  }
}

function positionsOf(bank: Bank, length: i32): i32 {
  return (length + bank.stride - 1) / bank.stride;
}

/** Zero-pads the signal by as much as a window can overhang, and returns where it starts. */
function clearMargins(bank: Bank, length: i32, scratch: usize): usize {
  const margin = 4 * (8 * bank.dilation + 16);
  memory.fill(scratch, 0, margin);
  memory.fill(scratch + margin + 4 * positionsOf(bank, length), 0, margin);
  return scratch + margin;
}

/** Writes a signal's moving average at every position, from its running sums. */
function smooth(bank: Bank, sums: usize, length: i32, signal: i32, out: usize): void {
  const own = sums + <usize>signal * 8 * (length + 1);
  const width = bank.smoothing;
  const stride = bank.stride;
  const scale = 1.0 / width;
  let t = -(width >> 1);
  const end = length + t;
  while (t < end) {
    if (t >= 0 && t + stride + width <= length) {
      // Away from the ends, two positions at a time.
      const at = own + 8 * t;
      const early = v128.load64_lane(at + 8 * stride, v128.load64_zero(at), 1);
      const late = v128.load64_lane(at + 8 * (stride + width), v128.load64_zero(at + 8 * width), 1);
      v128.store64_lane(
        out,
        f32x4.demote_f64x2_zero(f64x2.mul(f64x2.sub(late, early), f64x2.splat(scale))),
        0,
      );
      t += 2 * stride;
      out += 8;
    } else {
      const sum = load<f64>(own + 8 * min(t + width, length)) - load<f64>(own + 8 * max(t, 0));
      store<f32>(out, <f32>(scale * sum));
      t += stride;
      out += 4;
    }
  }
}

/** A neuron's responses at sixteen consecutive times. */
class Responses {
  @inline static add(sum: v128, x: v128, weight: v128): v128 {
    return f32x4.add(sum, f32x4.mul(x, weight));
  }

  /**
   * Slides a neuron over times `from` up to `to`, sixteen at a time. With `asBits` it writes the neuron's two
   * rows to `out`, which must be clear, and otherwise the responses themselves.
   */
  @inline static slide(
    asBits: bool,
    bank: Bank,
    neuron: i32,
    signal: usize,
    from: i32,
    to: i32,
    out: usize,
    rowBytes: usize,
  ): void {
    const weights = bank.weights + NEURON_BYTES * neuron;
    const step = <usize>(4 * bank.dilation);
    const start = signal + 4 * changetype<Wiring>(bank.wiring + 12 * neuron).lag - 4 * step;
    const upper = v128.load32_splat(weights, 4 * TAPS);
    const lower = v128.load32_splat(weights, 4 * TAPS + 4);
    let t = from & ~15;
    let valid = -1 << (from & 15);
    do {
      let x = start + 4 * t;
      let w = v128.load32_splat(weights);
      let a = f32x4.mul(v128.load(x), w);
      let b = f32x4.mul(v128.load(x, 16), w);
      let c = f32x4.mul(v128.load(x, 32), w);
      let d = f32x4.mul(v128.load(x, 48), w);
      let tap = weights + 4;
      do {
        x += step;
        w = v128.load32_splat(tap);
        a = Responses.add(a, v128.load(x), w);
        b = Responses.add(b, v128.load(x, 16), w);
        c = Responses.add(c, v128.load(x, 32), w);
        d = Responses.add(d, v128.load(x, 48), w);
        x += step;
        w = v128.load32_splat(tap, 4);
        a = Responses.add(a, v128.load(x), w);
        b = Responses.add(b, v128.load(x, 16), w);
        c = Responses.add(c, v128.load(x, 32), w);
        d = Responses.add(d, v128.load(x, 48), w);
        tap += 8;
      } while (tap < weights + 4 * TAPS);
      if (asBits) {
        valid &= (1 << min(to - t, 16)) - 1;
        const at = out + (t >> 3);
        store<u16>(
          at,
          valid & Bits.of(f32x4.gt(a, upper), f32x4.gt(b, upper), f32x4.gt(c, upper), f32x4.gt(d, upper)),
        );
        store<u16>(
          at + rowBytes,
          valid & Bits.of(f32x4.lt(a, lower), f32x4.lt(b, lower), f32x4.lt(c, lower), f32x4.lt(d, lower)),
        );
        valid = -1;
      } else {
        v128.store(out + 4 * t, a);
        v128.store(out + 4 * t, b, 16);
        v128.store(out + 4 * t, c, 32);
        v128.store(out + 4 * t, d, 48);
      }
      t += 16;
    } while (t < to);
  }
}

/** Writes one neuron's response at every position, and returns how many there are. */
export function respond(bank: Bank, neuron: i32, sums: usize, length: i32, scratch: usize, out: usize): i32 {
  const signal = clearMargins(bank, length, scratch);
  const positions = positionsOf(bank, length);
  smooth(bank, sums, length, changetype<Wiring>(bank.wiring + 12 * neuron).signal, signal);
  Responses.slide(false, bank, neuron, signal, 0, positions, out, 0);
  return positions;
}

/** Writes a bank's outputs for one case: the square root of `scale` × the fraction of time that each term holds. */
function slideBank(
  bank: Bank,
  sums: usize,
  length: i32,
  scale: f32,
  scratch: usize,
  rows: usize,
  out: usize,
): void {
  const signal = clearMargins(bank, length, scratch);
  const positions = positionsOf(bank, length);
  const words = (positions + 63) >> 6;
  const radius = 4 * bank.dilation;
  let row = rows;
  memory.fill(rows, 0, 16 * words * bank.neuronCount);
  for (let neuron = 0, smoothed = -1; neuron < bank.neuronCount; neuron++, row += 16 * words) {
    const wiring = changetype<Wiring>(bank.wiring + 12 * neuron);
    if (wiring.signal !== smoothed) smooth(bank, sums, length, wiring.signal, signal);
    smoothed = wiring.signal;
    const inside = wiring.inside !== 0 && positions > 2 * radius;
    const from = inside ? max(radius - wiring.lag, 0) : 0;
    const to = inside ? min(positions - radius - wiring.lag, positions) : positions;
    if (from < to) Responses.slide(true, bank, neuron, signal, from, to, row, 8 * words);
  }
  for (let span = 0; span < bank.spanCount; span++) {
    const from = <i32>(load<f32>(bank.spans + 8 * span) * <f32>positions);
    const to = <i32>ceil(load<f32>(bank.spans + 8 * span, 4) * <f32>positions);
    for (let word = 0; word < words; word++, row += 8) store<u64>(row, Bits.span(word, from, to));
  }

  if (words === 1) Bits.count(bank, rows, 1, out);
  else if (words === 2) Bits.count(bank, rows, 2, out);
  else if (words === 3) Bits.count(bank, rows, 3, out);
  else if (words === 4) Bits.count(bank, rows, 4, out);
  else Bits.count(bank, rows, words, out);
  const perPosition = f32x4.splat(scale / <f32>positions);
  for (let at = out, end = out + 4 * bank.termCount; at < end; at += 16) {
    v128.store(at, f32x4.sqrt(f32x4.mul(f32x4.convert_i32x4_s(v128.load(at)), perPosition)));
  }
}

/** `slideBank` for each of `count` banks, which lie one after another, as their outputs will. */
export function slide(
  banks: usize,
  count: i32,
  sums: usize,
  length: i32,
  scale: f32,
  scratch: usize,
  rows: usize,
  out: usize,
): void {
  for (let b = 0; b < count; b++) {
    const bank = changetype<Bank>(banks + offsetof<Bank>() * b);
    slideBank(bank, sums, length, scale, scratch, rows, out);
    out += 4 * bank.termCount;
  }
}

/** In place: (value − mean) × scale, held within ±`limit` and rounded to a multiple of 1/`steps`. */
export function standardise(
  values: usize,
  count: i32,
  means: usize,
  scales: usize,
  limit: f32,
  steps: f32,
): void {
  for (let at: usize = 0; at < <usize>(4 * count); at += 16) {
    const z = f32x4.mul(f32x4.sub(v128.load(values + at), v128.load(means + at)), v128.load(scales + at));
    const held = f32x4.pmin(f32x4.pmax(z, f32x4.splat(-limit)), f32x4.splat(limit));
    v128.store(
      values + at,
      f32x4.mul(f32x4.nearest(f32x4.mul(held, f32x4.splat(steps))), f32x4.splat(1 / steps)),
    );
  }
}
