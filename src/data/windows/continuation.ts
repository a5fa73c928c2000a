// A forecast's test data usually begins where its training data ends, and is then forecast with that history before it.
import { range } from "../../math/matrix.js";
import { concatenate, packChannel } from "../channels.js";
import { type Channel, curveAt, type Dataset, subset } from "../dataset.js";
import { cutWindows } from "./cut.js";
import type { TimedRecording } from "./grid.js";
import { onTrainedCalendar } from "./regular.js";
import { lastWindows } from "./select.js";
import { MOST_HELD } from "./series.js";
import { rowsIn, type Windows } from "./windowing.js";

/** By the `ends` of a forecast's windows, which only a copy of all its cases shares: the recording before it was cut. */
const recordings = new WeakMap<Float64Array, TimedRecording>();

export function withRecording(dataset: Dataset, recording: TimedRecording): Dataset {
  if (dataset.windows?.panel) recordings.set(dataset.windows.ends, recording);
  return dataset;
}

/**
 * `test` with the rows of `training` before each series that goes on from there, and with origins from the last of
 * those rows on. Other series stay as they are, as does all data but a forecast's with times.
 */
export function continuing(training: Dataset, test: Dataset): Dataset {
  const [earlier, later] = [training, test].map(({ windows }) => windows && recordings.get(windows.ends));
  if (!earlier || !later || earlier.targets[0].positional || later.targets[0].positional) return test;
  const windows = training.windows as Windows;
  const { windowing } = windows;
  const { horizon = { rows: 0 }, spacing } = windowing;
  const longestPause = (rowsIn(horizon, spacing) + MOST_HELD) * spacing;
  const lastCases = new Map(Array.from(lastWindows(windows), (i) => [training.ids?.values[i], i]));
  const joins = Array.from({ length: later.units.size }, (_, unit): Join | undefined => {
    const last = lastCases.get(later.units.ids?.values[unit]);
    if (last === undefined) return undefined;
    const before = windows.units[last];
    const { times, values } = curveAt(earlier.targets[0], before);
    const shift = (later.starts?.[unit] ?? 0) - (earlier.starts?.[before] ?? 0);
    const from = shift + curveAt(later.targets[0], unit).times[0];
    const pause = from - times[values.findLastIndex((value) => !Number.isNaN(value))];
    return pause > 0 && pause <= longestPause ? { before, shift, from, end: windows.ends[last] } : undefined;
  });
  if (!joins.some(Boolean)) return test;
  const order = test.channels.map(({ name }) => name);
  const whole = cutWindows(onTrainedCalendar(joined(earlier, later, joins), windowing), windowing, order);
  const { units, ends } = whole.windows as Windows;
  return subset(
    whole,
    range(0, whole.size).filter((i) => ends[i] > (joins[units[i]]?.end ?? -Infinity) - spacing / 2),
  );
}

interface Join {
  /** The unit of the earlier recording. */
  before: number;
  /** On that unit's axis: the later unit's start, and its first row. */
  shift: number;
  from: number;
  /** The end of its last window. */
  end: number;
}

function joined(earlier: TimedRecording, later: TimedRecording, joins: (Join | undefined)[]): TimedRecording {
  const join = (channel: Channel): Channel => {
    const { name } = channel;
    const past = [...earlier.targets, ...earlier.units.channels].find((one) => one.name === name) as Channel;
    const curves = joins.map((one, unit) => {
      const own = curveAt(channel, unit);
      if (!one) return own;
      const { times, values } = curveAt(past, one.before);
      // The earlier rows may end with the known inputs of the later ones.
      const kept = times.filter((time) => time < one.from);
      const first = own.times.filter((time) => time + one.shift < one.from).length;
      return {
        times: concatenate([kept, own.times.subarray(first).map((time) => time + one.shift)]),
        values: concatenate([values.subarray(0, kept.length), own.values.subarray(first)]),
      };
    });
    const length = Uint32Array.from(curves, ({ values }) => values.length);
    return { ...channel, ...packChannel(name, curves, String), length };
  };
  const zones = later.notation?.zones?.map((zone, unit) => {
    const past = earlier.notation?.zones?.[joins[unit]?.before ?? -1] ?? [];
    const start = later.starts?.[unit] ?? 0;
    return [...past.filter(({ since }) => since < start), { ...zone[0], since: start }, ...zone.slice(1)];
  });
  return {
    units: { ...later.units, channels: later.units.channels.map(join) },
    targets: later.targets.map(join),
    starts: later.starts?.map((start, unit) => start - (joins[unit]?.shift ?? 0)),
    notation: later.notation && { ...later.notation, zones },
  };
}
