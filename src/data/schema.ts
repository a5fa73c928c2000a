import { sharedGrid, timeRange } from "./channels.js";
import type { Channel, Column, Dataset, Reading, Target } from "./dataset.js";
import type { Windowing } from "./windows/windowing.js";

export interface ChannelSchema
  extends Pick<Channel, "name" | "positional" | "partlyPositional" | "unnamed" | "clock"> {
  /** The first and last time seen in training. */
  start: number;
  end: number;
  /** The training times, if all cases shared them. */
  grid?: number[];
}

export type TargetSchema =
  | { kind: "classes"; name: string }
  | { kind: "numbers"; names: string[] }
  | { kind: "curve"; channel: ChannelSchema };

/** What a model was trained on, as plain data. */
export interface Schema {
  channels: ChannelSchema[];
  columns: Pick<Column, "name" | "kind">[];
  target?: TargetSchema;
  /** How the training file was read, if there was one. */
  reading?: Reading;
  /** How the cases were cut from a long recording, if they were. */
  windowing?: Windowing;
}

export function schemaOf({ channels, columns, target, source, windows }: Dataset): Schema {
  return {
    channels: channels.map(channelSchema),
    columns: columns.map(({ name, kind }) => ({ name, kind })),
    target: target && targetSchema(target),
    reading: source?.reading,
    windowing: windows?.windowing,
  };
}

function channelSchema(channel: Channel): ChannelSchema {
  const { name, positional, partlyPositional, unnamed, clock } = channel;
  const { start, end } = timeRange(channel);
  return { name, positional, partlyPositional, unnamed, clock, start, end, grid: sharedGrid(channel) };
}

function targetSchema(target: Target): TargetSchema {
  if (target.kind === "classes") return { kind: "classes", name: target.name };
  if (target.kind === "numbers") return { kind: "numbers", names: target.names };
  return { kind: "curve", channel: channelSchema(target.channel) };
}
