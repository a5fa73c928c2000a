// Cuts a recording into windows. Each is a span of the recording's own arrays, so no reading is copied.
import { InputError } from "../../common/errors.js";
import { counted, quote } from "../../common/text.js";
import { positions } from "../channels.js";
import { type Channel, curveAt, type Dataset, subset } from "../dataset.js";
import { checkLimit } from "../limits.js";
import { Cutter, type Places } from "./cutter.js";
import type { TimedRecording } from "./grid.js";
import { axisOf, isOtherRate, referenceOf, spacingOf } from "./plan.js";
import { type LaidOut, layOut } from "./series.js";
import { Stepper } from "./stepper.js";
import { extentInWords, type Windowing } from "./windowing.js";

/**
 * A forecast's targets are also inputs. `order` has the names of all the inputs in their order, and `laid` is the
 * recording's panel if that is at hand.
 */
export function cutWindows(
  recording: TimedRecording,
  windowing: Windowing,
  order: string[],
  laid?: LaidOut,
): Dataset {
  const { starts, grid, notation } = recording;
  const { window, horizon, spacing, calendar } = windowing;
  const own = referenceOf(recording, horizon !== undefined);
  const ownSpacing = (!grid && spacingOf(own)) || spacing;
  const timed = onModelAxis(recording, windowing);
  const { units, targets } = timed;
  const series = laid ?? (horizon && layOut(timed, windowing));
  if (series?.panel.series.every(({ targets }) => targets[0].length === 0) && own.length.some(Boolean))
    throw new InputError(
      `${units.source?.name ?? "The recording"} has no values of ${quote(own.name)} to forecast from.`,
    );
  // A stream cannot know its own spacing, so the model's counts where the two are alike.
  const usesOwn = timed === recording && (!calendar || isOtherRate(ownSpacing, spacing));
  const reference = referenceOf(timed, horizon !== undefined);
  const places = placeWindows(reference, windowing, usesOwn ? ownSpacing : spacing, series?.origins);
  const notes = checkUnits(units, places, windowing);

  const cutter = new Cutter(reference, places, spacing);
  const inputs = horizon
    ? [...targets, ...units.channels].sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name))
    : units.channels;
  const cases = subset({ ...units, channels: [] }, places.units);
  const ends = new Float64Array(places.rows.length).map((_, i) => {
    const unit = places.units[i];
    return (grid?.units[unit].start ?? starts?.[unit] ?? 0) + own.times[own.timeStart[unit] + places.rows[i]];
  });
  return {
    ...cases,
    channels: inputs.map((channel) => cutter.before(channel, window, keepsShortUnits(windowing))),
    target: horizon ? cutter.after(horizon) : (cases.target ?? cutter.atEnds(targets, recording.classes)),
    windows: {
      windowing,
      units: places.units,
      ends,
      dated: starts !== undefined,
      spacing: ownSpacing,
      grid,
      notation: windowing.calendar && notation,
      ...(series && {
        panel: series.panel,
        rows: places.rows.map((row, i) => series.origins[places.units[i]][row]),
      }),
    },
    source: units.source && { ...units.source, notes: [...units.source.notes, ...notes] },
  };
}

/** Where the recording or the model knows no times, rows are taken to be evenly spaced. */
function onModelAxis(recording: TimedRecording, { axis, spacing, horizon }: Windowing): TimedRecording {
  if ((axisOf(referenceOf(recording, horizon !== undefined)) === "rows") === (axis === "rows"))
    return recording;
  const { units, targets } = recording;
  const even = (channels: Channel[]): Channel[] => channels.map((channel) => evenlySpaced(channel, spacing));
  return {
    ...recording,
    units: { ...units, channels: even(units.channels) },
    targets: even(targets),
    starts: undefined,
  };
}

/** Whether a window may begin before its unit does. Forecasts of release 0.1.0, which have no calendar, need a full one. */
function keepsShortUnits({ horizon, calendar, remainingLife }: Windowing): boolean {
  return Boolean((horizon && calendar) || remainingLife);
}

function evenlySpaced(channel: Channel, spacing: number): Channel {
  const times = positions(channel.length.reduce((a, b) => Math.max(a, b), 0)).map((k) => k * spacing);
  return { ...channel, times, timeStart: new Uint32Array(channel.length.length) };
}

/** A forecast starts only from a reading of its target, and always from a unit's last, as remaining life does. */
function placeWindows(reference: Channel, cut: Windowing, spacing: number, origins?: Int32Array[]): Places {
  const most = reference.length.reduce((a, b) => a + b, 0);
  const places = { units: new Int32Array(most), rows: new Int32Array(most) };
  let count = 0;
  reference.length.forEach((_, unit) => {
    const { times } = curveAt(reference, unit);
    const stepper = new Stepper(cut, spacing, times[0]);
    const last = cut.remainingLife ? times.length - 1 : origins?.[unit].findLastIndex((row) => row >= 0);
    for (let row = 0; row < times.length; row++) {
      if (origins?.[unit][row] === -1) continue;
      const isLast = row === last && (keepsShortUnits(cut) || stepper.isFull(row, times[row]));
      if (!stepper.takes(row, times[row]) && !isLast) continue;
      places.units[count] = unit;
      places.rows[count++] = row;
    }
  });
  return { units: places.units.slice(0, count), rows: places.rows.slice(0, count) };
}

/** Refuses a recording without a window, and returns a note about any units that have none. */
function checkUnits({ size, source }: Dataset, { units }: Places, windowing: Windowing): string[] {
  const owner = source?.name ?? "The recording";
  checkLimit("windows", units.length, owner);
  let short = size;
  for (let i = 0; i < units.length; i++) if (units[i] !== units[i - 1]) short--;
  if (short === 0) return [];
  const length = keepsShortUnits(windowing)
    ? "without a value"
    : `shorter than one window of ${extentInWords(windowing.window)}`;
  if (short < size) return [`Left out ${counted(short, "unit")} ${length}.`];
  throw new InputError(size === 1 ? `${owner} is ${length}.` : `${owner} has only units ${length}.`);
}
