// V8 builds a loop's vector constants once only if the loop is sure to run, hence do…while throughout.
import { Layer, LOGSIG, RELU, ROW, SOFTMAX, TANH } from "./job";
import { Lanes } from "./lanes";

class Each {
  /** For softmax, this is its one step that treats each number alone. */
  @inline static vector(activation: i32, x: v128): v128 {
    if (activation === RELU) return f32x4.pmax(x, f32x4.splat(0));
    if (activation === SOFTMAX) return Lanes.exp(x, 1);
    const share = f32x4.add(f32x4.splat(1), Lanes.exp(x, activation === TANH ? -2 : -1));
    if (activation === LOGSIG) return f32x4.div(f32x4.splat(1), share);
    return f32x4.sub(f32x4.div(f32x4.splat(2), share), f32x4.splat(1));
  }

  /** Two vectors at a time, so that each one's long chain of steps overlaps the other's. */
  @inline static all(activation: i32, start: i32, end: i32): void {
    let at = start;
    do {
      const low = Each.vector(activation, v128.load(at));
      v128.store(at, Each.vector(activation, v128.load(at, 16)), 16);
      v128.store(at, low);
      at += 32;
    } while (at < end);
  }
}

/** Applies an activation to each number alone, in place. It may go on for seven numbers too many. */
export function activateEach(activation: i32, start: i32, end: i32): void {
  if (activation === LOGSIG) Each.all(LOGSIG, start, end);
  else if (activation === TANH) Each.all(TANH, start, end);
  else if (activation === RELU) Each.all(RELU, start, end);
  else if (activation === SOFTMAX) Each.all(SOFTMAX, start, end);
}

class Softmax {
  @inline static gather(before: bool, total: v128, at: i32): v128 {
    return before ? f32x4.pmax(total, v128.load(at)) : f32x4.add(total, v128.load(at));
  }

  @inline static apply(before: bool, total: v128, at: i32): void {
    v128.store(at, before ? f32x4.sub(v128.load(at), total) : f32x4.div(v128.load(at), total));
  }

  /** Before exponentiating, subtracts each case's greatest number; after it, divides by their sum. */
  @inline static normalize(before: bool, start: i32, end: i32, size: i32): void {
    for (let tile = start; tile < end; tile += size) {
      let a = v128.load(tile);
      let b = v128.load(tile, 16);
      let c = v128.load(tile, 32);
      let d = v128.load(tile, 48);
      for (let at = tile + ROW; at < tile + size; at += ROW) {
        a = Softmax.gather(before, a, at);
        b = Softmax.gather(before, b, at + 16);
        c = Softmax.gather(before, c, at + 32);
        d = Softmax.gather(before, d, at + 48);
      }
      for (let at = tile; at < tile + size; at += ROW) {
        Softmax.apply(before, a, at);
        Softmax.apply(before, b, at + 16);
        Softmax.apply(before, c, at + 32);
        Softmax.apply(before, d, at + 48);
      }
    }
  }
}

/** Turns the layer's sums into its outputs, for `tiles` tiles. */
export function activate(layer: Layer, tiles: i32): void {
  const size = layer.units * ROW;
  const end = layer.values + tiles * size;
  if (layer.activation === SOFTMAX) Softmax.normalize(true, layer.values, end, size);
  activateEach(layer.activation, layer.values, end);
  if (layer.activation === SOFTMAX) Softmax.normalize(false, layer.values, end, size);
}
