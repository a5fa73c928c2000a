// Lays a stream's rows out as the datasets that a file would have given.
import { zoneOf } from "../../data/calendar/zone.js";
import { elapsed } from "../../data/channels.js";
import { type Channel, type Column, type Dataset, subset } from "../../data/dataset.js";
import type { Schema } from "../../data/schema.js";
import { cutWindows } from "../../data/windows/cut.js";
import { Cutter } from "../../data/windows/cutter.js";
import type { TimedRecording } from "../../data/windows/grid.js";
import { lastWindows } from "../../data/windows/select.js";
import type { Windows } from "../../data/windows/windowing.js";
import { range } from "../../math/matrix.js";
import type { Row } from "./row-reader.js";
import type { Rules } from "./rules.js";
import type { Entry, Excerpt } from "./track.js";

type Spelling = NonNullable<Windows["notation"]>["spelling"];

export function columnsOf({ columns }: Schema, cases: Pick<Row, "columns">[]): Column[] {
  return columns.map(({ name, kind, dated }, c): Column => {
    if (kind === "category")
      return { kind, name, values: cases.map((one) => one.columns[c] as string | null) };
    const values = new Float64Array(cases.length);
    for (let i = 0; i < cases.length; i++) values[i] = (cases[i].columns[c] as number | null) ?? Number.NaN;
    return { kind, name, dated, values };
  });
}

/** One window from each excerpt. */
export function windowsOf(excerpts: Excerpt[], rules: Rules, spelling: Spelling): Dataset {
  const { schema, windowing, reference } = rules;
  const timeOf = ({ time }: Entry): number => time;
  const counted = rowsOf(excerpts, timeOf, reference);
  const units = range(0, excerpts.length);
  const cutter = new Cutter(
    counted,
    { units, rows: units.map((i) => counted.length[i] - 1) },
    windowing.spacing,
  );
  const lasts = excerpts.map(({ entries, end }) => entries[end]);
  return {
    size: excerpts.length,
    channels: channelsOf(excerpts, schema, timeOf, (whole) =>
      cutter.before(whole, windowing.window, Boolean(windowing.remainingLife)),
    ),
    columns: columnsOf(schema, excerpts),
    windows: {
      windowing,
      units,
      ends: Float64Array.from(lasts.map(({ real }) => real)),
      dated: excerpts[0].sample?.dated === true,
      spacing: windowing.spacing,
      notation: windowing.calendar && {
        spelling,
        zones: lasts.map(({ offset = 0 }) => [{ since: 0, offset }]),
      },
    },
  };
}

/** The window at an excerpt's end, with the history and the known inputs that its forecast takes. */
export function forecastWindowOf(excerpt: Excerpt, rules: Rules, spelling: Spelling): Dataset {
  const { schema, windowing, calendar, targets } = rules;
  const { entries, sample, periods } = excerpt;
  const [{ time: origin, real: start }] = entries;
  const timeOf = ({ time, real }: Entry): number => {
    if (periods) return time - origin;
    return sample?.dated ? elapsed(real, start) : real;
  };
  const channels = channelsOf([excerpt], schema, timeOf, (whole) => whole);
  const times = Float64Array.from(entries, ({ real }) => real);
  const present = range(0, entries.length).filter((k) => !Number.isNaN(times[k]));
  const zone = zoneOf(
    present,
    times,
    Int32Array.from(entries, ({ offset = 0 }) => offset),
  );
  const recording: TimedRecording = {
    units: {
      size: 1,
      channels: channels.filter((_, c) => !targets.includes(c)),
      columns: columnsOf(schema, [excerpt]),
    },
    targets: targets.map((c) => channels[c]),
    starts: sample?.dated ? Float64Array.of(start) : undefined,
    notation: { spelling, zones: [zone] },
    grid: periods && calendar && { calendar, units: [{ ...periods, times }] },
  };
  // However long the step, a unit's last value is an origin.
  const order = schema.channels.map(({ name }) => name);
  const all = cutWindows(recording, { ...windowing, step: { rows: entries.length } }, order);
  return { ...subset(all, lastWindows(all.windows as Windows)), target: undefined };
}

/** Each excerpt as one case of a channel without values: all its rows, or those in which channel `c` was read. */
function rowsOf(excerpts: Excerpt[], timeOf: (entry: Entry) => number, c?: number): Channel {
  const { sample } = excerpts[0];
  const [valueStart, length] = [new Uint32Array(excerpts.length), new Uint32Array(excerpts.length)];
  const found: number[] = [];
  excerpts.forEach(({ entries }, i) => {
    valueStart[i] = found.length;
    for (const entry of entries) if (c === undefined || c in entry.values) found.push(timeOf(entry));
    length[i] = found.length - valueStart[i];
  });
  const times = new Float64Array(found);
  const [clock, positional] = [sample?.clock, !sample || undefined];
  return { name: "", values: times, times, valueStart, timeStart: valueStart, length, clock, positional };
}

/** The excerpts' readings, as `cut` makes them. Channels that every row has share their spans. */
function channelsOf(
  excerpts: Excerpt[],
  schema: Schema,
  timeOf: (entry: Entry) => number,
  cut: (whole: Channel) => Channel,
): Channel[] {
  const entries = excerpts.length === 1 ? excerpts[0].entries : excerpts.flatMap((one) => one.entries);
  const { readings, counts } = byChannel(entries, schema.channels.length);
  let shared: Channel | undefined;
  return schema.channels.map(({ name, unnamed }, c) => {
    const values = new Float64Array(readings, 8 * c * entries.length, entries.length);
    const count = counts[c];
    if (shared && count === entries.length) {
      // Cutting each channel, or only spreading one, would take longer than all the rest.
      const { times, valueStart, timeStart, length, origin, range, clock, positional } = shared;
      return {
        name,
        unnamed,
        values,
        times,
        valueStart,
        timeStart,
        length,
        origin,
        range,
        clock,
        positional,
      };
    }
    const channel = cut({ ...rowsOf(excerpts, timeOf, c), name, unnamed, values });
    if (count === entries.length && channel.values === values) shared = channel;
    return channel;
  });
}

/** The readings of one channel after another, each with room for one from every entry, and how many each has. */
function byChannel(entries: Entry[], channels: number): { readings: ArrayBuffer; counts: Int32Array } {
  const all = new Float64Array(entries.length * channels);
  const counts = new Int32Array(channels);
  for (const { values } of entries)
    for (let c = 0; c < channels; c++) if (c in values) all[c * entries.length + counts[c]++] = values[c];
  return { readings: all.buffer, counts };
}
