import type { Dataset } from "./dataset.js";
import { findGroups } from "./groups.js";

/** A window is taken to begin this share of the spacing early, so that rounding cannot close a gap. */
const SLACK = 1e-3;

/** Per case: the times of the first and the last reading that it touches, its target included. */
export interface Timeline {
  from: Float64Array;
  to: Float64Array;
}

/** When windows begin and end, if they form fewer than `enough` groups to be split by. */
export function timelineOf(
  { windows, channels, target }: Dataset,
  groups: Int32Array,
  enough: number,
): Timeline | undefined {
  if (!windows || groups.some((group) => group >= enough - 1)) return undefined;
  const { ends, windowing, spacing } = windows;
  const { window } = windowing;
  const lengthOf = (i: number): number =>
    channels.reduce(
      (longest, { times, timeStart, length, origin }) =>
        length[i] > 0 ? Math.max(longest, (origin?.[i] ?? 0) - times[timeStart[i]]) : longest,
      "seconds" in window ? window.seconds - spacing : 0,
    );
  const reaches = target?.kind === "curve" ? target.forecast?.reaches : undefined;
  return {
    from: ends.map((end, i) => end - lengthOf(i) - SLACK * spacing),
    to: ends.map((end, i) => end + (reaches?.[i] ?? 0)),
  };
}

/** How windows are split for scoring, to end a sentence with. Nothing for other cases. */
export function splitInWords(dataset: Dataset): string {
  if (!dataset.windows) return "";
  return findGroups(dataset).includes(1) ? ", split by unit" : ", forward in time";
}
