// Cuts a recording into windows. Each is a span of the recording's own arrays, so no reading is copied.
import { InputError } from "../../common/errors.js";
import { counted, quote } from "../../common/text.js";
import { positions } from "../channels.js";
import { type Channel, curveAt, type Dataset, subset } from "../dataset.js";
import { checkLimit } from "../limits.js";
import { Cutter, type Places, TOLERANCE } from "./cutter.js";
import type { TimedRecording } from "./grid.js";
import { axisOf, referenceOf, spacingOf } from "./plan.js";
import { type LaidOut, layOut } from "./series.js";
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
  const { units, starts, targets, grid, notation } = recording;
  const { window, horizon, spacing } = windowing;
  const own = referenceOf(recording, horizon !== undefined);
  const ownSpacing = (!grid && spacingOf(own)) || spacing;
  // Where the recording or the model knows no times, rows are taken to be evenly spaced.
  const byPosition = (axisOf(own) === "rows") !== (windowing.axis === "rows");
  const timed = (channel: Channel): Channel => (byPosition ? evenlySpaced(channel, spacing) : channel);
  const reference = timed(own);
  const { panel, origins } =
    laid ??
    (horizon
      ? layOut(
          {
            ...recording,
            units: { ...units, channels: units.channels.map(timed) },
            targets: targets.map(timed),
            starts: byPosition ? undefined : starts,
          },
          windowing,
        )
      : {});
  const places = placeWindows(reference, windowing, byPosition ? spacing : ownSpacing, origins);
  if (panel?.series.every((series) => series.targets[0].length === 0) && own.length.some(Boolean))
    throw new InputError(
      `${units.source?.name ?? "The recording"} has no values of ${quote(own.name)} to forecast from.`,
    );
  const notes = checkUnits(units, places, windowing);

  const cutter = new Cutter(reference, places, spacing);
  const inputs = horizon
    ? [...targets, ...units.channels].sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name))
    : units.channels;
  const cases = subset({ ...units, channels: [] }, places.units);
  const endOf = (i: number): number => own.times[own.timeStart[places.units[i]] + places.rows[i]];
  return {
    ...cases,
    channels: inputs.map((channel) => cutter.before(timed(channel), window)),
    target: horizon
      ? cutter.after(horizon)
      : (cases.target ?? cutter.atEnds(targets.map(timed), recording.classes)),
    windows: {
      windowing,
      units: places.units,
      ends: Float64Array.from(
        places.units,
        (unit, i) => (grid?.units[unit].start ?? starts?.[unit] ?? 0) + endOf(i),
      ),
      dated: starts !== undefined,
      spacing: ownSpacing,
      grid,
      notation: windowing.calendar && notation,
      ...(origins && { panel, rows: places.rows.map((row, i) => origins[places.units[i]][row]) }),
    },
    source: units.source && { ...units.source, notes: [...units.source.notes, ...notes] },
  };
}

function evenlySpaced(channel: Channel, spacing: number): Channel {
  const times = positions(channel.length.reduce((a, b) => Math.max(a, b), 0)).map((k) => k * spacing);
  return { ...channel, times, timeStart: new Uint32Array(channel.length.length) };
}

/** A forecast starts only from a reading of its target, and always from a unit's last. A model of release 0.1.0 needs a full window even there. */
function placeWindows(
  reference: Channel,
  { window, step, defaultWindow, calendar }: Windowing,
  spacing: number,
  origins?: Int32Array[],
): Places {
  const most = reference.length.reduce((a, b) => a + b, 0);
  const places = { units: new Int32Array(most), rows: new Int32Array(most) };
  let count = 0;
  reference.length.forEach((_, unit) => {
    const { times } = curveAt(reference, unit);
    const slack = TOLERANCE * spacing;
    const isFull = (row: number): boolean =>
      "rows" in window ? row >= window.rows - 1 : times[row] - times[0] + spacing + slack >= window.seconds;
    const last = origins?.[unit].findLastIndex((row) => row >= 0);
    for (let row = 0, due = -Infinity; row < times.length; row++) {
      const position = "rows" in step ? row : times[row] + slack;
      if (origins?.[unit][row] === -1 || (position < due && row !== last)) continue;
      if (!defaultWindow && !isFull(row) && !(calendar && row === last)) continue;
      places.units[count] = unit;
      places.rows[count++] = row;
      due = "rows" in step ? row + step.rows : times[row] + step.seconds;
    }
  });
  return { units: places.units.slice(0, count), rows: places.rows.slice(0, count) };
}

/** Refuses a recording without a window, and returns a note about any units that have none. */
function checkUnits(
  { size, source }: Dataset,
  { units }: Places,
  { window, horizon, calendar }: Windowing,
): string[] {
  const owner = source?.name ?? "The recording";
  checkLimit("windows", units.length, owner);
  const short = size - new Set(units).size;
  if (short === 0) return [];
  const length =
    horizon && calendar
      ? "without a value to forecast from"
      : `shorter than one window of ${extentInWords(window)}`;
  if (short < size) return [`Left out ${counted(short, "unit")} ${length}.`];
  throw new InputError(size === 1 ? `${owner} is ${length}.` : `${owner} has only units ${length}.`);
}
