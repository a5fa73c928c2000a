// Puts gaps before the first row of each unit, so that its early windows are as long as the rest.
import { type Channel, curveAt } from "../dataset.js";
import { checkLimit } from "../limits.js";

export function padded(channel: Channel, padding: Uint32Array, spacing: number): Channel {
  const values = paddedValues(channel, padding);
  if (values === channel.values) return channel;
  const length = channel.length.map((count, unit) => count + padding[unit]);
  const starts = new Uint32Array(length.length);
  const times = new Float64Array(values.length);
  padding.forEach((gaps, unit) => {
    const own = curveAt(channel, unit).times;
    if (unit > 0) starts[unit] = starts[unit - 1] + length[unit - 1];
    for (let k = 0; k < gaps; k++) times[starts[unit] + k] = own[0] + (k - gaps) * spacing;
    times.set(own, starts[unit] + gaps);
  });
  return { ...channel, values, times, valueStart: starts, timeStart: starts, length };
}

export function paddedValues(channel: Channel, padding: Uint32Array): Float64Array {
  if (!padding.some(Boolean)) return channel.values;
  const total = padding.reduce((sum, gaps, unit) => sum + gaps + channel.length[unit], 0);
  checkLimit("padding", total - channel.length.reduce((a, b) => a + b, 0), "The recording");
  const values = new Float64Array(total).fill(Number.NaN);
  let end = 0;
  padding.forEach((gaps, unit) => {
    values.set(curveAt(channel, unit).values, end + gaps);
    end += gaps + channel.length[unit];
  });
  return values;
}
