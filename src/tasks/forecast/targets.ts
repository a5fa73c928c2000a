import { type Channel, curveAt, type Lookahead, subset, type Target } from "../../data/dataset.js";
import { findGroups } from "../../data/groups.js";
import { hasReadings, readingsAt } from "../../data/readings.js";
import { timelineOf } from "../../data/splits.js";
import { thinned, windowsWithoutOutliers } from "../../data/windows/select.js";
import type { Problem } from "../../ensemble/problem.js";
import type { CurveDecoder } from "../../features/targets/decoder.js";
import type { EncodedTargets, TargetSettings } from "../../features/targets/encode.js";
import { encodeCurves } from "../../features/targets/encode.js";
import type { Readings } from "../../math/interpolation.js";
import { interpolate } from "../../math/interpolation.js";
import { range } from "../../math/matrix.js";
import { moments } from "../../math/statistics.js";
import type { Job } from "../fitter.js";
import { maxCosinesFor } from "../supervised/network.js";
import { remainingOf, windowsOf } from "./series.js";
import { forecastsOf } from "./windows.js";

/** The changes are scaled by at most this many of them. */
const SCALING_VALUES = 2 ** 22;

/**
 * The `changes` that a forecast learns from one window, with the readings on either side of its horizon.
 * Without those, uneven readings would seem to stand still before the first and after the last.
 */
function futureReadings(changes: Channel, { anchors, reaches }: Lookahead, index: number): Readings {
  const within = readingsAt(changes, index);
  const { times, origin } = curveAt(changes, index);
  const next = changes.values[changes.valueStart[index] + times.length] - anchors[index];
  const reachesNext =
    changes.origin && reaches[index] > times[times.length - 1] - origin && !Number.isNaN(next);
  const framed = (inner: Float64Array, last: number): Float64Array => {
    const all = new Float64Array(inner.length + (reachesNext ? 2 : 1)).fill(last, 1);
    all.set(inner, 1);
    return all;
  };
  return { times: framed(within.times, reaches[index]), values: framed(within.values, next) };
}

/** The curves that a forecast learns: each window's next readings, less its last one. */
function changesOf(target: Target): { changes: Channel; lookahead: Lookahead } {
  const { channel, forecast } = target as Required<Target & { kind: "curve" }>;
  return { changes: { ...channel, offset: forecast.anchors }, lookahead: forecast };
}

/** The changes are not centred, so that outputs of 0 are the naive forecast. */
function encodeChanges(target: Target, settings: TargetSettings): Promise<EncodedTargets> {
  const { changes, lookahead } = changesOf(target);
  return encodeCurves(
    {
      name: changes.name,
      cases: changes.length.length,
      times: lookahead.leads,
      valuesAt: (i, times) => interpolate(futureReadings(changes, lookahead, i), times),
      centre(values, points) {
        const { mean, deviation } = moments(values, 0, Math.ceil(values.length / SCALING_VALUES));
        return { means: new Float64Array(points), deviation: Math.hypot(mean, deviation) };
      },
    },
    settings,
  );
}

/** What a window model learns from: the windows whose whole horizon the dataset shows. Nothing if they are under two. */
export async function windowProblem({
  dataset: all,
  specification,
}: Job<unknown>): Promise<(Problem & { decoder: CurveDecoder }) | undefined> {
  const { seed, threads, signal, onProgress, model } = specification;
  const remaining = remainingOf(all);
  const { channel } = all.target as Target & { kind: "curve" };
  const { horizon } = windowsOf(all).panel;
  const whole = subset(
    all,
    thinned(
      all,
      range(0, all.size).filter((i) => remaining[i] >= horizon && hasReadings(channel, i)),
    ),
  );
  if (whole.size < 2) return undefined;
  const dataset = subset(whole, await windowsWithoutOutliers(whole));
  const encoded = await encodeChanges(dataset.target as Target, { maxCosines: maxCosinesFor(model) });
  const decoder = encoded.decoder as CurveDecoder;
  const groups = findGroups(dataset);
  return {
    dataset,
    targets: encoded.targets,
    decoder,
    decode: (outputs, cases) => forecastsOf(decoder, outputs, cases),
    groups,
    timeline: timelineOf(dataset, groups, Infinity),
    seed,
    threads,
    signal,
    onProgress,
  };
}
