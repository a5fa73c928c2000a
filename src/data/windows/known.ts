// Inputs that are known in advance: which they are, and whether a forecast has them.
import { InputError, OptionError, option } from "../../common/errors.js";
import { counted, listNames, listOf, quote } from "../../common/text.js";
import type { Dataset } from "../dataset.js";
import { findAllNamed } from "../names.js";
import type { TimedRecording } from "./grid.js";
import { indicatorNames } from "./levels.js";
import type { Series } from "./panel.js";
import { layOut } from "./series.js";
import { timeInWords, timeOf } from "./times.js";
import type { Windowing, WindowOptions } from "./windowing.js";

/** A target that stops this many rows before another column may only be late. */
const USUAL_LAG = 2;
const MOST_TIMES = 4;

/** The channels that the option names, or else those that are filled in past the last target value. */
export function chooseKnown(
  recording: TimedRecording,
  windowing: Windowing,
  given: WindowOptions["known"],
): { known: string[]; notes: string[] } {
  const { channels } = recording.units;
  if (given === false || (given === undefined && channels.length === 0)) return { known: [], notes: [] };
  if (given === undefined) return findKnown(recording, windowing);
  const { found, unknown } = findAllNamed(channels, given);
  if (unknown.length === 0)
    return { known: channels.filter((one) => found.includes(one)).map(({ name }) => name), notes: [] };
  const inputs = channels.length > 0 ? `the inputs are ${listNames(channels)}` : "there is no other input";
  const isTarget = findAllNamed(recording.targets, unknown[0]).found.length > 0;
  throw new OptionError(
    "known",
    `names ${quote(unknown[0])}, ${isTarget ? "which is to be forecast" : `but ${inputs}`}.`,
  );
}

/**
 * An input is known if it runs on for the horizon, or for longer than the target is ever late. It must do so in
 * most units, or past the last target value of all: one unit's target may have failed while the others go on.
 */
function findKnown(recording: TimedRecording, windowing: Windowing): { known: string[]; notes: string[] } {
  const { channels } = recording.units;
  const { panel, ends } = layOut(recording, {
    ...windowing,
    known: channels.map(({ name }) => name),
    levels: [],
  });
  const latest = ends.reduce((most, end) => (Number.isNaN(end) ? most : Math.max(most, end)), -Infinity);
  const live = panel.series.filter(({ targets }) => targets[0].length > 0).length;
  const [known, late]: string[][] = [[], []];
  channels.forEach(({ name, levels }, c) => {
    const empty = levels?.indexOf("");
    let [ahead, beyond, any] = [0, false, false];
    panel.series.forEach((series, unit) => {
      const { length } = series.targets[0];
      const future = series.known[c].subarray(length);
      if (length === 0 || future.every((value) => Number.isNaN(value) || value === empty)) return;
      const rows = future.findLastIndex((value) => !Number.isNaN(value)) + 1;
      any = true;
      if (rows < panel.horizon && rows <= Math.max(USUAL_LAG, longestLag(series, c))) return;
      ahead++;
      beyond ||= ends[unit] + (rows - 0.5) * windowing.spacing > latest;
    });
    if (beyond || 2 * ahead > live) known.push(name);
    else if (any) late.push(name);
  });
  const past = `past the last value of ${listOf(panel.targets.map(quote))}`;
  const notes = [
    known.length > 0 &&
      `Took ${listOf(known.map(quote), 8)} as known in advance, being filled in ${past}; ${option("known", false)} says that none is.`,
    late.length > 0 &&
      `Did not take ${listOf(late.map(quote), 8)} as known in advance, since too few rows are filled in ${past}; ${option("known")} names what is.`,
  ];
  return { known, notes: notes.filter((note) => note !== false) };
}

/** The most successive rows, after the target's first value, in which an input has a value and the target has none. */
function longestLag({ targets: [target], known }: Series, input: number): number {
  let [longest, run] = [0, 0];
  for (let row = target.findIndex((value) => !Number.isNaN(value)) + 1; row < target.length; row++) {
    run = Number.isNaN(target[row]) && !Number.isNaN(known[input][row]) ? run + 1 : 0;
    longest = Math.max(longest, run);
  }
  return longest;
}

/** For each of a series' known arrays, the column that it comes from. */
export function knownColumns({ known = [], levels = [] }: Windowing): string[] {
  return known.flatMap((name) => {
    const text = levels.find((one) => one.name === name);
    return text ? indicatorNames(text).map(() => name) : [name];
  });
}

/** Refuses to forecast from these cases if a known input is lacking in the horizon of any. */
export function checkKnown({ windows, ids, source }: Dataset, cases: Iterable<number>): void {
  const { panel, rows } = windows ?? {};
  if (!windows || !panel || !rows || panel.known.length === 0) return;
  const columns = knownColumns(windows.windowing);
  for (const i of cases) {
    const futures = panel.series[windows.units[i]].known.map((values) =>
      values.subarray(rows[i] + 1, rows[i] + 1 + panel.horizon),
    );
    const lacking = columns.filter((_, c) => futures[c].some(Number.isNaN));
    if (lacking.length === 0) continue;
    const leads = Array.from(futures[0].keys()).filter((k) => futures.some((one) => Number.isNaN(one[k])));
    const times = leads.map((k) => `${timeInWords(timeOf(windows, i, k + 1), windows, i)}`);
    const when =
      times.length > MOST_TIMES && leads[leads.length - 1] - leads[0] < leads.length
        ? `${times[0]} to ${times[times.length - 1]}`
        : listOf(times, MOST_TIMES);
    throw new InputError(
      `${source?.name ?? "The data"} lacks ${listOf([...new Set(lacking)].map(quote))}` +
        `${ids ? ` for ${ids.name} ${quote(ids.values[i])}` : ""} at ${when}, which the model takes as known in advance. ` +
        `Give ${counted(panel.horizon, "row")} after the last value of ${listOf(panel.targets.map(quote))}, with only that left empty. ` +
        `If it is not known in advance, train with ${option("known", false)}, or name what is with ${option("known")}.`,
    );
  }
}
