import { range, spreadCases } from "../../math/matrix.js";
import { outlierTest, SCALING_CASES } from "../../math/scaling.js";
import { type Channel, curveAt, type Dataset } from "../dataset.js";

/** Bursts in more than one reading of a hundred are part of the signal, however high they are. */
const USUAL_SHARE = 0.99;

/**
 * The windows that hold no wild reading, in their inputs or in what is to be forecast. One error code of a
 * sensor would otherwise outweigh all the other readings together. If most windows hold one, all are kept.
 */
export function windowsWithoutOutliers({ size, channels, target, windows }: Dataset): Int32Array {
  const all = range(0, size);
  if (!windows) return all;
  const checks = [...channels, ...(target?.kind === "curve" ? [target.channel] : [])].map(tameIn);
  const tame = all.filter((i) => checks.every((isTame) => isTame(i)));
  return 2 * tame.length > size ? tame : all;
}

function tameIn(channel: Channel): (index: number) => boolean {
  const lasts = Array.from(spreadCases(channel.length.length, SCALING_CASES), (i) => [
    curveAt(channel, i).values.at(-1) ?? Number.NaN,
  ]);
  const isOutlier = outlierTest(
    lasts.filter(([value]) => !Number.isNaN(value)),
    USUAL_SHARE,
  );
  const { values, valueStart, length } = channel;
  return (i) => {
    for (let k = valueStart[i], end = k + length[i]; k < end; k++) if (isOutlier(values[k])) return false;
    return true;
  };
}
