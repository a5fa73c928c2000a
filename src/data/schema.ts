import { mapWithPauses } from "../common/pauses.js";
import { bareLengths, medianSpacing, sharedGrid, timeRange } from "./channels.js";
import { type Channel, type Column, type Dataset, isDated, type Target } from "./dataset.js";
import { type InputSummary, summariseChannel, summariseColumn } from "./input-summary.js";
import type { ReadPlan } from "./source.js";
import type { Windowing } from "./windows/windowing.js";

/** Up to this fraction of curves may stop early, for gaps at their end, and all still count as equally long. */
const CUT_SHORT = 0.05;

/** A curve of the training data. Models of release 0.1.0 lack `spacing`, `shortest` and `summary`. */
export interface ChannelSchema
  extends Pick<Channel, "name" | "positional" | "partlyPositional" | "unnamed" | "clock"> {
  /** The first and last time seen in training. */
  start: number;
  end: number;
  /** The training times, if all cases shared them. */
  grid?: number[];
  /** Without a grid: the usual time between readings. */
  spacing?: number;
  /** For readings without times: the fewest in a case. */
  shortest?: number;
  /** What its readings were like. A target has none. */
  summary?: InputSummary;
}

/** A plain input of the training data. */
export interface ColumnSchema extends Pick<Column, "name" | "kind"> {
  /** It held dates, which are taken as seconds since 1970. */
  dated?: boolean;
  /** What its values were like. */
  summary?: InputSummary;
}

/** A label, one or several numbers, or a curve. A forecast's target is a curve. */
export type TargetSchema =
  | { kind: "classes"; name: string }
  | { kind: "numbers"; names: string[] }
  | { kind: "curve"; channel: ChannelSchema };

/** What a model was trained on, as plain data. As the option `schema`, it is the plan for reading a later file. */
export interface Schema {
  /** The input curves, in the model's order. */
  channels: ChannelSchema[];
  /** The plain inputs, in the model's order. */
  columns: ColumnSchema[];
  /** What the training data held to predict, if anything. */
  target?: TargetSchema;
  /** How the training file was read, if there was one. */
  reading?: ReadPlan;
  /** How the cases were cut from a long recording, if they were. */
  windowing?: Windowing;
}

export function schemaOf({ channels, columns, target, source, windows }: Dataset): Schema {
  return {
    channels: channels.map(inputChannelSchema),
    columns: columns.map(columnSchema),
    target: target && targetSchema(target),
    reading: source?.reading,
    windowing: windows?.windowing,
  };
}

/** `schemaOf`, with the event loop let run between the inputs. */
export async function schemaWithPauses(dataset: Dataset): Promise<Schema> {
  return {
    ...schemaOf({ ...dataset, channels: [], columns: [] }),
    channels: await mapWithPauses(dataset.channels, inputChannelSchema),
    columns: await mapWithPauses(dataset.columns, columnSchema),
  };
}

function inputChannelSchema(channel: Channel): ChannelSchema {
  return { ...channelSchema(channel), summary: summariseChannel(channel) };
}

function columnSchema(column: Column): ColumnSchema {
  const { name, kind } = column;
  return { name, kind, ...(isDated(column) && { dated: true }), summary: summariseColumn(column) };
}

function channelSchema(channel: Channel): ChannelSchema {
  const { name, positional, partlyPositional, unnamed, clock } = channel;
  const { start, end } = timeRange(channel);
  const grid = sharedGrid(channel);
  const spacing = grid ? undefined : medianSpacing(channel);
  const shortest = positional || partlyPositional ? shortestOf(channel) : undefined;
  return { name, positional, partlyPositional, unnamed, clock, start, end, grid, spacing, shortest };
}

function shortestOf(channel: Channel): number | undefined {
  const lengths = channel.length.filter((count) => count > 0).sort();
  const longest = lengths[lengths.length - 1];
  if (lengths[Math.floor(CUT_SHORT * lengths.length)] < longest) return lengths[0];
  return bareLengths(channel).reduce((least, count) => Math.min(least, count || least), longest);
}

function targetSchema(target: Target): TargetSchema {
  if (target.kind === "classes") return { kind: "classes", name: target.name };
  if (target.kind === "numbers") return { kind: "numbers", names: target.names };
  return { kind: "curve", channel: channelSchema(target.channel) };
}
