// Divides a generation's work: cases into parts that fit a buffer, points into batches, and a race into stages.
import { type Plan, VECTOR_BYTES } from "./plan.js";
import { FIRST_PARTICLE } from "./shaders.js";

/** The tiles from `start` up to `end`. */
export interface Span {
  start: number;
  end: number;
}

export interface Schedule {
  tileCases: number;
  tileBytes: number;
  tiles: number;
  /** The most points in one round trip. */
  batch: number;
  /** The 32-bit sums or counts that come back for each point. */
  sumsPerPoint: number;
  scratchBytes: number;
  /** The tiles of each buffer. */
  parts: Span[];
  /** Points are judged between stages. Without a race there is one. */
  stages: Span[];
  /** The most tiles in one dispatch. */
  dispatchTiles: number;
}

/** WebGPU's least limit on the workgroups along one axis. */
const MOST_GROUPS = 65_535;
/** Products of a weight and an input in one round trip: few enough that a driver does not reset a slow card as hung. */
const MOST_PRODUCTS = 5e10;
/** For the points, for their sums and for scratch memory, each. */
const MOST_WORKING_BYTES = 2 ** 27;
/** A race is judged after these fractions of the cases. Each stage has a fixed cost, so there are few. */
const JUDGED_AFTER = [1 / 64, 1 / 16, 1 / 4];
/** Fewer cases give too rough a standard error, and a very wide network's tile may hold only four. */
const FEWEST_JUDGED = 512;

export function scheduleFor(plan: Plan, cases: number, points: number, bufferBytes: number): Schedule {
  const tileCases = 4 * plan.threads;
  const tileBytes = 4 * tileCases * (plan.inputs + plan.outputs);
  const tiles = Math.ceil(cases / tileCases);
  const sumsPerPoint = plan.loss === "counts" ? 2 * plan.outputs : tiles;
  const workingBytes = Math.min(bufferBytes, MOST_WORKING_BYTES);
  const groupScratch = VECTOR_BYTES * plan.threads * plan.scratchVectors;
  const batch = countWithin(
    points,
    MOST_GROUPS - FIRST_PARTICLE,
    MOST_PRODUCTS / (tiles * tileCases * plan.weights),
    workingBytes / Math.max(4 * plan.weights, 8 * sumsPerPoint) - FIRST_PARTICLE,
    workingBytes / groupScratch,
  );
  const dispatchTiles = countWithin(tiles, MOST_GROUPS, workingBytes / (groupScratch * batch));
  const judged = (plan.race ? JUDGED_AFTER : [])
    .map((fraction) => Math.ceil(Math.max(fraction * tiles, FEWEST_JUDGED / tileCases)))
    .filter((seen) => seen < tiles);
  const edges = [...new Set([0, ...judged, tiles])];
  return {
    tileCases,
    tileBytes,
    tiles,
    batch,
    sumsPerPoint,
    scratchBytes: groupScratch * batch * dispatchTiles,
    parts: divide({ start: 0, end: tiles }, countWithin(bufferBytes / tileBytes)),
    stages: edges.slice(1).map((end, k) => ({ start: edges[k], end })),
    dispatchTiles,
  };
}

/** Cuts a span, which may be empty, into spans of at most `most` tiles. */
export function divide({ start, end }: Span, most: number): Span[] {
  const spans: Span[] = [];
  for (let at = start; at < end; at += most) spans.push({ start: at, end: Math.min(at + most, end) });
  return spans;
}

/** The largest whole number within all the limits, but at least 1. */
function countWithin(...limits: number[]): number {
  return Math.max(1, Math.floor(Math.min(...limits)));
}
