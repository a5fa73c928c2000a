// The losses of a swarm's points, in full or by racing them against a leader.
import { Job, ROW, TILE_CASES } from "./dense/job";
import { Lanes } from "./dense/lanes";
import { blockLoss } from "./dense/loss";
import { feedBlock, prepare } from "./dense/narrow";

export { storeCase } from "./dense/narrow";

/** A point leaves the race once it trails by this many standard errors. */
const STANDARD_ERRORS = 2.5;

/** src/network/fitness.ts writes the first three fields and `decay`. */
@unmanaged
class Contest {
  job: Job;
  /** Room for the first layer's weights as i16. */
  narrowed: i32;
  /** Room for a copy of `job.tileLosses`. */
  leaderTiles: i32;
  hasLeader: i32;
  decay: f64;
  leaderLoss: f64;
  leaderPenalty: f64;
}

function tileCount(job: Job): i32 {
  return (job.cases + TILE_CASES - 1) / TILE_CASES;
}

/** ½·decay·‖weights‖² for the point last evaluated. */
export function penalty(contest: Contest): f64 {
  const job = contest.job;
  return contest.decay > 0 ? 0.5 * contest.decay * Lanes.sumOfSquares(job.first.weights, job.weightCount) : 0;
}

/**
 * Whether a mean gap of `behind` is beyond doubt. `gaps` and `squares` sum the differences from the
 * leader, and their squares, over `seen` of the cases, taken in fours.
 */
function isBeaten(job: Job, behind: f64, gaps: f64, squares: f64, seen: f64): bool {
  const variance = ((squares - (4 * gaps * gaps) / seen) / (seen * seen)) * (1 - seen / job.cases);
  return behind > 0 && behind * behind > STANDARD_ERRORS * STANDARD_ERRORS * variance;
}

/** The mean loss and penalty at `point` or, if it leaves the race, an estimate above the leader's. */
function loss(contest: Contest, point: i32): f64 {
  const job = contest.job;
  const tiles = tileCount(job);
  prepare(job, point, contest.narrowed);
  const own = penalty(contest);
  let sum: f64 = 0;
  let gaps: f64 = 0;
  let squares: f64 = 0;
  for (let start = 0; start < tiles; start += job.blockTiles) {
    const end = min(start + job.blockTiles, tiles);
    feedBlock(job, start, end - start, contest.narrowed);
    sum += blockLoss(job, start, end - start);
    if (!contest.hasLeader || end === tiles) continue;
    let blockGaps = f32x4.splat(0);
    let blockSquares = blockGaps;
    for (let at = 16 * start; at < 16 * end; at += 16) {
      const gap = f32x4.sub(v128.load(job.tileLosses + at), v128.load(contest.leaderTiles + at));
      blockGaps = f32x4.add(blockGaps, gap);
      blockSquares = Lanes.madd(blockSquares, gap, gap);
    }
    gaps += Lanes.sum(blockGaps);
    squares += Lanes.sum(blockSquares);
    const seen = f64(end * TILE_CASES);
    const behind = gaps / seen + own - contest.leaderPenalty;
    if (isBeaten(job, behind, gaps, squares, seen)) return contest.leaderLoss + behind;
  }
  return sum / job.cases + own;
}

/** Writes an f64 loss for each of `count` points. */
export function losses(contest: Contest, points: i32, count: i32, to: i32): void {
  for (let i = 0; i < count; i++) {
    store<f64>(to + 8 * i, loss(contest, points + 8 * i * contest.job.weightCount));
  }
}

/** From now on, points race against this one. */
export function lead(contest: Contest, point: i32): void {
  contest.hasLeader = 0;
  contest.leaderLoss = loss(contest, point);
  contest.leaderPenalty = penalty(contest);
  contest.hasLeader = 1;
  memory.copy(contest.leaderTiles, contest.job.tileLosses, 16 * tileCount(contest.job));
}

/** Writes the outputs at `point`, one row per case, with room for whole tiles. */
export function outputs(contest: Contest, point: i32, to: i32): void {
  const job = contest.job;
  const units = job.last.units;
  const values = job.last.values;
  prepare(job, point, contest.narrowed);
  for (let start = 0; start < tileCount(job); start += job.blockTiles) {
    const tiles = min(job.blockTiles, tileCount(job) - start);
    feedBlock(job, start, tiles, contest.narrowed);
    for (let i = 0; i < tiles * TILE_CASES; i++) {
      const from = values + (i / TILE_CASES) * units * ROW + 4 * (i % TILE_CASES);
      const row = to + 4 * (start * TILE_CASES + i) * units;
      for (let unit = 0; unit < units; unit++) store<f32>(row + 4 * unit, load<f32>(from + unit * ROW));
    }
  }
}
