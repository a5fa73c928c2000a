import { InputError } from "../common/errors.js";
import type { Channel, Label, Recording } from "../data/dataset.js";
import type { Schema } from "../data/schema.js";
import type { WindowOptions } from "../data/windows/windowing.js";
import { recordingWithoutFills } from "./fills.js";
import { type Cases, type DataInput, fromCases, isDataset } from "./memory.js";
import { isList, isRecord, toChannels } from "./memory-curves.js";
import { codeText } from "./memory-text.js";

/** Takes each case as one unit's whole recording. Its target is one for the unit, or one for each reading. */
export function recordingOf(input: DataInput, schema?: Schema, options: WindowOptions = {}): Recording {
  if (isDataset(input)) {
    const { target } = input;
    if (target?.kind !== "curve") return { units: input, targets: [] };
    return { units: { ...input, target: undefined }, targets: [target.channel] };
  }
  const { targets, levels: trained = [] } = schema?.windowing ?? {};
  if ((!targets && options.horizon === undefined) || !Array.isArray(input?.curves))
    return recordingOfCases(input, schema);
  const { curves, levels } = codeText(input.curves, schema ? trained.map(({ name }) => name) : options.known);
  const recording = recordingOfCases({ ...input, curves }, schema);
  const channels = recording.units.channels.map((one) => ({
    ...withLastGaps(one),
    levels: levels.get(one.name),
  }));
  return {
    ...recording,
    units: { ...recording.units, channels },
    targets: recording.targets.map(withLastGaps),
  };
}

/** A packed channel with the gaps that end its cases, which in a forecast are the rows of the known inputs. */
function withLastGaps(channel: Channel): Channel {
  const { values, valueStart } = channel;
  return { ...channel, length: valueStart.map((start, i) => (valueStart[i + 1] ?? values.length) - start) };
}

function recordingOfCases(input: Cases, schema?: Schema): Recording {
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
  if (!byReading) return { units, starts, targets: [] };
  return recordingWithoutFills({ units, starts, ...readingTargets(input, times) }, schema);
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
