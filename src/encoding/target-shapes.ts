import { type CurveDecoder, shapesOf } from "./decoder.js";
import { spreadCases } from "./readings.js";
import { Rows } from "./rows.js";

const MAX_SHAPES = 512;
const SAMPLE_CASES = 1024;
/** The shares of the curves' variance that is not worth an output, and that is too much to lose. */
const NEGLIGIBLE = 1e-7;
const TOO_MUCH = 1e-4;

/** What a target curve is a weighted sum of. */
export type Shapes = Pick<CurveDecoder, "times" | "size" | "shapes">;

/**
 * Shapes that hold these centred curves, given row by row. They are the first cosines, unless the curves
 * are too long and rough for those and the caller has set no `maxCosines`.
 */
export function chooseShapes(curves: Float64Array, times: Float64Array, maxCosines?: number): Shapes {
  const points = times.length;
  const sample = Array.from(spreadCases(curves.length / points, SAMPLE_CASES), (i) =>
    curves.slice(i * points, (i + 1) * points),
  );
  let size = Math.min(points, maxCosines ?? MAX_SHAPES);
  const weigh = weigher({ times, size });
  const held = new Float64Array(size);
  for (const curve of sample) {
    weigh(curve).forEach((weight, l) => {
      held[l] += weight ** 2;
    });
  }
  const total = sample.reduce((sum, curve) => sum + meanProduct(curve, curve), 0);
  let lost = held.reduce((rest, part) => rest - part, total);
  if (lost > TOO_MUCH * total && maxCosines === undefined) return ownShapes(sample, times, total);
  while (size > 1 && lost + held[size - 1] <= NEGLIGIBLE * total) lost += held[--size];
  return { times, size };
}

/** Makes the function that finds each shape's weight in a curve. */
export function weigher(shapes: Shapes): (curve: Float64Array) => Float64Array {
  const { size, times } = shapes;
  const table = shapesOf(shapes);
  const rows = new Rows(times.length, size);
  for (let k = 0; k < times.length; k++)
    rows.add(k, table.subarray(k * size, (k + 1) * size), 1 / times.length);
  return (curve) => {
    const weights = new Float64Array(size);
    rows.combine(curve, 0, weights);
    return weights;
  };
}

/** Gram–Schmidt on the curves themselves, always taking the one worst held so far. It uses them up. */
function ownShapes(curves: Float64Array[], times: Float64Array, total: number): Shapes {
  const found: Float64Array[] = [];
  let left = curves.map((curve) => meanProduct(curve, curve));
  while (found.length < MAX_SHAPES && left.reduce((a, b) => a + b) > NEGLIGIBLE * total) {
    const most = Math.max(...left);
    const shape = curves[left.indexOf(most)].map((value) => value / Math.sqrt(most));
    found.push(shape);
    left = curves.map((curve) => {
      const weight = meanProduct(curve, shape);
      for (let k = 0; k < curve.length; k++) curve[k] -= weight * shape[k];
      return meanProduct(curve, curve);
    });
  }
  const size = found.length;
  const shapes = new Float64Array(times.length * size).map(
    (_, at) => found[at % size][Math.floor(at / size)],
  );
  return { times, size, shapes };
}

function meanProduct(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let k = 0; k < a.length; k++) sum += a[k] * b[k];
  return sum / a.length;
}
