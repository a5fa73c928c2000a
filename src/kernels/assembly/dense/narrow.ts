// Nearly all of a swarm's work is in the first layer, so that is done twice as fast and a little less
// exactly: in i16, with a short formula for the sigmoids.
import { activate } from "./activation";
import { Job, Layer, LOGSIG, ROW, TANH, TILE_CASES } from "./job";
import { Lanes } from "./lanes";
import { feed, loadWeights, Product } from "./product";

/** Cases and units are each scaled to this length, so by Cauchy–Schwarz no sum overflows an i32. */
const LENGTH: f32 = 32767;

class Narrow {
  /** Two inputs share a lane. */
  @inline static rows(layer: Layer): i32 {
    return (layer.inputs + 1) >> 1;
  }

  /** A unit's i16 weights are followed by its f32 bias and scale. */
  @inline static step(layer: Layer): i32 {
    return 4 * (Narrow.rows(layer) + 2);
  }

  @inline static round(x: v128, scale: v128): v128 {
    return i32x4.sub(Lanes.madd(Lanes.rounder(), x, scale), Lanes.rounder());
  }

  /**
   * Writes `count` f32 numbers as i16, and returns what to multiply those by. It may write seven too
   * many, of any value.
   */
  @inline static write(from: i32, count: i32, to: i32): f32 {
    const length = max<f32>(sqrt(Lanes.sumOfSquares(from, count)), 1e-12);
    const scale = f32x4.splat(LENGTH / length);
    let at = 0;
    do {
      const low = Narrow.round(v128.load(from + 2 * at), scale);
      v128.store(to + at, i16x8.narrow_i32x4_s(low, Narrow.round(v128.load(from + 2 * at, 16), scale)));
      at += 16;
    } while (at < 2 * count);
    return length * (1 / LENGTH);
  }
}

/** Stores the f32 inputs at `row`, which end in a spare 0, as case `index` of the job's tiles. */
export function storeCase(job: Job, index: i32, row: i32): void {
  const rows = Narrow.rows(job.first);
  const scale = Narrow.write(row, 2 * rows, row);
  const to = job.inputs + (index / TILE_CASES) * (rows + 1) * ROW + 4 * (index % TILE_CASES);
  for (let i = 0; i < rows; i++) store<i32>(to + i * ROW, load<i32>(row + 4 * i));
  store<f32>(to + rows * ROW, scale);
}

/** Loads the weights at `point`, and writes the first layer's as i16 at `narrowed`. */
export function prepare(job: Job, point: i32, narrowed: i32): void {
  loadWeights(job, point);
  const layer = job.first;
  const inputs = layer.inputs;
  const bias = layer.bias;
  const step = Narrow.step(layer);
  const end = narrowed + layer.units * step;
  let from = layer.weights;
  let to = narrowed;
  do {
    const scale = Narrow.write(from, inputs, to);
    to += step;
    store<f32>(to - 8, bias ? load<f32>(from + 4 * inputs) : 0);
    store<f32>(to - 4, scale);
    from += 4 * (inputs + bias);
  } while (to < end);
}

function sumNarrow(layer: Layer, from: i32, tiles: i32, narrowed: i32): void {
  Product.multiply(
    true,
    from,
    tiles,
    Narrow.rows(layer),
    narrowed,
    4,
    Narrow.step(layer),
    layer.units,
    true,
    layer.values,
  );
}

class Squash {
  /** middle + (1 − middle)·tanh(x/width), by the minimax rational function of degrees 5 and 4. */
  @inline static vector(sum: v128, width: f32, middle: f32): v128 {
    const w = width * width;
    const x = Lanes.clamp(sum, width * 4.828055);
    const xx = f32x4.mul(x, x);
    const gain: f32 = (1 - middle) / width;
    const above = Lanes.step(gain * w * w * 73.169909, xx, f32x4.splat(gain * w * 6.155737));
    const below = Lanes.step(w * w * 77.27119, xx, f32x4.add(xx, f32x4.splat(w * 33.663437)));
    return Lanes.step(middle, x, f32x4.add(f32x4.splat(gain * 0.05294224), f32x4.div(above, below)));
  }
}

/** Log-sigmoid or tanh to within 1e-4, in place. A row's four vectors overlap in time. */
function squash(start: i32, end: i32, width: f32, middle: f32): void {
  let at = start;
  do {
    const a = Squash.vector(v128.load(at), width, middle);
    const b = Squash.vector(v128.load(at, 16), width, middle);
    const c = Squash.vector(v128.load(at, 32), width, middle);
    const d = Squash.vector(v128.load(at, 48), width, middle);
    v128.store(at, a);
    v128.store(at, b, 16);
    v128.store(at, c, 32);
    v128.store(at, d, 48);
    at += ROW;
  } while (at < end);
}

/** Takes a block of tiles through the network. */
export function feedBlock(job: Job, firstTile: i32, tiles: i32, narrowed: i32): void {
  const first = job.first;
  sumNarrow(first, job.inputs + firstTile * (Narrow.rows(first) + 1) * ROW, tiles, narrowed);
  const second = first.next;
  const end = first.values + tiles * first.units * ROW;
  if (second !== null && first.activation === LOGSIG) squash(first.values, end, 2, 0.5);
  else if (second !== null && first.activation === TANH) squash(first.values, end, 1, 0);
  else activate(first, tiles);
  if (second !== null) feed(second, first.values, tiles);
}
