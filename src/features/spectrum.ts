import * as v from "valibot";
import { finite } from "../common/options.js";
import { mapWithPauses } from "../common/pauses.js";
import { concatenate, medianSpacing } from "../data/channels.js";
import { type Channel, type Dataset, subsetChannel } from "../data/dataset.js";
import { evenTimes } from "../data/readings.js";
import { Fourier } from "../math/fourier.js";
import { interpolate, type Readings } from "../math/interpolation.js";
import { type Matrix, spreadCases } from "../math/matrix.js";
import { scaleFor } from "../math/scaling.js";
import { mean, median, moments } from "../math/statistics.js";
import { type EncoderKind, inTurn } from "./kind.js";
import {
  type Describe,
  figuresOf,
  fitStandardisation,
  type Standardisation,
  standardisationEntries,
  standardisedFigures,
} from "./standardise.js";

const SEGMENTS = [32, 64, 128, 256, 512, 1024, 2048, 4096];
const MOST_BANDS = 32;
/** The envelope has half as many bands, each a quarter as wide: it covers the lowest eighth of the frequencies. */
export const ENVELOPE = { fewer: 2, narrower: 4 };
/** After the bands come the logarithms of the curve's variance and kurtosis. Its mean is only the sensor's offset. */
const MOMENTS = 2;
/** The factor on each of the two, which would otherwise be lost among the bands. */
const MOMENT_WEIGHT = 3;
/** Added to each line, as a fraction of the curve's variance, so that rounding noise has no logarithm of its own. */
export const FLOOR = 1e-10;
/** Resampling may multiply a curve's readings by this much. Beyond that it spans a pause, which is closed up. */
export const MOST_RESAMPLED = 8;
const SCALING_CASES = 256;

export interface SpectrumChannel extends Standardisation {
  /** The readings in one Fourier transform, and the time from one to the next. */
  segment: number;
  spacing: number;
}

/**
 * Curves as the mean logarithm of their spectrum (Welch, 1967) in equal bands, and of their envelope's, which shows
 * how often impacts repeat (Randall and Antoni, 2011). Unlike a band's total power, that mean hardly changes when
 * a machine's speed moves a peak from one band to the next.
 */
export interface SpectrumEncoder {
  kind: "spectrum";
  channels: SpectrumChannel[];
}

export async function fitSpectrum({ size, channels }: Dataset): Promise<SpectrumEncoder> {
  const fitChannel = async (channel: Channel): Promise<SpectrumChannel> => {
    const usual = median(channel.length.filter((length) => length > 0)) ?? 0;
    const segment = SEGMENTS.findLast((length) => length <= usual) ?? SEGMENTS[0];
    const spacing = medianSpacing(channel) ?? 1;
    const describe = spectrumOf(segment, spacing);
    const figures = await mapWithPauses(spreadCases(size, SCALING_CASES), (i) =>
      figuresOf(subsetChannel(channel, [i]), widthOf(segment), describe),
    );
    const { means, scales } = fitStandardisation(concatenate(figures), widthOf(segment));
    // The bands share one unit, so a band that hardly varies must not be magnified.
    const bands = scales.subarray(0, -MOMENTS);
    bands.fill(scaleFor(Math.sqrt(mean(bands.map((scale) => scale && 1 / (scale * scale))))));
    for (let k = bands.length; k < scales.length; k++) scales[k] *= MOMENT_WEIGHT;
    return { segment, spacing, means, scales };
  };
  const codes: SpectrumChannel[] = [];
  for (const channel of channels) codes.push(await fitChannel(channel));
  return { kind: "spectrum", channels: codes };
}

export function bandsOf(segment: number): number {
  return Math.min(MOST_BANDS, segment / 8);
}

function widthOf(segment: number): number {
  return bandsOf(segment) * (1 + 1 / ENVELOPE.fewer) + MOMENTS;
}

/** A constant curve has no figures. The envelope's bands are relative to the curve's variance. */
function spectrumOf(segment: number, spacing: number): Describe {
  const fourier = new Fourier(segment);
  const [real, imaginary] = [new Float64Array(segment), new Float64Array(segment)];
  const bands = bandsOf(segment);
  const envelopeBands = bands / ENVELOPE.fewer;
  const lines = segment / 2 / bands;
  const power = new Float64Array(segment / 2);
  const envelope = new Float64Array((envelopeBands * lines) / ENVELOPE.narrower);
  let taper = new Float64Array(0);

  /** Adds the power of the tapered `real` to each line, leaving out the mean. */
  const addPower = (sums: Float64Array): void => {
    const level = mean(real.subarray(0, taper.length));
    for (let k = 0; k < taper.length; k++) real[k] = (real[k] - level) * taper[k];
    real.fill(0, taper.length);
    fourier.transform(real, imaginary.fill(0));
    for (let k = 1; k <= sums.length; k++) sums[k - 1] += real[k] * real[k] + imaginary[k] * imaginary[k];
  };
  /** Replaces `real` by the magnitude of its analytic signal. */
  const demodulate = (): void => {
    fourier.transform(real, imaginary.fill(0));
    for (const part of [real, imaginary]) part.fill(0, segment / 2 + 1)[0] = 0;
    fourier.transform(imaginary, real);
    for (let k = 0; k < segment; k++)
      real[k] = (2 * Math.sqrt(real[k] * real[k] + imaginary[k] * imaginary[k])) / segment;
  };

  return (curve, figures) => {
    const values = evenlySpaced(curve, spacing);
    const { mean: level, deviation } = moments(values);
    if (!(deviation > 1e-13 * Math.abs(level))) return;
    const unit = new Float64Array(values.length);
    let fourth = 0;
    for (let k = 0; k < unit.length; k++) {
      unit[k] = (values[k] - level) / deviation;
      fourth += unit[k] * unit[k] * unit[k] * unit[k];
    }
    const length = Math.min(segment, unit.length);
    if (taper.length !== length)
      taper = new Float64Array(length).map((_, k) => Math.sin((Math.PI * (k + 0.5)) / length) ** 2);
    // Segments overlap by at least half, and reach both ends.
    const count = 1 + Math.ceil((2 * (unit.length - length)) / segment);
    power.fill(0);
    envelope.fill(0);
    for (let s = 0; s < count; s++) {
      const start = Math.round((s * (unit.length - length)) / Math.max(1, count - 1));
      const piece = unit.subarray(start, start + length);
      real.set(piece);
      addPower(power);
      real.fill(0).set(piece);
      demodulate();
      addPower(envelope);
    }
    // A Hann taper's mean square is ⅜, and half of the power is at negative frequencies.
    const whole = (3 / 16) * count * length * segment;
    const logVariance = 2 * Math.log(deviation);
    meanLogs(power, whole, logVariance, figures.subarray(0, bands));
    meanLogs(envelope, whole, 0, figures.subarray(bands, -MOMENTS));
    figures[figures.length - 2] = logVariance;
    figures[figures.length - 1] = Math.log(fourth / unit.length);
  };
}

/** Each band's mean logarithm of its lines' fractions of the `whole`, plus a `shift`. */
function meanLogs(lines: Float64Array, whole: number, shift: number, bands: Float64Array): void {
  const width = lines.length / bands.length;
  for (let b = 0; b < bands.length; b++) {
    let sum = 0;
    for (let k = b * width; k < (b + 1) * width; k++) sum += Math.log(lines[k] / whole + FLOOR);
    bands[b] = sum / width + shift;
  }
}

/** The readings at the spacing of training, which fills gaps and suits another rate of sampling. */
function evenlySpaced(curve: Readings, spacing: number): Float64Array {
  const { times, values } = curve;
  const span = { start: times[0], end: times[times.length - 1] };
  const count = 1 + Math.round((span.end - span.start) / spacing);
  if (count === values.length || count > MOST_RESAMPLED * values.length) return values;
  return interpolate(curve, evenTimes(span, count));
}

function encode({ channels }: SpectrumEncoder, dataset: Dataset): Matrix {
  return standardisedFigures(channels, dataset, ({ segment, spacing }) => spectrumOf(segment, spacing));
}

const channelSchema: v.GenericSchema<SpectrumChannel> = v.pipe(
  v.object({
    segment: v.picklist(SEGMENTS),
    spacing: v.pipe(finite, v.gtValue(0)),
    ...standardisationEntries,
  }),
  v.check(({ segment, means, scales }) => [means, scales].every(({ length }) => length === widthOf(segment))),
);

export const spectrum: EncoderKind<SpectrumEncoder> = {
  schema: v.object({ kind: v.literal("spectrum"), channels: v.array(channelSchema) }),
  explanation: "A spectral part judges a curve by how strongly it vibrates at each frequency.",
  width: ({ channels }) => channels.reduce((sum, { segment }) => sum + widthOf(segment), 0),
  sources: ({ channels }) => inTurn(channels.map(({ segment }) => widthOf(segment))),
  encode,
};
