// Lays a network and its cases out in kernel memory, as src/kernels/assembly/dense/job.ts reads them.

import type { Workspace } from "../../kernels/workspace.js";
import type { Matrix } from "../../math/matrix.js";
import { ACTIVATIONS, type Shape, weightCount } from "./shape.js";

/** The losses that are a mean over cases. With "cost", a case's targets are the costs of choosing each class. */
export const CASE_LOSSES = ["squared", "cross-entropy", "cost"] as const;
export type CaseLoss = (typeof CASE_LOSSES)[number];

/** A network's shape and the cases to train it on. */
export interface TrainingSet {
  shape: Shape;
  inputs: Matrix;
  targets: Matrix;
  loss: CaseLoss;
}

export const TILE_CASES = 16;
/** Few enough tiles that a block's values stay in the processor's first cache. */
const BLOCK_TILES = 8;
/** Kernels read and write whole vectors and groups of rows, so every buffer ends in spare bytes. */
export const SPARE = 256;
const LAYER_FIELDS = 9;

interface StoredLayers {
  first: number;
  last: number;
  weights: number;
}

export function tileCount(cases: number): number {
  return Math.ceil(cases / TILE_CASES);
}

/** Makes room for the weights, and for the layers' outputs for `cases` cases at once. */
export function storeLayers(workspace: Workspace, shape: Shape, cases: number): StoredLayers {
  const { layers } = shape;
  const first = workspace.allocate(4 * LAYER_FIELDS * layers.length);
  const record = (i: number): number => (i in layers ? first + 4 * LAYER_FIELDS * i : 0);
  const weights = workspace.allocate(4 * weightCount(shape) + SPARE);
  let own = weights;
  layers.forEach(({ units, activation, bias }, i) => {
    const inputs = i === 0 ? shape.inputs : layers[i - 1].units;
    const values = workspace.allocate(4 * units * cases + SPARE);
    const slopes = workspace.allocate(4 * units * cases + SPARE);
    const kind = ACTIVATIONS.indexOf(activation);
    workspace
      .i32(record(i), LAYER_FIELDS)
      .set([inputs, units, kind, Number(bias), own, values, slopes, record(i - 1), record(i + 1)]);
    own += 4 * units * (inputs + Number(bias));
  });
  return { first, last: record(layers.length - 1), weights };
}

/** Makes room for a matrix as tiles, and returns their address. */
export function allocateTiles(workspace: Workspace, { rows, columns }: Matrix): number {
  return workspace.allocate(4 * tileCount(rows) * TILE_CASES * columns + SPARE);
}

/** Copies in a range of the matrix's tiles. */
export function writeTiles(
  workspace: Workspace,
  address: number,
  { rows, columns, values }: Matrix,
  startTile = 0,
  endTile: number = tileCount(rows),
): void {
  const tiles = workspace.f32(address, endTile * TILE_CASES * columns);
  for (let row = startTile * TILE_CASES; row < Math.min(endTile * TILE_CASES, rows); row++) {
    const lane = row % TILE_CASES;
    const start = (row - lane) * columns + lane;
    for (let i = 0; i < columns; i++) tiles[start + i * TILE_CASES] = values[row * columns + i];
  }
}

/** Describes a training job whose input tiles lie at `inputs`. */
export function storeJob(
  workspace: Workspace,
  { shape, targets, loss }: TrainingSet,
  inputs: number,
): number {
  const { first, last } = storeLayers(workspace, shape, BLOCK_TILES * TILE_CASES);
  const tileLosses = workspace.allocate(16 * tileCount(targets.rows));
  const sizes = [weightCount(shape), targets.rows, BLOCK_TILES];
  const wanted = allocateTiles(workspace, targets);
  writeTiles(workspace, wanted, targets);
  const data = [inputs, wanted, tileLosses];
  return workspace.store(Int32Array.of(first, last, ...sizes, CASE_LOSSES.indexOf(loss), ...data));
}
