// Fits a network to a device: what stays in registers and workgroup memory, and how wide a workgroup is.
import type { GpuLayer, SwarmJob } from "./job.js";

/** All that a shader is generated for. The number of cases is not, so folds share a shader. */
export interface GpuNetwork {
  inputs: number;
  layers: GpuLayer[];
  loss: Extract<SwarmJob["loss"], string> | "counts";
  race: boolean;
}

export interface PlannedLayer extends GpuLayer {
  fanIn: number;
  /** The weights of one unit, with its bias. */
  stride: number;
  /** Where its weights start in a point. */
  first: number;
  /** Where they start in workgroup memory, which holds those of four units in each vector. */
  firstVector: number;
  /** Where its outputs start in a thread's scratch memory, if they do not fit in registers. */
  spill?: number;
}

export interface Plan extends GpuNetwork {
  layers: PlannedLayer[];
  weights: number;
  outputs: number;
  /** The vectors of weights held in workgroup memory: all, or none if they do not fit. */
  cachedVectors: number;
  /** The vectors of scratch memory that a thread needs. */
  scratchVectors: number;
  /** The threads of a workgroup. Each holds four cases in a vector, and together they hold a tile of cases. */
  threads: number;
}

export const VECTOR_BYTES = 16;
/** The units that a thread sums at once. */
export const BLOCK_UNITS = 32;
/** The classes that a workgroup counts in its own memory. */
export const LOCAL_CLASSES = 256;
const THREADS = 128;
/** Of a thread's 255 registers or so, a layer's inputs and sums may take this many fours. */
const REGISTER_VECTORS = 48;
/** Workgroup memory for adding up losses or counting classes. */
const REDUCTION_BYTES = Math.max(VECTOR_BYTES * THREADS, 8 * LOCAL_CLASSES);
/** Very wide networks get narrower workgroups, so that a tile or its scratch memory stays within this. */
const MOST_TILE_BYTES = 2 ** 25;

export function planFor(network: GpuNetwork, limits: { bufferBytes: number; workgroupBytes: number }): Plan {
  const widest = Math.max(...network.layers.map(({ units }) => units));
  let weights = 0;
  let vectors = 0;
  const layers = network.layers.map((layer, i, all): PlannedLayer => {
    const fanIn = i === 0 ? network.inputs : all[i - 1].units;
    const stride = fanIn + Number(layer.bias);
    const nextSums = Math.min(all[i + 1]?.units ?? 0, BLOCK_UNITS);
    const fits = layer.units <= BLOCK_UNITS && layer.units + nextSums <= REGISTER_VECTORS;
    // Neighbouring layers take turns at two regions.
    const spill = fits ? undefined : (i % 2) * widest;
    const planned = { ...layer, fanIn, stride, first: weights, firstVector: vectors, spill };
    weights += layer.units * stride;
    vectors += Math.ceil(layer.units / 4) * stride;
    return planned;
  });
  const outputs = layers[layers.length - 1].units;
  const scratchVectors = Math.max(
    ...layers.map(({ spill, units }) => (spill === undefined ? 0 : spill + units)),
  );
  const threadBytes = VECTOR_BYTES * Math.max(network.inputs + outputs, scratchVectors);
  let threads = THREADS;
  while (threads > 1 && threads * threadBytes > Math.min(limits.bufferBytes, MOST_TILE_BYTES)) threads /= 2;
  const cachedVectors = VECTOR_BYTES * vectors + REDUCTION_BYTES <= limits.workgroupBytes ? vectors : 0;
  return { ...network, layers, weights, outputs, cachedVectors, scratchVectors, threads };
}
