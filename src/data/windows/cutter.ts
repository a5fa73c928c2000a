import { interleave, positions, sameTimes } from "../channels.js";
import type { Recording } from "../dataset.js";
import { type Channel, curveAt, type Target } from "../dataset.js";
import { padded, paddedValues } from "./padding.js";
import { type Extent, rowsIn } from "./windowing.js";

/** Times closer than this fraction of the spacing count as equal. */
export const TOLERANCE = 1e-4;
/** The axis of uneven windows spans this quantile of their lengths, so that an outage does not stretch it. */
const USUAL_FRACTION = 0.75;

/** Per window: its unit, and its last row within that unit. */
export interface Places {
  units: Int32Array;
  rows: Int32Array;
}

type Spans = Channel & { origin: Float64Array };

/** The ends of the stretch of time to cut for the window that ends at `row`, given its unit's times. */
type Stretch = Record<"from" | "to", (times: Float64Array, row: number) => number>;

/** Makes the parts of windows whose places are known. `reference` is the channel whose readings count as rows. */
export class Cutter {
  readonly #reference: Channel;
  readonly #places: Places;
  readonly #spacing: number;
  readonly #slack: number;
  /** Channels that were read at the same times share their spans. */
  #latest?: { whole: Channel; padding: Uint32Array; cut: Channel };

  constructor(reference: Channel, places: Places, spacing: number) {
    this.#reference = reference;
    this.#places = places;
    this.#spacing = spacing;
    this.#slack = TOLERANCE * spacing;
  }

  /** The windows of one channel. Their times count from each window's end, and so are at most 0. `pads` fills short ones with gaps. */
  before(channel: Channel, window: Extent, pads = false): Channel {
    const latest = this.#latest;
    if (latest && sameRows(latest.whole, channel)) {
      const { times, valueStart, timeStart, length, origin, bareLength, range } = latest.cut;
      const values = paddedValues(channel, latest.padding);
      return { ...channel, values, times, valueStart, timeStart, length, origin, bareLength, range };
    }
    const [slack, spacing] = [this.#slack, this.#spacing];
    const padding = pads ? this.#padding(channel, window) : new Uint32Array();
    const startOf = (times: Float64Array, row: number): number => times[row] ?? times[0] + row * spacing;
    const spans = this.#spans(padded(channel, padding, spacing), {
      from: (times, row) =>
        "rows" in window
          ? startOf(times, row - window.rows + 1) - slack
          : times[row] - window.seconds + slack,
      to: (times, row) => times[row] + slack,
    });
    const cut = this.#onGrid(spans) ?? { ...spans, range: usualRange(spans) };
    this.#latest = { whole: channel, padding, cut };
    return cut;
  }

  /** Per unit: the gaps that fill its first window, if the channel has the reference's rows. */
  #padding(channel: Channel, window: Extent): Uint32Array {
    const { units, rows } = this.#places;
    const padding = new Uint32Array(channel.length.length);
    for (let i = 0; i < units.length; i++) {
      if (units[i] === units[i - 1]) continue;
      const { times } = curveAt(this.#reference, units[i]);
      const lacking =
        "rows" in window
          ? window.rows - 1 - rows[i]
          : Math.ceil((window.seconds - times[rows[i]] + times[0]) / this.#spacing - TOLERANCE) - 1;
      if (lacking > 0 && sameTimes(times, curveAt(channel, units[i]).times)) padding[units[i]] = lacking;
    }
    return padding;
  }

  /**
   * The values to forecast. A window whose horizon runs past its unit's end gets none. A horizon in
   * rows counts them as evenly spaced; a duration leaves them at their own times, and where those fall short
   * of its end, it reaches to the next reading.
   */
  after(horizon: Extent): Target {
    const reference = this.#reference;
    const { units, rows } = this.#places;
    const spacing = this.#spacing;
    const leads = positions(rowsIn(horizon, spacing)).map((k) => (k + 1) * spacing);
    const reach = leads[leads.length - 1];
    const spans = this.#spans(reference, {
      from: (times, row) => times[row] + this.#slack,
      to: (times, row) => {
        const to = "rows" in horizon ? times[row + horizon.rows] : times[row] + reach;
        return to <= times[times.length - 1] + spacing / 2 ? to + this.#slack : -Infinity;
      },
    });
    const even = { times: leads, timeStart: new Uint32Array(units.length), origin: undefined };
    const channel = "rows" in horizon ? { ...spans, ...even } : spans;
    const anchors = new Float64Array(units.length);
    for (let i = 0; i < units.length; i++) {
      const value = reference.values[reference.valueStart[units[i]] + rows[i]];
      // Of several targets, the first may have a gap at an origin.
      anchors[i] = Number.isNaN(value) ? (units[i] === units[i - 1] ? anchors[i - 1] : 0) : value;
    }
    const { times, timeStart, length, origin } = spans;
    const reaches = origin.map((end, i) => {
      if (length[i] === 0) return 0;
      const last = timeStart[i] + length[i] - 1;
      const fallsShort = "seconds" in horizon && times[last] - end < reach - this.#slack;
      const hasNext = rows[i] + length[i] + 1 < reference.length[units[i]];
      return times[fallsShort && hasNext ? last + 1 : last] - end;
    });
    return { kind: "curve", channel, forecast: { leads, anchors, reaches } };
  }

  /** The targets' values at each window's last row. */
  atEnds(targets: Channel[], classes: Recording["classes"]): Target | undefined {
    if (targets.length === 0) return undefined;
    const atEnd: Stretch = {
      from: (times, row) => times[row] - this.#slack,
      to: (times, row) => times[row] + this.#slack,
    };
    const values = interleave(
      targets.map((target) => {
        const { valueStart, length } = this.#spans(target, atEnd);
        return Float64Array.from(length, (count, i) =>
          count > 0 ? target.values[valueStart[i] + count - 1] : Number.NaN,
        );
      }),
    );
    if (!classes) return { kind: "numbers", names: targets.map(({ name }) => name), values };
    return {
      kind: "classes",
      name: targets[0].name,
      values: Array.from(values, (code) => classes[code] ?? null),
    };
  }

  #spans(channel: Channel, stretch: Stretch): Spans {
    const { units, rows } = this.#places;
    const [valueStart, timeStart, length] = [0, 1, 2].map(() => new Uint32Array(units.length));
    const origin = new Float64Array(units.length);
    for (let i = 0; i < units.length; ) {
      const unit = units[i];
      const [rowTimes, { times }] = [curveAt(this.#reference, unit).times, curveAt(channel, unit)];
      for (let first = 0, end = 0; units[i] === unit; i++) {
        const from = stretch.from(rowTimes, rows[i]);
        const to = stretch.to(rowTimes, rows[i]);
        while (times[first] < from) first++;
        while (times[end] <= to) end++;
        valueStart[i] = channel.valueStart[unit] + first;
        timeStart[i] = channel.timeStart[unit] + first;
        length[i] = to > from ? Math.max(0, end - first) : 0;
        origin[i] = rowTimes[rows[i]];
      }
    }
    return { ...channel, valueStart, timeStart, length, origin, bareLength: undefined };
  }

  /** The same windows on one shared grid, if their rows are evenly spaced. Encoders are then much quicker. */
  #onGrid(spans: Spans): Channel | undefined {
    const { times, timeStart, length, origin } = spans;
    const grid = positions(length[0] ?? 0).map((k) => (k + 1 - length[0]) * this.#spacing);
    for (let i = 0, checked = 0; i < length.length; i++) {
      if (length[i] !== grid.length) return undefined;
      // The rows that it shares with the window before are evenly spaced already.
      const known =
        checked > timeStart[i] && timeStart[i] > timeStart[i - 1] ? checked - timeStart[i] - 1 : 0;
      for (let k = known; k < grid.length; k++)
        if (Math.abs(times[timeStart[i] + k] - origin[i] - grid[k]) > this.#slack) return undefined;
      checked = timeStart[i] + grid.length;
    }
    return { ...spans, times: grid, timeStart: new Uint32Array(length.length), origin: undefined };
  }
}

function sameRows(a: Channel, b: Channel): boolean {
  const spans = ["valueStart", "timeStart", "length"] as const;
  return (
    (a.times === b.times || sameTimes(a.times, b.times)) &&
    spans.every((key) => a[key].every((entry, i) => entry === b[key][i]))
  );
}

function usualRange({ times, timeStart, length, origin }: Spans): Channel["range"] {
  const starts = origin.map((end, i) => (length[i] > 0 ? times[timeStart[i]] - end : 0)).sort();
  return { start: starts[Math.floor((1 - USUAL_FRACTION) * starts.length)], end: 0 };
}
