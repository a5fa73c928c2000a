import { Layer, LOGSIG, RELU, ROW, SOFTMAX, TANH } from "./job";
import { Lanes } from "./lanes";

/** Applies an activation that treats each number alone, in place. */
export function activateEach(activation: i32, start: i32, end: i32): void {
  if (activation === LOGSIG) {
    for (let at = start; at < end; at += 16) v128.store(at, Lanes.logsig(v128.load(at)));
  } else if (activation === TANH) {
    for (let at = start; at < end; at += 16) {
      const x = v128.load(at);
      v128.store(at, Lanes.step(-1, f32x4.splat(2), Lanes.logsig(f32x4.add(x, x))));
    }
  } else if (activation === RELU) {
    for (let at = start; at < end; at += 16) v128.store(at, f32x4.pmax(v128.load(at), f32x4.splat(0)));
  }
}

export class Column {
  /** The greatest of the vectors at `start`, `start + ROW`, … before `end`. */
  @inline static max(start: i32, end: i32): v128 {
    let top = v128.load(start);
    for (let at = start + ROW; at < end; at += ROW) top = f32x4.pmax(top, v128.load(at));
    return top;
  }

  /** Replaces those vectors by their softmax, and returns the sum of exp(vector − top). */
  @inline static softmax(start: i32, end: i32, top: v128): v128 {
    let sum = f32x4.splat(0);
    for (let at = start; at < end; at += ROW) {
      const raised = Lanes.exp(f32x4.sub(v128.load(at), top));
      v128.store(at, raised);
      sum = f32x4.add(sum, raised);
    }
    const scale = f32x4.div(f32x4.splat(1), sum);
    for (let at = start; at < end; at += ROW) v128.store(at, f32x4.mul(v128.load(at), scale));
    return sum;
  }
}

/** Turns the layer's sums into its outputs, for `tiles` tiles. */
export function activate(layer: Layer, tiles: i32): void {
  const size = layer.units * ROW;
  const end = layer.values + tiles * size;
  if (layer.activation !== SOFTMAX) {
    activateEach(layer.activation, layer.values, end);
    return;
  }
  for (let tile = layer.values; tile < end; tile += size) {
    for (let at = tile; at < tile + ROW; at += 16)
      Column.softmax(at, tile + size, Column.max(at, tile + size));
  }
}
