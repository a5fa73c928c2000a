import { activate, Column } from "./activation";
import { COST, CROSS_ENTROPY, Job, ROW, SOFTMAX, SQUARED, TILE_CASES } from "./job";
import { Lanes } from "./lanes";

/** The loss of four cases, whose outputs lie at `start`, `start + ROW`, … and targets `shift` bytes on. */
class Loss {
  @inline static squared(start: i32, end: i32, shift: i32): v128 {
    let loss = f32x4.splat(0);
    for (let at = start; at < end; at += ROW) {
      const error = f32x4.sub(v128.load(at), v128.load(at + shift));
      loss = Lanes.madd(loss, error, error);
    }
    return loss;
  }

  /** From sums, which it leaves activated: the logarithm of a tiny output would be inexact. */
  @inline static softmaxEntropy(start: i32, end: i32, shift: i32): v128 {
    const top = Column.max(start, end);
    let loss = f32x4.splat(0);
    for (let at = start; at < end; at += ROW) {
      loss = Lanes.madd(loss, v128.load(at + shift), f32x4.sub(top, v128.load(at)));
    }
    return f32x4.add(loss, Lanes.log(Column.softmax(start, end, top)));
  }

  /** The same for outputs that are each a probability of their own. */
  @inline static logsigEntropy(start: i32, end: i32, shift: i32): v128 {
    const one = f32x4.splat(1);
    let loss = f32x4.splat(0);
    for (let at = start; at < end; at += ROW) {
      const sum = v128.load(at);
      const small = Lanes.exp(f32x4.neg(f32x4.abs(sum)));
      const total = f32x4.add(one, small);
      const linear = f32x4.sub(f32x4.pmax(sum, f32x4.splat(0)), f32x4.mul(sum, v128.load(at + shift)));
      loss = f32x4.add(loss, f32x4.add(linear, Lanes.log(total)));
      v128.store(at, f32x4.div(v128.bitselect(small, one, i32x4.shr_s(sum, 31)), total));
    }
    return loss;
  }

  /** The target beside the first of the greatest outputs: the cost of choosing that class. */
  @inline static cost(start: i32, end: i32, shift: i32): v128 {
    let top = v128.load(start);
    let cost = v128.load(start + shift);
    for (let at = start + ROW; at < end; at += ROW) {
      const output = v128.load(at);
      cost = v128.bitselect(v128.load(at + shift), cost, f32x4.gt(output, top));
      top = f32x4.pmax(top, output);
    }
    return cost;
  }

  /** Kinds are constants here, so that each gets a loop of its own. */
  @inline static ofTiles(kind: i32, softmax: bool, job: Job, firstTile: i32, tiles: i32): f32 {
    const size = job.last.units * ROW;
    let outputs = job.last.values;
    const shift = job.targets + firstTile * size - outputs;
    let total = f32x4.splat(0);
    for (let tile = firstTile; tile < firstTile + tiles; tile++) {
      let sum = f32x4.splat(0);
      let cases = job.cases - tile * TILE_CASES;
      const end = outputs + size;
      for (let at = outputs; at < outputs + ROW && cases > 0; at += 16) {
        let loss: v128;
        if (kind === SQUARED) loss = Loss.squared(at, end, shift);
        else if (kind !== CROSS_ENTROPY) loss = Loss.cost(at, end, shift);
        else loss = softmax ? Loss.softmaxEntropy(at, end, shift) : Loss.logsigEntropy(at, end, shift);
        sum = f32x4.add(sum, Lanes.first(loss, cases));
        cases -= 4;
      }
      v128.store(job.tileLosses + 16 * tile, sum);
      total = f32x4.add(total, sum);
      outputs = end;
    }
    return Lanes.sum(total);
  }
}

/** Activates the last layer's sums for a block of tiles, and returns the sum of its cases' losses. */
export function blockLoss(job: Job, firstTile: i32, tiles: i32): f32 {
  if (job.loss === CROSS_ENTROPY) {
    return job.last.activation === SOFTMAX
      ? Loss.ofTiles(CROSS_ENTROPY, true, job, firstTile, tiles)
      : Loss.ofTiles(CROSS_ENTROPY, false, job, firstTile, tiles);
  }
  // Softmax keeps the order of the sums, which is all that a cost looks at.
  if (job.loss === SQUARED || job.last.activation !== SOFTMAX) activate(job.last, tiles);
  return job.loss === SQUARED
    ? Loss.ofTiles(SQUARED, false, job, firstTile, tiles)
    : Loss.ofTiles(COST, false, job, firstTile, tiles);
}
