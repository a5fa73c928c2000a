import * as v from "valibot";
import { finite, fraction, nonNegative, positive, wholeNumber } from "../common/options.js";
import { calendarFormat } from "./calendar/calendar.js";
import type { Schema } from "./schema.js";
import { readPlanFormat } from "./source-format.js";
import { ABSENT, SUM_PERIODS } from "./windows/windowing.js";

const flag = v.optional(v.boolean());
const texts = v.array(v.string());
const range = v.optional(v.tuple([finite, finite]));

const extent = v.union([v.object({ rows: wholeNumber(1) }), v.object({ seconds: positive })]);

const summary = v.optional(
  v.object({
    range,
    amplitudes: range,
    lengths: range,
    otherLengths: v.optional(fraction),
    categories: v.optional(v.array(v.string())),
    empty: v.optional(fraction),
    outside: v.optional(fraction),
  }),
);

const channel = v.pipe(
  v.object({
    name: v.string(),
    positional: flag,
    partlyPositional: flag,
    unnamed: flag,
    clock: flag,
    start: finite,
    end: finite,
    grid: v.optional(v.array(finite)),
    spacing: v.optional(nonNegative),
    shortest: v.optional(wholeNumber(1)),
    summary,
  }),
  v.check(
    ({ start, end, grid = [] }) => start <= end && grid.every((time, k) => k === 0 || time > grid[k - 1]),
    "its times must ascend",
  ),
);

/** Checks a `Schema` that comes from a file. */
export const schemaFormat: v.GenericSchema<Schema> = v.pipe(
  v.object({
    channels: v.array(channel),
    columns: v.array(
      v.object({ name: v.string(), kind: v.picklist(["number", "category"]), dated: flag, summary }),
    ),
    target: v.optional(
      v.variant("kind", [
        v.object({ kind: v.literal("classes"), name: v.string() }),
        v.object({ kind: v.literal("numbers"), names: v.pipe(v.array(v.string()), v.nonEmpty()) }),
        v.object({ kind: v.literal("curve"), channel }),
      ]),
    ),
    windowing: v.optional(
      v.object({
        window: extent,
        step: extent,
        horizon: v.optional(extent),
        axis: v.picklist(["rows", "numbers", "clock"]),
        spacing: positive,
        calendar: v.optional(calendarFormat),
        absent: v.optional(v.picklist(ABSENT)),
        sum: v.optional(v.union([v.literal(true), v.picklist(SUM_PERIODS)])),
        remainingLife: v.optional(v.union([v.literal(true), positive])),
        defaultWindow: v.optional(v.literal(true)),
        seasons: v.optional(v.array(positive)),
        targets: v.optional(v.pipe(texts, v.nonEmpty())),
        known: v.optional(texts),
        levels: v.optional(v.array(v.object({ name: v.string(), levels: texts }))),
      }),
    ),
    reading: v.optional(readPlanFormat),
  }),
  v.check(namesItsChannels, "its forecast must name its own channels"),
);

function namesItsChannels({ channels, windowing }: Schema): boolean {
  const { targets = [], known = [] } = windowing ?? {};
  const named = new Set([...targets, ...known]);
  return channels.filter(({ name }) => named.has(name)).length === targets.length + known.length;
}
