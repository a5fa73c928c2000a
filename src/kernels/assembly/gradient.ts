// The loss and its gradient by backpropagation, in f32 with long sums in f64.
import { CROSS_ENTROPY, Job, Layer, LOGSIG, RELU, ROW, SOFTMAX, TANH, TILE_CASES } from "./dense/job";
import { Lanes } from "./dense/lanes";
import { blockLoss } from "./dense/loss";
import { feed, loadWeights, Product } from "./dense/product";

/** Sets the last layer's slopes to a multiple of output − target, and to 0 beyond the last case. */
function outputSlopes(job: Job, firstTile: i32, tiles: i32): void {
  const layer = job.last;
  const size = layer.units * ROW;
  const targets = job.targets + firstTile * size;
  const factor = f32x4.splat(job.loss === CROSS_ENTROPY ? 1 : 2);
  for (let tile = 0; tile < tiles; tile++) {
    const cases = job.cases - (firstTile + tile) * TILE_CASES;
    for (let at = tile * size; at < (tile + 1) * size; at += 16) {
      const error = f32x4.sub(v128.load(layer.values + at), v128.load(targets + at));
      v128.store(layer.slopes + at, Lanes.first(f32x4.mul(error, factor), cases - ((at % ROW) >> 2)));
    }
  }
}

function throughSoftmax(values: i32, slopes: i32, size: i32): void {
  for (let lane: i32 = 0; lane < ROW; lane += 16) {
    let mean = f32x4.splat(0);
    for (let at = lane; at < size; at += ROW)
      mean = Lanes.madd(mean, v128.load(values + at), v128.load(slopes + at));
    for (let at = lane; at < size; at += ROW) {
      v128.store(slopes + at, f32x4.mul(v128.load(values + at), f32x4.sub(v128.load(slopes + at), mean)));
    }
  }
}

/** Turns derivatives by the layer's outputs into derivatives by its sums. */
function throughActivation(layer: Layer, tiles: i32): void {
  const values = layer.values;
  const slopes = layer.slopes;
  const activation = layer.activation;
  const size = layer.units * ROW;
  const end = tiles * size;
  if (activation === SOFTMAX) {
    for (let at: i32 = 0; at < end; at += size) throughSoftmax(values + at, slopes + at, size);
    return;
  }
  const one = f32x4.splat(1);
  for (let at: i32 = 0; at < end; at += 16) {
    const y = v128.load(values + at);
    let slope = v128.load(slopes + at);
    if (activation === LOGSIG) slope = f32x4.mul(slope, f32x4.mul(y, f32x4.sub(one, y)));
    else if (activation === TANH) slope = f32x4.mul(slope, f32x4.sub(one, f32x4.mul(y, y)));
    else if (activation === RELU) slope = v128.and(slope, f32x4.gt(y, f32x4.splat(0)));
    // Saturated layers would multiply a tiny slope down to subnormal numbers, which are slow.
    v128.store(slopes + at, v128.and(slope, f32x4.ge(f32x4.abs(slope), f32x4.splat(1e-18))));
  }
}

/** Adds the first `count` lanes to the f64 numbers at `to`. */
function accumulate(to: i32, sums: v128, count: i32): void {
  const kept = Lanes.first(sums, count);
  const high = v128.shuffle<f64>(kept, kept, 1, 1);
  v128.store(to, f64x2.add(v128.load(to), f64x2.promote_low_f32x4(kept)));
  v128.store(to, f64x2.add(v128.load(to, 16), f64x2.promote_low_f32x4(high)), 16);
}

/**
 * Adds input × slope, summed over the block's cases, to the gradient of four inputs' weights in two
 * units. `unitStep` leads from the first unit's gradient to the second's, and is 0 if there is none.
 */
function addProducts(
  layer: Layer,
  inputs: i32,
  left: i32,
  slopes: i32,
  tiles: i32,
  to: i32,
  unitStep: i32,
): void {
  let a0 = f32x4.splat(0);
  let a1 = a0;
  let a2 = a0;
  let a3 = a0;
  let b0 = a0;
  let b1 = a0;
  let b2 = a0;
  let b3 = a0;
  const inputSkip = (layer.inputs - 1) * ROW;
  const slopeSkip = (layer.units - 1) * ROW;
  let input = inputs;
  let slope = slopes;
  for (let tile = 0; tile < tiles; tile++) {
    const end = input + ROW;
    do {
      const u = v128.load(slope);
      const v = v128.load(slope, ROW);
      let x = v128.load(input);
      a0 = Lanes.madd(a0, x, u);
      b0 = Lanes.madd(b0, x, v);
      x = v128.load(input, ROW);
      a1 = Lanes.madd(a1, x, u);
      b1 = Lanes.madd(b1, x, v);
      x = v128.load(input, 2 * ROW);
      a2 = Lanes.madd(a2, x, u);
      b2 = Lanes.madd(b2, x, v);
      x = v128.load(input, 3 * ROW);
      a3 = Lanes.madd(a3, x, u);
      b3 = Lanes.madd(b3, x, v);
      input += 16;
      slope += 16;
    } while (input < end);
    input += inputSkip;
    slope += slopeSkip;
  }
  const second = Lanes.sums(b0, b1, b2, b3);
  accumulate(to, Lanes.sums(a0, a1, a2, a3), left);
  if (unitStep) accumulate(to + unitStep, second, left);
}

function addBias(layer: Layer, slopes: i32, tiles: i32, to: i32): void {
  let sum = f32x4.splat(0);
  for (let tile = 0, at = slopes; tile < tiles; tile++, at += layer.units * ROW) {
    const low = f32x4.add(v128.load(at), v128.load(at, 16));
    sum = f32x4.add(sum, f32x4.add(low, f32x4.add(v128.load(at, 32), v128.load(at, 48))));
  }
  store<f64>(to, load<f64>(to) + f64(Lanes.sum(sum)));
}

function addGradient(layer: Layer, inputs: i32, tiles: i32, gradient: i32): void {
  const step: i32 = 8 * (layer.inputs + layer.bias);
  for (let i = 0; i < layer.inputs; i += 4) {
    for (let unit = 0; unit < layer.units; unit += 2) {
      const to = gradient + unit * step + 8 * i;
      const unitStep = unit + 1 < layer.units ? step : 0;
      addProducts(layer, inputs + i * ROW, layer.inputs - i, layer.slopes + unit * ROW, tiles, to, unitStep);
    }
  }
  if (!layer.bias) return;
  for (let unit = 0; unit < layer.units; unit++) {
    addBias(layer, layer.slopes + unit * ROW, tiles, gradient + (unit + 1) * step - 8);
  }
}

/** The derivatives by the previous layer's outputs: the same product, with the weights transposed. */
function passBack(layer: Layer, tiles: i32, to: i32): void {
  const step = 4 * (layer.inputs + layer.bias);
  Product.multiply(false, layer.slopes, tiles, layer.units, layer.weights, step, 4, layer.inputs, false, to);
}

/** Adds the gradient of this layer and those before it, given the derivatives by its sums. */
function backpropagate(layer: Layer, inputs: i32, tiles: i32, gradient: i32): void {
  const previous = layer.previous;
  addGradient(layer, previous !== null ? previous.values : inputs, tiles, gradient);
  if (previous === null) return;
  passBack(layer, tiles, previous.slopes);
  throughActivation(previous, tiles);
  backpropagate(previous, inputs, tiles, gradient - 2 * (layer.weights - previous.weights));
}

function addBlock(job: Job, firstTile: i32, tiles: i32, gradient: i32): f32 {
  const inputs = job.inputs + firstTile * job.first.inputs * ROW;
  feed(job.first, inputs, tiles);
  const loss = blockLoss(job, firstTile, tiles);
  outputSlopes(job, firstTile, tiles);
  // With cross-entropy, output − target is already the derivative by the last sums.
  if (job.loss !== CROSS_ENTROPY) throughActivation(job.last, tiles);
  backpropagate(job.last, inputs, tiles, gradient + 2 * (job.last.weights - job.first.weights));
  return loss;
}

/**
 * Returns the loss at `point`, summed over the tiles from `start` to `end`, and adds its gradient
 * to the f64 numbers at `gradient`, which need room for three more.
 */
export function lossAndGradient(job: Job, point: i32, start: i32, end: i32, gradient: i32): f64 {
  loadWeights(job, point);
  let loss: f64 = 0;
  for (let tile = start; tile < end; tile += job.blockTiles) {
    loss += addBlock(job, tile, min(job.blockTiles, end - tile), gradient);
  }
  return loss;
}
