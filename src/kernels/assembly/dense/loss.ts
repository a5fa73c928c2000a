import { COST, CROSS_ENTROPY, Job, ROW, SOFTMAX, SQUARED, TILE_CASES } from "./job";
import { Lanes } from "./lanes";

/** Cross-entropy for outputs that are each a probability of their own, rather than one softmax. */
const SEPARATE_ENTROPY = -1;

/** Each function takes four cases, whose outputs are at `at` and whose targets are `shift` bytes on. */
class Loss {
  /** One output's share of the loss or, under softmax, of the probability given to the right class. */
  @inline static term(kind: i32, at: i32, shift: i32): v128 {
    const output = v128.load(at);
    const target = v128.load(at + shift);
    if (kind === CROSS_ENTROPY) return f32x4.mul(output, target);
    const error = f32x4.sub(output, target);
    if (kind === SQUARED) return f32x4.mul(error, error);
    return Loss.surprise(f32x4.sub(f32x4.splat(1), f32x4.abs(error)));
  }

  @inline static surprise(probability: v128): v128 {
    return f32x4.sub(f32x4.splat(0), Lanes.log(f32x4.pmax(probability, f32x4.splat(1e-15))));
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

  @inline static finish(kind: i32, terms: v128, start: i32, end: i32, shift: i32): v128 {
    if (kind === COST) return Loss.cost(start, end, shift);
    return kind === CROSS_ENTROPY ? Loss.surprise(terms) : terms;
  }

  /** A vector whose lanes add up to the loss of the tile's first `cases` cases. */
  @inline static ofTile(kind: i32, start: i32, end: i32, shift: i32, cases: i32): v128 {
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let at = start; kind !== COST && at < end; at += ROW) {
      a = f32x4.add(a, Loss.term(kind, at, shift));
      b = f32x4.add(b, Loss.term(kind, at + 16, shift));
      c = f32x4.add(c, Loss.term(kind, at + 32, shift));
      d = f32x4.add(d, Loss.term(kind, at + 48, shift));
    }
    a = Loss.finish(kind, a, start, end, shift);
    b = Loss.finish(kind, b, start + 16, end, shift);
    c = Loss.finish(kind, c, start + 32, end, shift);
    d = Loss.finish(kind, d, start + 48, end, shift);
    if (cases < TILE_CASES) {
      a = Lanes.first(a, cases);
      b = Lanes.first(b, cases - 4);
      c = Lanes.first(c, cases - 8);
      d = Lanes.first(d, cases - 12);
    }
    return f32x4.add(f32x4.add(a, b), f32x4.add(c, d));
  }

  /** `kind` is a constant here, so that each gets a loop of its own. */
  @inline static ofTiles(kind: i32, job: Job, firstTile: i32, tiles: i32): f32 {
    const size = job.last.units * ROW;
    const cases = job.cases;
    const tileLosses = job.tileLosses;
    let outputs = job.last.values;
    const shift = job.targets + firstTile * size - outputs;
    let total = f32x4.splat(0);
    let tile = firstTile;
    do {
      const loss = Loss.ofTile(kind, outputs, outputs + size, shift, cases - tile * TILE_CASES);
      v128.store(tileLosses + 16 * tile, loss);
      total = f32x4.add(total, loss);
      outputs += size;
    } while (++tile < firstTile + tiles);
    return Lanes.sum(total);
  }
}

/** The summed loss of the block of tiles whose outputs the last layer holds. Cross-entropy needs targets of 0 or 1. */
export function blockLoss(job: Job, firstTile: i32, tiles: i32): f32 {
  if (job.loss === SQUARED) return Loss.ofTiles(SQUARED, job, firstTile, tiles);
  if (job.loss === COST) return Loss.ofTiles(COST, job, firstTile, tiles);
  if (job.last.activation === SOFTMAX) return Loss.ofTiles(CROSS_ENTROPY, job, firstTile, tiles);
  return Loss.ofTiles(SEPARATE_ENTROPY, job, firstTile, tiles);
}
