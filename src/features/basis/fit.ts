import { yieldToEventLoop } from "../../common/pauses.js";
import { timeRange } from "../../data/channels.js";
import type { Channel, Dataset } from "../../data/dataset.js";
import { scalingCurves } from "../../data/readings.js";
import type { Readings } from "../../math/interpolation.js";
import { spreadCases } from "../../math/matrix.js";
import { pooledMoments, scaleFor } from "../../math/scaling.js";
import { moments, winsorisedMean } from "../../math/statistics.js";
import { type Basis, type BasisName, expand } from "./basis.js";
import type { ChannelCode, CurvesEncoder } from "./encoder.js";
import { Projector, projectorFor } from "./projection.js";

/** A basis size is chosen on at most this many cases. */
const SIZING_CASES = 32;

export interface CurveSettings {
  basis: BasisName;
  /** Functions per channel. With a `tolerance`, the most allowed. */
  size: number;
  /** Use the fewest functions whose RMS error is at most this fraction of the readings' standard deviation. */
  tolerance?: number;
}

export async function fitCurves(dataset: Dataset, settings: CurveSettings): Promise<CurvesEncoder> {
  const channels: ChannelCode[] = [];
  for (const channel of dataset.channels) channels.push(await fitChannel(channel, settings));
  return { kind: "curves", channels };
}

async function fitChannel(
  channel: Channel,
  { basis: name, size, tolerance }: CurveSettings,
): Promise<ChannelCode> {
  await yieldToEventLoop();
  const sample = scalingCurves(channel);
  const level = winsorisedMean(sample.map(({ values }) => values[0]));
  const largest: Basis = { name, size, ...timeRange(channel) };
  await yieldToEventLoop();
  const basis = tolerance === undefined ? largest : smallestWithin(tolerance, largest, sample, level);

  await yieldToEventLoop();
  const coefficients = new Float64Array(sample.length * basis.size);
  const projector = projectorFor(basis);
  sample.forEach((curve, i) => {
    projector.project(curve, level, coefficients.subarray(i * basis.size, (i + 1) * basis.size));
  });
  const { means, deviation } = pooledMoments(coefficients, basis.size);
  return { basis, level, means, scale: scaleFor(deviation) };
}

function smallestWithin(tolerance: number, largest: Basis, curves: Readings[], level: number): Basis {
  const sample = Array.from(spreadCases(curves.length, SIZING_CASES), (i) => curves[i]);
  const { deviation } = moments(sample.flatMap(({ values }) => Array.from(values)));
  const fits = (size: number): boolean =>
    fitError({ ...largest, size }, sample, level, deviation) <= tolerance;
  if (deviation === 0) return { ...largest, size: 1 };
  let tooFew = 0;
  let enough = 1;
  while (enough < largest.size && !fits(enough))
    [tooFew, enough] = [enough, Math.min(2 * enough, largest.size)];
  while (enough - tooFew > 1) {
    const middle = (tooFew + enough) >> 1;
    if (fits(middle)) enough = middle;
    else tooFew = middle;
  }
  return { ...largest, size: enough };
}

/** The RMS distance of the readings from their expansions, in units of `deviation`. */
function fitError(basis: Basis, sample: Readings[], level: number, deviation: number): number {
  const projector = new Projector(basis);
  const coefficients = new Float64Array(basis.size);
  let squares = 0;
  let count = 0;
  for (const curve of sample) {
    projector.project(curve, level, coefficients);
    expand(basis, coefficients, curve.times).forEach((fitted, k) => {
      squares += ((curve.values[k] - level - fitted) / deviation) ** 2;
    });
    count += curve.values.length;
  }
  return Math.sqrt(squares / count);
}
