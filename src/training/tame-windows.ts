import { range } from "../common/matrix.js";
import { type Channel, curveAt, type Dataset } from "../data/dataset.js";

/** A reading is wild if it lies this many times further from the median than this share of readings do. */
const WILD = { times: 30, share: 0.99 };

/**
 * The windows that hold no wild reading, in their inputs or in what is to be forecast. One error code of a
 * sensor would otherwise outweigh all the other readings together. If most windows hold one, all are kept.
 */
export function tameWindows({ size, channels, target, windows }: Dataset): Int32Array {
  const all = range(0, size);
  if (!windows) return all;
  const checks = [...channels, ...(target?.kind === "curve" ? [target.channel] : [])].map(tameIn);
  const tame = all.filter((i) => checks.every((isTame) => isTame(i)));
  return 2 * tame.length > size ? tame : all;
}

function tameIn(channel: Channel): (index: number) => boolean {
  const lasts = Float64Array.from(channel.length, (_, i) => curveAt(channel, i).values.at(-1) ?? Number.NaN)
    .filter((value) => !Number.isNaN(value))
    .sort();
  const median = lasts[lasts.length >> 1];
  const reaches = lasts.map((value) => Math.abs(value - median)).sort();
  const most = WILD.times * reaches[Math.floor(WILD.share * (reaches.length - 1))] || Infinity;
  const { values, valueStart, length } = channel;
  return (i) => {
    for (let k = valueStart[i], end = k + length[i]; k < end; k++)
      if (Math.abs(values[k] - median) > most) return false;
    return true;
  };
}
