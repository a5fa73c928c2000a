import { mapWithPauses, yieldToEventLoop } from "../../common/pauses.js";
import { Random } from "../../common/random.js";
import { Rows } from "../../kernels/rows.js";
import { range, rowOf, spreadCases, zeros } from "../../math/matrix.js";
import { dot, FEWEST_SUMMARISED } from "../../math/statistics.js";
import { centroidsOf } from "../centroids.js";
import { type Shapes, shapesOf } from "./decoder.js";

const MAX_SHAPES = 512;
const SAMPLE_CASES = 1024;
/** Fractions of the curves' variance: one too small to be worth an output, and one too large to lose. */
const NEGLIGIBLE = 1e-7;
const TOO_MUCH = 1e-4;

/**
 * Shapes that hold these centred curves. They are the first cosines, unless the curves
 * are too long and rough for those and the caller has set no `maxCosines`.
 */
export async function chooseShapes(
  curves: Float64Array[],
  times: Float64Array,
  maxCosines?: number,
): Promise<Shapes> {
  const points = times.length;
  const sample = Array.from(spreadCases(curves.length, SAMPLE_CASES), (i) => curves[i]);
  let size = Math.min(points, maxCosines ?? MAX_SHAPES);
  const weigh = weigher({ times, size });
  const held = new Float64Array(size);
  for (const weights of await mapWithPauses(sample, weigh))
    for (let l = 0; l < size; l++) held[l] += weights[l] ** 2;
  const total = sample.reduce((sum, curve) => sum + meanProduct(curve, curve), 0);
  let lost = held.reduce((rest, part) => rest - part, total);
  if (lost > TOO_MUCH * total && maxCosines === undefined)
    return learnedShapes(sample, { times, size }, total);
  while (size > 1 && lost + held[size - 1] <= NEGLIGIBLE * total) lost += held[--size];
  return { times, size };
}

/** Makes the function that finds each shape's weight in a curve. */
export function weigher(shapes: Shapes): (curve: Float64Array) => Float64Array {
  const { size, times } = shapes;
  const table = shapesOf(shapes);
  const rows = rowsFor(times.length, size);
  for (let k = 0; k < times.length; k++)
    rows.add(k, table.subarray(k * size, (k + 1) * size), 1 / times.length);
  return (curve) => {
    const weights = new Float64Array(size);
    rows.combine(curve, 0, weights);
    return weights;
  };
}

/** Rows a power of two apart would compete for the same cache lines. */
function rowsFor(count: number, length: number): Rows {
  return new Rows(count, length % 64 === 0 ? length + 1 : length);
}

/** Shapes from the curves' centroids. If those hold too little, they only add to what `cosines` hold. */
async function learnedShapes(curves: Float64Array[], cosines: Shapes, total: number): Promise<Shapes> {
  const { times } = cosines;
  const alone = await centroidShapes(curves, times, total);
  const lost = (await remainders(curves, alone)).reduce((sum, rest) => sum + meanProduct(rest, rest), 0);
  if (lost <= TOO_MUCH * total) return alone;
  const { size, shapes } = await centroidShapes(await remainders(curves, cosines), times, total);
  return { times, size: cosines.size + size, shapes };
}

/** What the shapes cannot hold of each curve. */
async function remainders(curves: Float64Array[], shapes: Shapes): Promise<Float64Array[]> {
  if (shapes.size === 0) return curves;
  const weights = await mapWithPauses(curves, weigher(shapes));
  const { size, times } = shapes;
  const table = shapesOf(shapes);
  const rows = rowsFor(size, times.length);
  for (let l = 0; l < size; l++)
    rows.add(
      l,
      times.map((_, k) => table[k * size + l]),
      1,
    );
  const held = new Float64Array(times.length);
  return mapWithPauses(curves, (curve, i) => {
    rows.combine(weights[i], 0, held);
    return curve.map((value, k) => value - held[k]);
  });
}

/** Gram–Schmidt on centroids of the curves, always taking the one worst held so far. No shape is one case's curve. */
async function centroidShapes(curves: Float64Array[], times: Float64Array, total: number): Promise<Shapes> {
  const rows = zeros(curves.length, times.length);
  for (const [i, curve] of curves.entries()) rowOf(rows, i).set(curve);
  const centroids = centroidsOf(rows, MAX_SHAPES, new Random(0));
  const rests = Array.from(range(0, centroids.rows), (c) => Float64Array.from(rowOf(centroids, c)));
  const found: Float64Array[] = [];
  let left = rests.map((rest) => meanProduct(rest, rest));
  while (left.reduce((a, b) => a + b) > (NEGLIGIBLE * total) / FEWEST_SUMMARISED) {
    const most = Math.max(...left);
    const shape = rests[left.indexOf(most)].map((value) => value / Math.sqrt(most));
    found.push(shape);
    await yieldToEventLoop();
    left = rests.map((rest) => {
      const weight = meanProduct(rest, shape);
      for (let k = 0; k < rest.length; k++) rest[k] -= weight * shape[k];
      return meanProduct(rest, rest);
    });
  }
  const size = found.length;
  const shapes = new Float64Array(times.length * size).map(
    (_, at) => found[at % size][Math.floor(at / size)],
  );
  return { times, size, shapes };
}

function meanProduct(a: Float64Array, b: Float64Array): number {
  return dot(a, b) / a.length;
}
