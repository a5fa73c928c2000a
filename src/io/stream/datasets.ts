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
  const channels = channelsOf(excerpts, schema, ({ time }) => time);
  const units = range(0, excerpts.length);
  const rows = units.map((i) => channels[reference].length[i] - 1);
  const cutter = new Cutter(channels[reference], { units, rows }, windowing.spacing);
  const lasts = excerpts.map(({ entries, end }) => entries[end]);
  return {
    size: excerpts.length,
    channels: channels.map((channel) => cutter.before(channel, windowing.window)),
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
  const channels = channelsOf([excerpt], schema, ({ time, real }) => {
    if (periods) return time - origin;
    return sample?.dated ? elapsed(real, start) : real;
  });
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

/** Each excerpt as one case. Channels that were read in all its rows share their times. */
function channelsOf(excerpts: Excerpt[], schema: Schema, timeOf: (entry: Entry) => number): Channel[] {
  const { sample } = excerpts[0];
  const [clock, positional] = [sample?.clock, sample ? undefined : true];
  const entries = excerpts.length === 1 ? excerpts[0].entries : excerpts.flatMap((one) => one.entries);
  const spansOf = (c?: number): Pick<Channel, "times" | "valueStart" | "length"> => {
    const [valueStart, length] = [0, 1].map(() => new Uint32Array(excerpts.length));
    const times: number[] = [];
    excerpts.forEach((excerpt, i) => {
      valueStart[i] = times.length;
      for (const entry of excerpt.entries)
        if (c === undefined || c in entry.values) times.push(timeOf(entry));
      length[i] = times.length - valueStart[i];
    });
    return { times: new Float64Array(times), valueStart, length };
  };
  const shared = spansOf();
  const memory = new ArrayBuffer(8 * entries.length * schema.channels.length);
  return schema.channels.map(({ name, unnamed }, c) => {
    const values = new Float64Array(memory, 8 * c * entries.length, entries.length);
    let count = 0;
    for (let k = 0; k < entries.length; k++) {
      const value = entries[k].values[c];
      if (value !== undefined) values[count++] = value;
    }
    const { times, valueStart, length } = count === entries.length ? shared : spansOf(c);
    return { name, unnamed, clock, positional, values, times, valueStart, timeStart: valueStart, length };
  });
}
