// Decides what the options leave open in a forecast: its known inputs, its seasons and its window.
import { option } from "../../common/errors.js";
import { seasonsOf } from "../calendar/seasons.js";
import type { Dataset } from "../dataset.js";
import { findSeasons, usualWindow } from "../seasons.js";
import type { Role } from "../source.js";
import { withRecording } from "./continuation.js";
import { cutWindows } from "./cut.js";
import type { TimedRecording } from "./grid.js";
import { chooseKnown } from "./known.js";
import { levelsOf, withTrainedLevels } from "./levels.js";
import { givenSeasons, planWindows } from "./plan.js";
import { onOwnCalendar } from "./regular.js";
import { layOut } from "./series.js";
import type { Windowing, WindowOptions } from "./windowing.js";

/** Makes the function that cuts it. `order` has the names of the targets and inputs, in the order that the dataset's channels are to have. */
export function planForecast(whole: TimedRecording, options: WindowOptions, order: string[]): () => Dataset {
  const texts = whole.units.channels
    .filter(({ levels }) => levels)
    .map((one) => levelsOf(one, whole.targets[0]));
  const coded = withTrainedLevels(whole, texts);
  const [regular, rules] = onOwnCalendar(coded, options);
  const planned = planWindows(regular.targets[0], options, rules);
  const { known, notes } = chooseKnown(regular, planned, options.known);
  const recording = withKnown(regular, known, notes);
  const levels = texts.filter(({ name }) => known.includes(name));
  const targets = whole.targets.map(({ name }) => name);
  const inputs: Windowing = { ...planned, targets, known, ...(levels.length > 0 && { levels }) };
  const laid = layOut(recording, inputs);
  const seasons =
    options.season === undefined
      ? findSeasons(laid.panel, calendarSeasons(recording, planned))
      : givenSeasons(options.season);
  const windowing: Windowing = {
    ...inputs,
    seasons,
    ...(options.window === undefined && {
      window: { rows: usualWindow(laid.panel, seasons) },
      defaultWindow: true,
    }),
  };
  return () => withRecording(cutWindows(recording, windowing, order, laid), coded);
}

/** Irregular rows have a calendar only once they are resampled. */
function calendarSeasons({ grid, starts }: TimedRecording, { horizon, spacing }: Windowing): number[] {
  if (grid) return seasonsOf(grid.calendar, starts !== undefined);
  return horizon && "seconds" in horizon
    ? seasonsOf({ kind: "steps", size: spacing }, starts !== undefined)
    : [];
}

/** Text is an input only if it is known in advance. The source says what became of each column. */
function withKnown(recording: TimedRecording, known: string[], notes: string[]): TimedRecording {
  const { channels, source } = recording.units;
  const unused = channels.filter(({ name, levels }) => levels && !known.includes(name));
  const roleOf = (role: Role): Role => {
    if (known.includes(role.name)) return { ...role, detail: "known in advance" };
    if (recording.targets.some(({ name }) => name === role.name)) return { ...role, role: "target" };
    if (!unused.some(({ name }) => name === role.name)) return role;
    return { ...role, role: "unused", detail: `text; ${option("known")} makes it an input` };
  };
  const units = {
    ...recording.units,
    channels: channels.filter((channel) => !unused.includes(channel)),
    source: source && { ...source, roles: source.roles.map(roleOf), notes: [...source.notes, ...notes] },
  };
  return { ...recording, units };
}
