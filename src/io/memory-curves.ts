import { InputError } from "../common/errors.js";
import { counted, listOf, quote } from "../common/text.js";
import { defaultChannelName, packChannel, type RawCurve, sameTimes, sinceStart } from "../data/channels.js";
import type { Channel } from "../data/dataset.js";
import { checkLimit } from "../data/limits.js";
import type { ChannelSchema } from "../data/schema.js";

/** Readings in time order. Null, undefined and NaN are gaps. */
export type Values = ArrayLike<number | null | undefined>;

/** A forecast's known input may hold text. */
type Texts = readonly (string | boolean | null | undefined)[];

/** One case: one channel, or an array for each channel, with or without times and channel names. */
export type CurveInput =
  | Values
  | readonly Values[]
  | {
      t?: ArrayLike<number> | readonly Date[];
      values: Values | readonly Values[] | Readonly<Record<string, Values | Texts>>;
    };

interface Case {
  names?: string[];
  channels: RawCurve[];
  clock?: boolean;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !isList(value) && !(value instanceof Date);
}

export function isNested(value: unknown): value is object {
  return isList(value) || isRecord(value);
}

/** Any value, for a message. */
export function show(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (isList(value)) return "an array";
  return isRecord(value) ? "an object" : String(value);
}

/** Finite numbers, with NaN for gaps. `path` names the list in an error. */
export function toValues(list: ArrayLike<unknown>, path: () => string): Float64Array {
  const values = new Float64Array(list.length);
  for (let k = 0; k < values.length; k++) {
    const value = list[k] ?? Number.NaN;
    if (typeof value !== "number" || Math.abs(value) === Number.POSITIVE_INFINITY) {
      throw new InputError(`${path()}[${k}] must be a finite number, or null for a gap, not ${show(value)}.`);
    }
    values[k] = value;
  }
  return values;
}

/**
 * The channels of `curves`, which the user passed as `field`. Null is a case without readings. A
 * model's `trained` channels give their grid to cases that come without times.
 */
export function toChannels(curves: ArrayLike<unknown>, field: string, trained?: ChannelSchema[]): Channel[] {
  const locate = (i: number): string => `${field}[${i}]`;
  const cases = Array.from(curves, (curve, i) => (curve === null ? undefined : toCase(curve, locate(i))));
  const leader = cases.findIndex((one) => one !== undefined);
  if (leader < 0) return [];
  const { names, channels, clock } = cases[leader] as Case;
  checkLimit("channels", channels.length, locate(leader));
  const aligned = cases.map(
    (one, i) => one && alignChannels(one, cases[leader] as Case, locate(i), locate(leader)),
  );
  return channels.map((_, c) => {
    const model = names ? trained?.find(({ name }) => name === names[c]) : trained?.[c];
    const given = aligned.map((one) => one?.[c] ?? { values: new Float64Array() });
    const grid = model ? trainedGrid(given, model, locate) : neighboursGrid(given, locate);
    const readings = grid ? given.map((curve) => (isBare(curve) ? { ...curve, times: grid } : curve)) : given;
    const channel = packChannel(names?.[c] ?? defaultChannelName(c, channels.length), readings, locate);
    if (!names) channel.unnamed = true;
    if (clock) channel.clock = true;
    return channel;
  });
}

function isBare({ times, values }: RawCurve): boolean {
  return !times && values.length > 0;
}

/** Whether a model learned from readings without times, which lie at 0, 1, 2… */
export function takesPositions({ positional, partlyPositional }: ChannelSchema): boolean {
  return Boolean(positional || partlyPositional);
}

function trainedGrid(
  curves: RawCurve[],
  model: ChannelSchema,
  locate: (i: number) => string,
): Float64Array | undefined {
  if (takesPositions(model)) return undefined;
  const wrong = curves.findIndex((curve) => isBare(curve) && curve.values.length !== model.grid?.length);
  if (wrong >= 0) throw offGridError(locate(wrong), curves[wrong].values.length, model);
  return Float64Array.from(model.grid ?? []);
}

/** The times that the other cases share, if the bare ones fit them. If not, their positions must reach those times. */
function neighboursGrid(curves: RawCurve[], locate: (i: number) => string): Float64Array | undefined {
  const axes = curves.flatMap(({ times }) => (times?.length ? [times] : []));
  const bare = curves.filter(isBare);
  if (axes.length === 0 || bare.length === 0) return undefined;
  const [grid] = axes;
  const isShared = axes.every((times) => sameTimes(grid, times));
  if (isShared && bare.every(({ values }) => values.length === grid.length)) return grid.toSorted();
  const reach = bare.reduce((most, { values }) => Math.max(most, values.length), 0);
  if (axes.some((times) => times.some((time) => time <= reach))) return undefined;
  throw new InputError(
    `${locate(curves.findIndex(isBare))} has no times, and those of the other cases do not fit it. Give it as { t, values }.`,
  );
}

/** For readings without times that cannot be laid on a model's axis. */
export function offGridError(subject: string, length: number, { grid }: ChannelSchema): InputError {
  const trained = grid ? `a grid of ${grid.length}` : "cases that each had times of their own";
  return new InputError(
    `${subject} has ${counted(length, "value")} and no times, but the model was trained on ${trained}. ` +
      "Give the time of each value.",
  );
}

function alignChannels(one: Case, leader: Case, path: string, leaderPath: string): RawCurve[] {
  const describe = ({ names, channels }: Case): string =>
    names ? `the channels ${listOf(names.map(quote))}` : counted(channels.length, "channel");
  const { names } = one;
  const order = names && leader.names?.map((name) => names.indexOf(name));
  if (one.channels.length !== leader.channels.length || order?.includes(-1)) {
    throw new InputError(
      `${path} has ${describe(one)}, but ${leaderPath} has ${describe(leader)}. ` +
        "Give every case one array for each channel; a channel without readings may be empty or all null.",
    );
  }
  return order ? order.map((c) => one.channels[c]) : one.channels;
}

function toCase(curve: unknown, path: string): Case {
  const { t, values } = isRecord(curve) ? curve : { t: undefined, values: curve };
  const names = isRecord(values) ? Object.keys(values) : undefined;
  let lists: unknown[] = [values];
  if (isRecord(values)) lists = Object.values(values);
  else if (isList(values) && isList(values[0])) lists = Array.from(values);
  if (lists.length === 0 || !lists.every(isList)) {
    throw new InputError(
      `${path} must be an array of numbers, an array for each channel, or { t, values }, not ${show(curve)}.`,
    );
  }
  const stray = isRecord(curve) && Object.keys(curve).find((key) => key !== "t" && key !== "values");
  if (stray)
    throw new InputError(`${path} has the field ${quote(stray)}; a curve has only "t" and "values".`);
  const { times, clock } = t === undefined ? {} : toTimes(t, `${path}.t`);
  const channels = lists.map((list, c): RawCurve => {
    if (times && times.length !== list.length) {
      throw new InputError(
        `${path} has ${counted(times.length, "time")} but ${counted(list.length, "value")}. ` +
          "Each channel is one array, with a value or null for every time.",
      );
    }
    // Packing copies the values anyway.
    if (needsNoCleaning(list)) return { times, values: list };
    return { times, values: toValues(list, () => (lists.length > 1 ? `${path}[${names?.[c] ?? c}]` : path)) };
  });
  return { names, channels, clock };
}

function needsNoCleaning(list: ArrayLike<unknown>): list is ArrayLike<number> {
  for (let k = 0; k < list.length; k++) {
    const value = list[k];
    if (typeof value !== "number" || Math.abs(value) === Infinity) return false;
  }
  return true;
}

function toTimes(t: unknown, path: string): { times?: Float64Array; clock?: boolean } {
  if (!isList(t)) throw new InputError(`${path} must be an array of times, not ${show(t)}.`);
  const clock = t[0] instanceof Date;
  const times = new Float64Array(t.length);
  for (let k = 0; k < times.length; k++) {
    const time = clock && t[k] instanceof Date ? Number(t[k]) / 1000 : t[k];
    if (!Number.isFinite(time))
      throw new InputError(`${path}[${k}] must be a number or a Date, not ${show(t[k])}.`);
    times[k] = time as number;
  }
  return { times: clock ? sinceStart(times) : times, clock };
}
