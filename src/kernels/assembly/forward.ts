// Prediction. Inputs lie in the lanes, so one row is cheap and no row affects another.
import { activateEach } from "./dense/activation";
import { Layer, SOFTMAX } from "./dense/job";
import { Lanes } from "./dense/lanes";

/** One row's sums for the layer, four units at a time. It may write three numbers too many. */
function sumRow(layer: Layer, row: i32): void {
  const inputs = layer.inputs;
  const step: i32 = 4 * (inputs + layer.bias);
  const whole: i32 = 4 * (inputs & ~3);
  const rest = Lanes.first(v128.load(row + whole), inputs & 3);
  const lastUnit = layer.weights + (layer.units - 1) * step;
  let to = layer.values;
  for (let p = layer.weights; p <= lastUnit; p += 4 * step) {
    const q = min(p + step, lastUnit);
    const r = min(q + step, lastUnit);
    const s = min(r + step, lastUnit);
    let a = f32x4.mul(rest, v128.load(p + whole));
    let b = f32x4.mul(rest, v128.load(q + whole));
    let c = f32x4.mul(rest, v128.load(r + whole));
    let d = f32x4.mul(rest, v128.load(s + whole));
    for (let at: i32 = 0; at < whole; at += 16) {
      const x = v128.load(row + at);
      a = Lanes.madd(a, x, v128.load(p + at));
      b = Lanes.madd(b, x, v128.load(q + at));
      c = Lanes.madd(c, x, v128.load(r + at));
      d = Lanes.madd(d, x, v128.load(s + at));
    }
    let sums = Lanes.sums(a, b, c, d);
    if (layer.bias) {
      const at = step - 4;
      sums = f32x4.add(
        sums,
        f32x4(load<f32>(p + at), load<f32>(q + at), load<f32>(r + at), load<f32>(s + at)),
      );
    }
    v128.store(to, sums);
    to += 16;
  }
}

function softmaxRow(start: i32, end: i32): void {
  let top = load<f32>(start);
  for (let at = start + 4; at < end; at += 4) top = max(top, load<f32>(at));
  let sum = f32x4.splat(0);
  for (let at = start; at < end; at += 16) {
    const raised = Lanes.exp(f32x4.sub(v128.load(at), f32x4.splat(top)), 1);
    v128.store(at, raised);
    sum = f32x4.add(sum, Lanes.first(raised, (end - at) >> 2));
  }
  const total = f32x4.splat(Lanes.sum(sum));
  for (let at = start; at < end; at += 16) v128.store(at, f32x4.div(v128.load(at), total));
}

/** Writes the outputs of `count` rows of inputs. It may write three numbers too many. */
export function forward(first: Layer, inputs: i32, count: i32, outputs: i32): void {
  let to = outputs;
  for (let i = 0; i < count; i++) {
    let row = inputs + 4 * i * first.inputs;
    let bytes: i32 = 0;
    for (let layer = first; ; layer = changetype<Layer>(layer.next)) {
      sumRow(layer, row);
      row = layer.values;
      bytes = 4 * layer.units;
      if (layer.activation === SOFTMAX) softmaxRow(row, row + bytes);
      else activateEach(layer.activation, row, row + bytes);
      if (layer.next === null) break;
    }
    for (let at: i32 = 0; at < bytes; at += 16) v128.store(to + at, v128.load(row + at));
    to += bytes;
  }
}
