import { medianSpacing, sharedGrid, timeRange } from "./channels.js";
import type { Channel, Column, Dataset, Target } from "./dataset.js";
import { type InputSummary, summariseChannel, summariseColumn } from "./misfit.js";
import type { Reading } from "./source.js";
import type { Windowing } from "./windows/windowing.js";

/** Up to this share of curves may stop early, for gaps at their end, and all still count as equally long. */
const CUT_SHORT = 0.05;

/** `spacing`, `shortest` and `summary` are absent from the files of release 0.1.0. */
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
  summary?: InputSummary;
}

export interface ColumnSchema extends Pick<Column, "name" | "kind"> {
  summary?: InputSummary;
}

export type TargetSchema =
  | { kind: "classes"; name: string }
  | { kind: "numbers"; names: string[] }
  | { kind: "curve"; channel: ChannelSchema };

/** What a model was trained on, as plain data. */
export interface Schema {
  channels: ChannelSchema[];
  columns: ColumnSchema[];
  target?: TargetSchema;
  /** How the training file was read, if there was one. */
  reading?: Reading;
  /** How the cases were cut from a long recording, if they were. */
  windowing?: Windowing;
}

export function schemaOf({ channels, columns, target, source, windows }: Dataset): Schema {
  return {
    channels: channels.map((channel) => ({ ...channelSchema(channel), summary: summariseChannel(channel) })),
    columns: columns.map((column) => ({
      name: column.name,
      kind: column.kind,
      summary: summariseColumn(column),
    })),
    target: target && targetSchema(target),
    reading: source?.reading,
    windowing: windows?.windowing,
  };
}

function channelSchema(channel: Channel): ChannelSchema {
  const { name, positional, partlyPositional, unnamed, clock } = channel;
  const { start, end } = timeRange(channel);
  const grid = sharedGrid(channel);
  const spacing = grid ? undefined : medianSpacing(channel);
  const shortest = positional || partlyPositional ? shortestOf(channel) : undefined;
  return { name, positional, partlyPositional, unnamed, clock, start, end, grid, spacing, shortest };
}

function shortestOf({ length }: Channel): number | undefined {
  const lengths = length.filter((count) => count > 0).sort();
  const longest = lengths.at(-1);
  return lengths[Math.floor(CUT_SHORT * lengths.length)] === longest ? longest : lengths[0];
}

function targetSchema(target: Target): TargetSchema {
  if (target.kind === "classes") return { kind: "classes", name: target.name };
  if (target.kind === "numbers") return { kind: "numbers", names: target.names };
  return { kind: "curve", channel: channelSchema(target.channel) };
}
