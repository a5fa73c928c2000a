import * as v from "valibot";
import { OptionError } from "../../common/errors.js";
import { finite, parseOptions } from "../../common/options.js";
import { packChannel } from "../../data/channels.js";
import type { Label } from "../../data/dataset.js";
import { evenTimes } from "../../data/readings.js";
import type { ChannelSchema, Schema } from "../../data/schema.js";
import type { Decoder } from "../../features/targets/decoder.js";
import { onTrainedAxis } from "../../io/axis.js";

/** The size of the grid for curves that each had their own times in training. */
const EVEN_POINTS = 101;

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
  /** The columns of `probabilities`, or those of `prediction`. */
  output: { labels: Label[] } | { targets: string[] } | { target: string; times: number[] };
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

export function layoutOf(schema: Schema, decoder: Decoder, options: OnnxOptions): OnnxLayout {
  const { grid } = parseOptions(optionsSchema, options);
  if (grid && schema.channels.length === 0)
    throw new OptionError("grid", "applies only to a model of curves.");
  return {
    channels: schema.channels.map((channel) => ({
      name: channel.name,
      times: grid ? checkedGrid(grid, channel) : usualGrid(channel),
    })),
    numbers: namesOf(schema, "number"),
    categories: namesOf(schema, "category"),
    output: outputOf(decoder),
  };
}

function usualGrid(channel: ChannelSchema): number[] {
  const { grid, positional, start, end } = channel;
  return grid ?? Array.from(evenTimes(channel, positional || start === end ? end - start + 1 : EVEN_POINTS));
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

function outputOf(decoder: Decoder): OnnxLayout["output"] {
  if (decoder.kind === "classes") return { labels: decoder.labels };
  if (decoder.kind === "numbers") return { targets: decoder.names };
  return { target: decoder.name, times: Array.from(decoder.times) };
}
