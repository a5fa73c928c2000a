import type { RegularCalendar } from "../../data/calendar/calendar.js";
import type { ChannelSchema, Schema } from "../../data/schema.js";
import { targetNames } from "../../data/targets.js";
import { rowsIn, type Windowing } from "../../data/windows/windowing.js";

/** What a stream has to know of how a model's recordings were cut. Channels go by their place in the schema. */
export interface Rules {
  schema: Schema;
  windowing: Windowing;
  /** Present where rows are its periods. */
  calendar?: RegularCalendar;
  /** The channel whose readings count as rows. */
  reference: number;
  /** The channels to forecast, and those that are known in advance. */
  targets: number[];
  known: number[];
  /** Those that hold text, of whose levels the rarest stands for a period. */
  texts: number[];
  /** In rows, and 0 where nothing is forecast. */
  horizon: number;
  /** An answer depends on no more than these last rows, and the rows of these last seconds. */
  keep: { rows: number; seconds: number };
}

/** `history` is the number of rows on which an answer depends, if that is more than the window. */
export function rulesOf(schema: Schema, windowing: Windowing, history = 0): Rules {
  const { window, horizon, spacing, calendar, absent } = windowing;
  const placesOf = (names: string[] = []): number[] =>
    names.map((name) => schema.channels.findIndex((channel) => channel.name === name));
  const targets = horizon ? placesOf(windowing.targets ?? (schema.target && targetNames(schema.target))) : [];
  const resampled = horizon && "seconds" in horizon;
  return {
    schema,
    windowing,
    calendar: absent && calendar?.kind !== "irregular" ? calendar : undefined,
    reference: targets[0] ?? mostOftenRead(schema.channels),
    targets,
    known: placesOf(windowing.known),
    texts: placesOf(windowing.levels?.map(({ name }) => name)),
    horizon: horizon ? rowsIn(horizon, spacing) : 0,
    keep: {
      rows: Math.max(history, "rows" in window ? window.rows : 1),
      seconds: Math.max(resampled ? history * spacing : 0, "seconds" in window ? window.seconds : 0),
    },
  };
}

function mostOftenRead(channels: ChannelSchema[]): number {
  const intervals = channels.map(
    ({ grid, spacing, start, end }) => (grid ? (end - start) / (grid.length - 1) : spacing) || Infinity,
  );
  return intervals.indexOf(Math.min(...intervals));
}
