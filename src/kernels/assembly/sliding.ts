// Sliding process neurons. Each neuron's response along a curve becomes two rows of bits, one bit per
// time: above its upper threshold, and below its lower one. An output counts the times at which three
// rows hold together, 64 times per instruction.

const TAPS = 9;
/** Per neuron in `Bank.weights`: the taps, then the upper and the lower threshold. */
const NEURON_BYTES = 4 * (TAPS + 2);

/** Neurons that share one time scale. encoding/sliding/runner.ts writes these fields in this order. */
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

class Inline {
  @inline static bits(a: v128, b: v128, c: v128, d: v128): i32 {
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
      let count = Inline.together(a, b, c, 0);
      if (words > 1) count += Inline.together(a, b, c, 8);
      if (words > 2) count += Inline.together(a, b, c, 16);
      if (words > 3) count += Inline.together(a, b, c, 24);
      if (words > 4) for (let at: usize = 32; at < rowBytes; at += 8) count += Inline.together(a, b, c, at);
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

/** Clears the room that a window may reach before and after the signal, and returns where it starts. */
function clearMargins(bank: Bank, length: i32, scratch: usize): usize {
  const margin = 4 * (8 * bank.dilation + 16);
  memory.fill(scratch, 0, margin);
  memory.fill(scratch + margin + 4 * positionsOf(bank, length), 0, margin);
  return scratch + margin;
}

function smooth(bank: Bank, sums: usize, length: i32, signal: i32, out: usize): void {
  const own = sums + <usize>signal * 8 * (length + 1);
  const width = bank.smoothing;
  const stride = bank.stride;
  const gain = 1.0 / width;
  for (let t = -(width >> 1), end = length + t; t < end; t += stride, out += 4) {
    store<f32>(
      out,
      <f32>(gain * (load<f64>(own + 8 * min(t + width, length)) - load<f64>(own + 8 * max(t, 0)))),
    );
  }
}

/** Writes a neuron's responses at times `from` up to `to`, rounded outwards to multiples of 4. */
function convolve(bank: Bank, neuron: i32, signal: usize, from: i32, to: i32, out: usize): void {
  const weights = bank.weights + NEURON_BYTES * neuron;
  const step = <usize>(4 * bank.dilation);
  const start = signal + 4 * changetype<Wiring>(bank.wiring + 12 * neuron).lag - 4 * step;
  const w0 = v128.load32_splat(weights, 0);
  const w1 = v128.load32_splat(weights, 4);
  const w2 = v128.load32_splat(weights, 8);
  const w3 = v128.load32_splat(weights, 12);
  const w4 = v128.load32_splat(weights, 16);
  const w5 = v128.load32_splat(weights, 20);
  const w6 = v128.load32_splat(weights, 24);
  const w7 = v128.load32_splat(weights, 28);
  const w8 = v128.load32_splat(weights, 32);
  for (let t = <usize>(4 * (from & ~3)), end = <usize>(4 * to); t < end; t += 16) {
    const x = start + t;
    const a = f32x4.add(f32x4.mul(v128.load(x), w0), f32x4.mul(v128.load(x + step), w1));
    const b = f32x4.add(f32x4.mul(v128.load(x + 2 * step), w2), f32x4.mul(v128.load(x + 3 * step), w3));
    const c = f32x4.add(f32x4.mul(v128.load(x + 4 * step), w4), f32x4.mul(v128.load(x + 5 * step), w5));
    const d = f32x4.add(f32x4.mul(v128.load(x + 6 * step), w6), f32x4.mul(v128.load(x + 7 * step), w7));
    const e = f32x4.mul(v128.load(x + 8 * step), w8);
    v128.store(out + t, f32x4.add(f32x4.add(f32x4.add(a, b), f32x4.add(c, d)), e));
  }
}

/** Turns responses into a neuron's two rows of bits, which are clear outside times `from` up to `to`. */
function threshold(responses: usize, from: i32, to: i32, limits: usize, row: usize, words: i32): void {
  const upper = v128.load32_splat(limits);
  const lower = v128.load32_splat(limits, 4);
  const next = row + 8 * words;
  for (let word = 0; word < words; word++) {
    let above: u64 = 0;
    let below: u64 = 0;
    for (let t = max(64 * word, from & ~15), end = min(64 * word + 64, to); t < end; t += 16) {
      const at = responses + 4 * t;
      const a = v128.load(at);
      const b = v128.load(at, 16);
      const c = v128.load(at, 32);
      const d = v128.load(at, 48);
      above |=
        (<u64>Inline.bits(f32x4.gt(a, upper), f32x4.gt(b, upper), f32x4.gt(c, upper), f32x4.gt(d, upper))) <<
        (<u64>t);
      below |=
        (<u64>Inline.bits(f32x4.lt(a, lower), f32x4.lt(b, lower), f32x4.lt(c, lower), f32x4.lt(d, lower))) <<
        (<u64>t);
    }
    const valid = Inline.span(word, from, to);
    store<u64>(row + 8 * word, above & valid);
    store<u64>(next + 8 * word, below & valid);
  }
}

/** Writes one neuron's response at every position, and returns how many there are. */
export function respond(bank: Bank, neuron: i32, sums: usize, length: i32, scratch: usize, out: usize): i32 {
  const signal = clearMargins(bank, length, scratch);
  const positions = positionsOf(bank, length);
  smooth(bank, sums, length, changetype<Wiring>(bank.wiring + 12 * neuron).signal, signal);
  convolve(bank, neuron, signal, 0, positions, out);
  return positions;
}

/** Writes a bank's outputs for one case: the square root of `gain` × the share of time that each term holds. */
export function slide(
  bank: Bank,
  sums: usize,
  length: i32,
  gain: f32,
  scratch: usize,
  responses: usize,
  rows: usize,
  out: usize,
): void {
  const signal = clearMargins(bank, length, scratch);
  const positions = positionsOf(bank, length);
  const words = (positions + 63) >> 6;
  const reach = 4 * bank.dilation;
  let row = rows;
  for (let neuron = 0, smoothed = -1; neuron < bank.neuronCount; neuron++, row += 16 * words) {
    const wiring = changetype<Wiring>(bank.wiring + 12 * neuron);
    if (wiring.signal !== smoothed) smooth(bank, sums, length, wiring.signal, signal);
    smoothed = wiring.signal;
    const inside = wiring.inside !== 0 && positions > 2 * reach;
    const from = inside ? max(reach - wiring.lag, 0) : 0;
    const to = inside ? min(positions - reach - wiring.lag, positions) : positions;
    convolve(bank, neuron, signal, from, to, responses);
    threshold(responses, from, to, bank.weights + NEURON_BYTES * neuron + 4 * TAPS, row, words);
  }
  for (let span = 0; span < bank.spanCount; span++) {
    const from = <i32>(load<f32>(bank.spans + 8 * span) * <f32>positions);
    const to = <i32>ceil(load<f32>(bank.spans + 8 * span, 4) * <f32>positions);
    for (let word = 0; word < words; word++, row += 8) store<u64>(row, Inline.span(word, from, to));
  }

  if (words === 1) Inline.count(bank, rows, 1, out);
  else if (words === 2) Inline.count(bank, rows, 2, out);
  else if (words === 3) Inline.count(bank, rows, 3, out);
  else if (words === 4) Inline.count(bank, rows, 4, out);
  else Inline.count(bank, rows, words, out);
  const share = f32x4.splat(gain / <f32>positions);
  for (let at = out, end = out + 4 * bank.termCount; at < end; at += 16) {
    v128.store(at, f32x4.sqrt(f32x4.mul(f32x4.convert_i32x4_s(v128.load(at)), share)));
  }
}

/** In place: (value − mean) × gain, held within ±`limit` and rounded to a multiple of 1/`steps`. */
export function standardise(
  values: usize,
  count: i32,
  means: usize,
  gains: usize,
  limit: f32,
  steps: f32,
): void {
  for (let at: usize = 0; at < <usize>(4 * count); at += 16) {
    const z = f32x4.mul(f32x4.sub(v128.load(values + at), v128.load(means + at)), v128.load(gains + at));
    const held = f32x4.pmin(f32x4.pmax(z, f32x4.splat(-limit)), f32x4.splat(limit));
    v128.store(
      values + at,
      f32x4.mul(f32x4.nearest(f32x4.mul(held, f32x4.splat(steps))), f32x4.splat(1 / steps)),
    );
  }
}
