import * as v from "valibot";
import { finite } from "../common/options.js";
import { mapWithPauses } from "../common/pauses.js";
import { concatenate } from "../data/channels.js";
import { type Dataset, readingCount, subset } from "../data/dataset.js";
import { borrowReadings } from "../data/readings.js";
import { type Matrix, pieces, range } from "../math/matrix.js";
import { flooredScale, scaled } from "../math/scaling.js";
import { moments } from "../math/statistics.js";
import { type EncoderKind, inTurn } from "./kind.js";

/** A curve's mean, its standard deviation, its dip and its peak from that mean, and its usual and its largest step. */
const STATISTICS = 6;
const READINGS_AT_ONCE = 2 ** 19;

/** Curves as a few figures that do not depend on when things happen in them. */
export interface SummariesEncoder {
  kind: "summaries";
  /** Statistic k enters as (its value − `means[k]`) × `scales[k]`. */
  channels: { means: number[]; scales: number[] }[];
}

export async function fitSummaries(dataset: Dataset): Promise<SummariesEncoder> {
  const blocks = pieces(
    range(0, dataset.size),
    Math.ceil((READINGS_AT_ONCE * dataset.size) / (readingCount(dataset) + 1)),
  );
  const summaries = concatenate(await mapWithPauses(blocks, (cases) => statisticsOf(subset(dataset, cases))));
  const channels = dataset.channels.map((_, c) => {
    const each = Array.from({ length: STATISTICS }, (_, k) =>
      moments(summaries, STATISTICS * c + k, STATISTICS * dataset.channels.length),
    );
    const size = each[1].mean || Math.abs(each[0].mean);
    return {
      means: each.map(({ mean }) => mean),
      scales: each.map(({ deviation }) => flooredScale(deviation, size)),
    };
  });
  return { kind: "summaries", channels };
}

/** One row per case, with NaN for a curve without readings. */
function statisticsOf({ size, channels }: Dataset): Float64Array {
  const summaries = new Float64Array(size * channels.length * STATISTICS).fill(Number.NaN);
  channels.forEach((channel, c) => {
    for (let i = 0; i < size; i++) {
      const { values } = borrowReadings(channel, i);
      if (values.length > 0) describe(values, summaries, (i * channels.length + c) * STATISTICS);
    }
  });
  return summaries;
}

function describe(values: Float64Array, into: Float64Array, at: number): void {
  const { mean, deviation } = moments(values);
  let least = values[0];
  let most = least;
  let steps = 0;
  let largest = 0;
  for (let k = 1; k < values.length; k++) {
    const step = Math.abs(values[k] - values[k - 1]);
    steps += step;
    if (step > largest) largest = step;
    if (values[k] < least) least = values[k];
    if (values[k] > most) most = values[k];
  }
  into[at] = mean;
  into[at + 1] = deviation;
  into[at + 2] = mean - least;
  into[at + 3] = most - mean;
  into[at + 4] = steps / values.length;
  into[at + 5] = largest;
}

function encode({ channels }: SummariesEncoder, dataset: Dataset): Matrix {
  const summaries = statisticsOf(dataset);
  const values = new Float32Array(summaries.length);
  for (let at = 0; at < values.length; )
    for (const { means, scales } of channels)
      for (let k = 0; k < STATISTICS; k++, at++) values[at] = scaled(summaries[at], means[k], scales[k]);
  return { rows: dataset.size, columns: STATISTICS * channels.length, values };
}

const perStatistic = v.pipe(v.array(finite), v.length(STATISTICS));

export const summaries: EncoderKind<SummariesEncoder> = {
  schema: v.object({
    kind: v.literal("summaries"),
    channels: v.array(v.object({ means: perStatistic, scales: perStatistic })),
  }),
  width: ({ channels }) => STATISTICS * channels.length,
  sources: ({ channels }) => inTurn(channels.map(() => STATISTICS)),
  encode,
};
