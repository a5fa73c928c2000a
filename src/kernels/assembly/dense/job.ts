// What the network kernels are told. src/network/layout.ts writes these records, field by field.

// Positions in ACTIVATIONS (src/network/shape.ts).
export const LOGSIG = 0;
export const TANH = 1;
export const RELU = 2;
export const SOFTMAX = 4;

// Positions in CASE_LOSSES (src/network/layout.ts).
export const SQUARED = 0;
export const CROSS_ENTROPY = 1;
export const COST = 2;

/** Training holds cases in tiles: one row per input or unit, each with a number for 16 cases. */
export const TILE_CASES = 16;
export const ROW = 64;

@unmanaged
export class Layer {
  inputs: i32;
  units: i32;
  activation: i32;
  bias: i32;
  /** The address of its f32 weights, in the order of `Network.weights`. */
  weights: i32;
  /** Room for its outputs. */
  values: i32;
  /** Room for the loss's derivatives by its outputs. */
  slopes: i32;
  previous: Layer | null;
  next: Layer | null;
}

@unmanaged
export class Job {
  first: Layer;
  last: Layer;
  weightCount: i32;
  cases: i32;
  /** The tiles that go through the layers together. */
  blockTiles: i32;
  loss: i32;
  inputs: i32;
  targets: i32;
  /** Room for one vector per tile, whose lanes add up to the tile's loss. */
  tileLosses: i32;
}
