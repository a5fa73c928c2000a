import { InputError, OptionError } from "../common/errors.js";
import { listNames, quote } from "../common/text.js";
import type { Channel, Dataset, Label } from "../data/dataset.js";
import { findNamed } from "../data/names.js";
import type { Recording } from "../data/recording.js";
import type { Schema } from "../data/schema.js";
import { looksLikeClasses, type TaskOption, withTask } from "../data/targets.js";
import { cutWindows } from "../data/windows/cut.js";
import { planWindows, referenceOf } from "../data/windows/plan.js";
import type { WindowOptions } from "../data/windows/windowing.js";
import { type Cases, type DataInput, fromCases, isDataset } from "./memory.js";
import { isList, isRecord, toChannels } from "./memory-curves.js";

/** Takes each case as one unit's whole recording. Its target is one for the unit, or one for each reading. */
export function recordingOf(input: DataInput, schema?: Schema): Recording {
  if (isDataset(input)) {
    const { target } = input;
    if (target?.kind !== "curve") return { units: input, targets: [] };
    return { units: { ...input, target: undefined }, targets: [target.channel] };
  }
  const byReading = Array.from(input?.targets ?? []).some(isList);
  const units = fromCases(
    byReading ? { ...input, targets: undefined } : input,
    schema && { ...schema, channels: [] },
  );
  if (units.size > 1)
    units.ids ??= { name: "unit", values: Array.from({ length: units.size }, (_, i) => `${i + 1}`) };
  const times = (input.curves ?? []).map((curve) =>
    isRecord(curve) ? (curve.t as ArrayLike<unknown>) : undefined,
  );
  const firstOf = (t: ArrayLike<unknown> = []): number =>
    Array.from(t, Number).reduce((a, b) => Math.min(a, b), Infinity);
  const starts = units.channels[0]?.clock ? Float64Array.from(times, (t) => firstOf(t) / 1000) : undefined;
  return { units, starts, ...(byReading ? readingTargets(input, times) : { targets: [] }) };
}

function readingTargets(
  { targets = [], curves = [] }: Cases,
  times: unknown[],
): Pick<Recording, "targets" | "classes"> {
  const lists = Array.from(targets, (list) =>
    isList(list) ? Array.from(list as ArrayLike<Label | null>) : [],
  );
  lists.forEach((list, i) => {
    if (list.length === readingCount(curves[i])) return;
    throw new InputError(`targets[${i}] must have one entry, or null, for each reading of curves[${i}].`);
  });
  const distinct = [...new Set(lists.flat())].filter((label) => label !== null && label !== undefined);
  const classes = distinct.some((label) => typeof label !== "number") ? distinct : undefined;
  const codes = new Map<unknown, number>(classes?.map((label, code) => [label, code]));
  const coded = lists.map((list, i) => ({
    t: times[i],
    values: classes ? list.map((label) => codes.get(label)) : list,
  }));
  return { targets: [{ ...toChannels(coded, "targets")[0], name: "target" }], classes };
}

function readingCount(curve: unknown): number {
  const values = isRecord(curve) && "values" in curve ? curve.values : curve;
  const first = isRecord(values) ? Object.values(values)[0] : (values as ArrayLike<unknown> | undefined)?.[0];
  return (isList(first) ? first : (values as ArrayLike<unknown> | undefined))?.length ?? 0;
}

/** Cuts a recording as the options say. `target` names a channel that is still among its inputs. */
export function windowsOf(
  whole: Recording,
  options: WindowOptions,
  target?: string,
  task?: TaskOption,
): Dataset {
  const forecasts = options.horizon !== undefined;
  const { units } = whole;
  if (units.channels.length + whole.targets.length === 0)
    throw new OptionError("window", `needs curves to cut, and ${units.source?.name ?? "the data"} has none.`);
  const only = forecasts && whole.targets.length === 0 && units.channels.length === 1;
  const named = target === undefined ? undefined : findNamed(units.channels, target);
  if (target !== undefined && !named)
    throw new OptionError(
      "target",
      `names ${quote(target)}, but the channels are ${listNames(units.channels)}.`,
    );
  const chosen = named ?? (only ? units.channels[0] : undefined);
  const recording = chosen ? withTarget(whole, chosen) : whole;
  if (forecasts) checkForecastable(recording);
  const windowing = planWindows(referenceOf(recording, forecasts), options);
  const dataset = cutWindows(recording, windowing, chosen && units.channels.indexOf(chosen));
  const [first] = recording.targets;
  const mayBeClasses = !units.source && task !== "regress" && !forecasts && !recording.classes;
  return mayBeClasses && first && looksLikeClasses(first.values) ? withTask(dataset, "classify") : dataset;
}

/** The same recording with one of its input channels as its target. */
export function withTarget({ units, starts }: Recording, channel: Channel): Recording {
  const channels = units.channels.filter((other) => other !== channel);
  return { units: { ...units, channels, target: undefined }, targets: [channel], starts };
}

function checkForecastable({ units, targets, classes }: Recording): void {
  if (targets.length === 0)
    throw new OptionError(
      "target",
      `must say which channel to forecast: one of ${listNames(units.channels)}.`,
    );
  if (targets.length > 1)
    throw new OptionError("horizon", "forecasts one channel, but the target has several.");
  if (classes)
    throw new OptionError("horizon", `forecasts numbers, but ${quote(targets[0].name)} holds classes.`);
}
