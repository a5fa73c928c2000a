import { InputError } from "../common/errors.js";
import { brief, counted, listOf, quote } from "../common/text.js";
import { bareLengths, medianSpacing, sharedGrid, timeAt, timeRange } from "../data/channels.js";
import type { Channel, Dataset } from "../data/dataset.js";
import { subsetChannel } from "../data/dataset.js";
import type { ChannelSchema } from "../data/schema.js";
import { offGridError, takesPositions } from "./memory-curves.js";

/** Cases may reach this fraction of the training range beyond each end and still count as on the axis. */
const MARGIN = 0.1;
/** A range and a spacing that both differ by this factor mean other units. */
const OTHER_UNITS = 10;
/** Without a training spacing, a range must shrink by this factor, since cases may simply be short. */
const OTHER_UNITS_BY_RANGE = 100;
/** Readings without times that are this factor more or fewer than in training were taken at another rate. */
const OTHER_LENGTH = 1.5;

/** The channel on the axis that the model was trained on, or an error if it is on another. */
export function onTrainedAxis(channel: Channel, trained: ChannelSchema, { source }: Dataset): Channel {
  if (channel.length.every((length) => length === 0)) return channel;
  if (takesPositions(trained)) checkLengths(channel, trained);
  if (channel.positional) return takesPositions(trained) ? channel : onGrid(channel, trained);
  const wide = source?.reading.layout === "wide";
  const grid = trained.grid && sharedGrid(channel);
  // Columns numbered from 1 are the same positions as an array's.
  if (trained.positional && grid?.every((time, k) => time === k + 1)) {
    const times = channel.times.map((time) => time - 1);
    const shifted = { ...channel, times, positional: true, bareLength: wide ? undefined : channel.length };
    checkLengths(shifted, trained);
    return shifted;
  }
  checkOverlap(channel, trained, grid !== undefined);
  // A case that reaches far past the training axis must not pass for being among others that do not.
  const farEnd = trained.start + OTHER_UNITS * (trained.end - trained.start);
  channel.length.forEach((count, i) => {
    if (!grid && count > 0 && timeAt(channel, i, count - 1) > farEnd)
      checkOverlap(subsetChannel(channel, [i]), trained, true);
  });
  if (wide) checkNoneMissing(channel, trained, source.name);
  return channel;
}

function onGrid(channel: Channel, trained: ChannelSchema): Channel {
  const points = trained.grid?.length ?? 0;
  const wrong = bareLengths(channel).find((length) => length !== 0 && length !== points);
  if (wrong !== undefined) throw offGridError(`The curve ${quote(trained.name)}`, wrong, trained);
  const timeStart = new Uint32Array(channel.length.length);
  return { ...channel, times: Float64Array.from(trained.grid ?? []), timeStart, positional: undefined };
}

/**
 * Positions mean the same only in a curve about as long as those of training. Each is judged alone, and the more
 * the training lengths varied, the further it may lie outside them. Where the shortest is unknown, none is too short.
 */
function checkLengths(channel: Channel, { name, end, grid, shortest }: ChannelSchema): void {
  // A model makes no use of a channel that was always empty.
  if (grid?.length === 0) return;
  const longest = Math.floor(end) + 1;
  const factor = Math.max(OTHER_LENGTH, longest / (shortest ?? longest));
  const given = bareLengths(channel);
  const wrong = given.findIndex(
    (count, i) => count > 0 && (count * factor <= (shortest ?? 0) || channel.length[i] >= factor * longest),
  );
  if (wrong < 0) return;
  const from = shortest === undefined ? "up to " : shortest < longest ? `${shortest} to ` : "";
  throw new InputError(
    `The curve ${quote(name)}${given.length > 1 ? ` of case ${wrong + 1}` : ""} has ` +
      `${counted(given[wrong], "value")} and no times, but the model was trained on curves of ${from}${longest}. ` +
      `Resample it, or give each value its time on the axis 0 to ${brief(end)}.`,
  );
}

function checkOverlap(channel: Channel, trained: ChannelSchema, onOneGrid: boolean): void {
  const { start, end } = timeRange(channel);
  const [span, trainedSpan] = [end - start, trained.end - trained.start];
  const margin = MARGIN * trainedSpan;
  const overlap = Math.min(end, trained.end + margin) - Math.max(start, trained.start - margin);
  const overlaps = overlap >= Math.min(span, trainedSpan) / 2;
  const comparable = span > 0 && trainedSpan > 0;
  if (overlaps && !(comparable && inOtherUnits(channel, trained, span / trainedSpan, onOneGrid))) return;
  const range = (from: number, to: number, clock?: boolean): string =>
    `${brief(from)} to ${brief(to)}${clock ? " seconds" : ""}`;
  throw new InputError(
    `The axis of ${quote(trained.name)} runs from ${range(start, end, channel.clock)}, but the model was ` +
      `trained on ${range(trained.start, trained.end, trained.clock)}. Are they in the same units?`,
  );
}

/** Whether the spacing of the readings has changed along with their range, which is `stretch` times training's. */
function inOtherUnits(
  channel: Channel,
  trained: ChannelSchema,
  stretch: number,
  onOneGrid: boolean,
): boolean {
  if (stretch < OTHER_UNITS && stretch > 1 / OTHER_UNITS) return false;
  const { grid, start, end } = trained;
  const usual = grid ? (end - start) / (grid.length - 1) : trained.spacing;
  const spacing = medianSpacing(channel);
  const ratio = usual && spacing ? spacing / usual : undefined;
  if (stretch > 1) return (ratio ?? stretch) >= OTHER_UNITS;
  // A few irregular readings may fall close together by chance, so the fewer they are, the closer they must be.
  const steps = channel.length.reduce((sum, count) => sum + Math.max(0, count - 1), 0);
  const factor = grid && onOneGrid ? OTHER_UNITS : OTHER_UNITS ** (1 + 3 / steps);
  if (ratio === undefined) return stretch * Math.max(factor, OTHER_UNITS_BY_RANGE) <= 1;
  return ratio * factor <= 1;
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
