import { InputError } from "../common/errors.js";
import { sharedGrid, timeRange } from "./channels.js";
import type { Channel, Dataset } from "./dataset.js";
import { offGridError, takesPositions } from "./memory-curves.js";
import { brief, listOf, quote } from "./names.js";
import type { ChannelSchema } from "./schema.js";

/** Cases may reach this share of the training range beyond each end and still count as on the axis. */
const MARGIN = 0.1;
/** A range and a spacing that both differ by this factor mean other units. */
const OTHER_UNITS = 10;

/** The channel on the axis that the model was trained on, or an error if it is on another. */
export function onTrainedAxis(channel: Channel, trained: ChannelSchema, { source }: Dataset): Channel {
  if (channel.length.every((length) => length === 0)) return channel;
  if (channel.positional)
    return takesPositions(trained) ? channel : onGrid(channel, trained, source !== undefined);
  const grid = trained.grid && sharedGrid(channel);
  // Columns numbered from 1 are the same positions as an array's.
  if (trained.positional && grid?.every((time, k) => time === k + 1)) {
    return { ...channel, times: channel.times.map((time) => time - 1), positional: true };
  }
  checkOverlap(channel, trained, grid);
  if (source?.reading.layout === "wide") checkNoneMissing(channel, trained, source.name);
  return channel;
}

function onGrid(channel: Channel, trained: ChannelSchema, padded: boolean): Channel {
  const points = trained.grid?.length ?? 0;
  // The rows of a file are all as wide as its widest, whatever gaps they end with.
  const lengths = padded ? [channel.times.length] : channel.length;
  const wrong = lengths.find((length) => length !== 0 && length !== points);
  if (wrong !== undefined) throw offGridError(`The curve ${quote(trained.name)}`, wrong, trained);
  const timeStart = new Uint32Array(channel.length.length);
  return { ...channel, times: Float64Array.from(trained.grid ?? []), timeStart, positional: undefined };
}

function checkOverlap(channel: Channel, trained: ChannelSchema, grid: number[] | undefined): void {
  const { start, end } = timeRange(channel);
  const [span, trainedSpan] = [end - start, trained.end - trained.start];
  const margin = MARGIN * trainedSpan;
  const overlap = Math.min(end, trained.end + margin) - Math.max(start, trained.start - margin);
  let fits = overlap >= Math.min(span, trainedSpan) / 2;
  if (grid && trained.grid && span > 0 && trainedSpan > 0) {
    const spanRatio = span / trainedSpan;
    const stepRatio = (spanRatio * (trained.grid.length - 1)) / (grid.length - 1);
    fits &&= Math.min(spanRatio, stepRatio) < OTHER_UNITS && Math.max(spanRatio, stepRatio) > 1 / OTHER_UNITS;
  }
  if (fits) return;
  const range = (from: number, to: number, clock?: boolean): string =>
    `${brief(from)} to ${brief(to)}${clock ? " seconds" : ""}`;
  throw new InputError(
    `The axis of ${quote(trained.name)} runs from ${range(start, end, channel.clock)}, but the model was ` +
      `trained on ${range(trained.start, trained.end, trained.clock)}. Are they in the same units?`,
  );
}

/** Another grid is fine, but the training grid less a few columns is a file that lost them. */
function checkNoneMissing(channel: Channel, trained: ChannelSchema, file: string): void {
  const grid = trained.grid ?? [];
  const lost = grid.length - channel.times.length;
  if (lost <= 0 || lost > Math.max(1, grid.length / 10)) return;
  const present = new Set(channel.times);
  const missing = grid.filter((time) => !present.has(time));
  if (missing.length !== lost) return;
  const names = missing.map((time) => quote(trained.unnamed ? `${time}` : `${trained.name}_${time}`));
  throw new InputError(`${file} lacks ${listOf(names)}, which the model takes as input.`);
}
