import * as v from "valibot";
import { OptionError } from "../../common/errors.js";
import { finite, parseOptions } from "../../common/options.js";
import { packChannel } from "../../data/channels.js";
import type { Label } from "../../data/dataset.js";
import { evenTimes } from "../../data/readings.js";
import type { ChannelSchema, Schema } from "../../data/schema.js";
import { rowsIn } from "../../data/windows/windowing.js";
import { onTrainedAxis } from "../../io/axis.js";

/** For curves that each had their own times in training: the size of a network's grid, and the most of another model's. */
const EVEN_POINTS = 101;
const MOST_POINTS = 10_000;

export interface OnnxOptions {
  /** The times at which every channel will be given. By default, those of the training curves. */
  grid?: readonly number[];
}

/** What the columns of an ONNX file's inputs and outputs hold. */
export interface OnnxLayout {
  /** A row of `input` has each channel's readings at its times, then the `numbers`. */
  channels: { name: string; times: number[] }[];
  numbers: string[];
  /** The columns of the input `categories`. */
  categories: string[];
  /** Whether there is an input `age`: each window's last time, on the unit's own count such as of cycles. */
  age?: true;
  /** The columns of `probabilities`, of a detector's `contributions`, or of `prediction`. */
  output:
    | { labels: Label[] }
    | { inputs: string[] }
    | { targets: string[] }
    | { target: string; times: number[] };
}

const optionsSchema = v.strictObject({
  grid: v.optional(
    v.pipe(
      v.array(finite, "a list of times"),
      v.check(
        (times) => times.length > 0 && times.every((time, k) => k === 0 || time > times[k - 1]),
        "a list of ascending times",
      ),
    ),
  ),
});

/** `isNetwork` says that the curves feed a process or feed-forward network. */
export function inputLayout(
  schema: Schema,
  isNetwork: boolean,
  options: OnnxOptions,
): Omit<OnnxLayout, "output"> {
  const { grid } = parseOptions(optionsSchema, options);
  if (grid && schema.channels.length === 0)
    throw new OptionError("grid", "applies only to a model of curves.");
  return {
    channels: schema.channels.map((channel) => ({
      name: channel.name,
      times: grid ? checkedGrid(grid, channel) : usualGrid(channel, schema, isNetwork),
    })),
    numbers: namesOf(schema, "number"),
    categories: namesOf(schema, "category"),
  };
}

/** A network sees only a curve's outline. Other models also see its noise, so they are given the spacing of training. */
function usualGrid(channel: ChannelSchema, { windowing }: Schema, isNetwork: boolean): number[] {
  const { grid, positional, start, end, spacing } = channel;
  if (grid) return grid;
  if (positional || start === end) return Array.from(evenTimes(channel, end - start + 1));
  if (windowing && !isNetwork) {
    const { window, spacing: step } = windowing;
    const rows = Math.max(1, rowsIn(window, step));
    return Array.from({ length: rows }, (_, k) => (k + 1 - rows) * step);
  }
  const points =
    spacing && !isNetwork ? Math.min(1 + Math.round((end - start) / spacing), MOST_POINTS) : EVEN_POINTS;
  return Array.from(evenTimes(channel, points));
}

/** Reads the times as `predict` would, which refuses those that are not on the model's axis. */
function checkedGrid(grid: number[], trained: ChannelSchema): number[] {
  const curve = { times: Float64Array.from(grid), values: new Float64Array(grid.length) };
  const channel = packChannel(trained.name, [curve], String);
  return Array.from(onTrainedAxis(channel, trained, { size: 1, channels: [channel], columns: [] }).times);
}

function namesOf({ columns }: Schema, wanted: Schema["columns"][number]["kind"]): string[] {
  return columns.filter(({ kind }) => kind === wanted).map(({ name }) => name);
}
