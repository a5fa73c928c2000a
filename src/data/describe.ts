import { option } from "../common/errors.js";
import { brief, capitalised, counted, listOf } from "../common/text.js";
import { range } from "../math/matrix.js";
import type { Calendar } from "./calendar/calendar.js";
import { calendarInWords } from "./calendar/words.js";
import { timeRange } from "./channels.js";
import type { Recording } from "./dataset.js";
import { type Channel, type Dataset, subset, type Target } from "./dataset.js";
import { countValues } from "./names.js";
import type { ReadPlan, Role } from "./source.js";
import { hasTarget, targetNames } from "./targets.js";
import type { Panel } from "./windows/panel.js";
import { referenceOf } from "./windows/plan.js";
import { calendarFitOf } from "./windows/regular.js";
import { lastWindows, thinned } from "./windows/select.js";
import { extentInWords, type Windowing } from "./windows/windowing.js";

export interface ChannelSummary {
  name: string;
  /** The fewest and the most readings in a case. */
  length: { min: number; max: number };
  time: { start: number; end: number; unit?: "position" | "second" };
  gaps: number;
}

export interface ColumnSummary extends Role {
  /** For plain inputs: the cases without a value. */
  missing?: number;
}

/** What was read, and how it was understood. */
export interface Summary {
  file?: string;
  format?: string;
  layout?: ReadPlan["layout"];
  /** For a recording, its units. */
  cases: number;
  channels: ChannelSummary[];
  columns: ColumnSummary[];
  task?: "classify" | "regress";
  target?: { names: string[]; curve?: ChannelSummary; range?: { min: number; max: number }; missing: number };
  classes?: { label: string; cases: number }[];
  /** The number of different ids or groups, where some repeat. */
  groups?: number;
  /** Where the cases are windows: how they were cut, and from how many units. Gaps are then those of a sample. */
  windows?: { window: string; step: string; horizon?: string; units: number };
  /** For a forecast: its series' lengths and seasons in rows, and the inputs that are known in advance. */
  forecast?: {
    length: { min: number; max: number };
    seasons: number[];
    known: string[];
    windowGiven: boolean;
  };
  /** For a recording with times: when its rows are due, such as "working days", and how many periods have none. */
  calendar?: { periods: string; absent?: number };
  notes: string[];
}

export function describeDataset(dataset: Dataset): Summary {
  const { size, columns, target, ids, groups, source, windows } = dataset;
  const all = range(0, size);
  const sample = windows ? subset(dataset, thinned(dataset, all)) : dataset;
  const missing = new Map(
    columns.map(({ name, values }) => [
      name,
      all.filter((i) => values[i] === null || Number.isNaN(values[i])).length,
    ]),
  );
  const roles = source?.roles ?? columns.map(({ name, kind }): Role => ({ name, role: kind }));
  const distinct = new Set(groups ?? ids?.values).size;
  return {
    file: source?.name,
    format: source?.format,
    layout: source?.reading.layout,
    cases: size,
    channels: sample.channels.map(describeChannel),
    columns: roles.map((role) => ({ ...role, missing: missing.get(role.name) })),
    ...(target && describeTarget(target, all, windows?.panel?.targets)),
    groups: distinct > 0 && distinct < size ? distinct : undefined,
    windows: windows && {
      window: extentInWords(windows.windowing.window),
      step: extentInWords(windows.windowing.step),
      horizon: windows.windowing.horizon && extentInWords(windows.windowing.horizon),
      units: lastWindows(windows).length,
    },
    ...(windows?.panel && { forecast: describeForecast(windows.panel, windows.windowing) }),
    calendar:
      windows?.windowing.calendar && windows.windowing.axis !== "rows"
        ? {
            periods: periodsInWords(windows.windowing.calendar, windows.windowing.axis === "clock", dataset),
            absent: windows.grid?.units.reduce(
              (sum, { times }) => sum + times.filter(Number.isNaN).length,
              0,
            ),
          }
        : undefined,
    notes: source?.notes ?? [],
  };
}

function describeForecast(
  { series }: Panel,
  { seasons = [], known = [], defaultWindow }: Windowing,
): Summary["forecast"] {
  const length = extremes(series.map(({ targets }) => targets[0].length).filter(Boolean));
  return { length, seasons, known, windowGiven: !defaultWindow };
}

/** Seasons in words, such as "24 and 168 rows". */
export function seasonsInWords(seasons: number[]): string {
  return seasons.length > 0 ? `${seasons.map((rows) => brief(rows)).join(" and ")} rows` : "none";
}

/** Years stay plain numbers, and are known by the name of their column. */
function periodsInWords(calendar: Calendar, clock: boolean, { source }: Dataset): string {
  const yearly = !clock && calendar.kind === "steps" && calendar.size === 1;
  return yearly && /^(years?|yr|jahr)$/i.test(source?.reading.time ?? "")
    ? "years"
    : calendarInWords(calendar, clock);
}

function describeCalendar(recording: Recording): Summary["calendar"] {
  const { units, targets } = recording;
  if (units.channels.length + targets.length === 0) return undefined;
  const reference = referenceOf(recording, targets.length > 0);
  if (reference.positional) return undefined;
  const found = calendarFitOf(recording, reference);
  const fit = found?.sparse ? undefined : found;
  const periods = periodsInWords(fit?.calendar ?? { kind: "irregular" }, reference.clock === true, units);
  return { periods, absent: fit?.absent };
}

export function describeRecording(recording: Recording): Summary {
  const { units, targets, classes } = recording;
  const summary = { ...describeDataset(units), calendar: describeCalendar(recording) };
  summary.notes = [
    ...summary.notes,
    `This is a long recording: ${option("window")} says how many rows make one case, and ${option("horizon")} how far to forecast.`,
  ];
  if (targets.length === 0) return summary;
  const curve = describeChannel(targets[0]);
  const counts = classes?.map((label) => ({ label: `${label}`, cases: 0 }));
  if (counts) forEachReading(targets[0], (code) => counts[code] && counts[code].cases++);
  const target = { names: targets.map(({ name }) => name), curve, missing: 0 };
  return { ...summary, task: classes ? "classify" : "regress", target, classes: counts };
}

function forEachReading({ values, valueStart, length }: Channel, visit: (value: number) => void): void {
  for (let i = 0; i < length.length; i++)
    for (let k = 0; k < length[i]; k++) visit(values[valueStart[i] + k]);
}

function extremes(values: Iterable<number>): { min: number; max: number } {
  let [min, max] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const value of values) {
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return min <= max ? { min, max } : { min: 0, max: 0 };
}

function describeChannel(channel: Channel): ChannelSummary {
  const { start, end } = timeRange(channel);
  let gaps = 0;
  forEachReading(channel, (value) => {
    if (Number.isNaN(value)) gaps++;
  });
  const unit = channel.positional ? "position" : channel.clock ? "second" : undefined;
  return { name: channel.name, length: extremes(channel.length), time: { start, end, unit }, gaps };
}

function describeTarget(
  target: Target,
  all: Int32Array,
  names = targetNames(target),
): Pick<Summary, "task" | "target" | "classes"> {
  const lacksAll = (i: number): boolean =>
    target.kind === "numbers"
      ? target.values.subarray(i * names.length, (i + 1) * names.length).every(Number.isNaN)
      : !hasTarget(target, i);
  const common = { names, missing: all.filter(lacksAll).length };
  if (target.kind === "curve")
    return { task: "regress", target: { ...common, curve: describeChannel(target.channel) } };
  if (target.kind === "numbers")
    return { task: "regress", target: { ...common, range: extremes(target.values) } };
  const counts = countValues(target.values.map((label) => (label === null ? null : `${label}`)));
  const classes = Array.from(counts, ([label, cases]) => ({ label, cases }));
  return {
    task: "classify",
    target: common,
    classes: classes.sort((a, b) => a.label.localeCompare(b.label, "en", { numeric: true })),
  };
}

/** A range in words, such as "7 to 29", or one number if that is all there is. */
export function spanInWords(from: number, to: number): string {
  return from === to ? brief(from) : `${brief(from)} to ${brief(to)}`;
}

/** The target in a few words, such as "fat (a number, 0.9 to 49.1)". */
export function targetInWords({ target, classes, windows }: Summary): string | undefined {
  if (!target) return undefined;
  if (windows?.horizon) return `${listOf(target.names)} (the next ${windows.horizon})`;
  const { names, range, missing } = target;
  let kind = "a curve";
  if (classes) kind = counted(classes.length, "class", "classes");
  else if (range) kind = names.length > 1 ? "numbers" : `a number, ${spanInWords(range.min, range.max)}`;
  return `${listOf(names)} (${kind}${missing > 0 ? `; ${counted(missing, "case")} without one` : ""})`;
}

/** What was read in a line or two, followed by any notes. */
export function summaryInWords(summary: Summary): string[] {
  const { file, cases, channels, columns, groups, windows, forecast, notes } = summary;
  const named = (...roles: Role["role"][]): string[] =>
    columns.filter(({ role }) => roles.includes(role)).map(({ name }) => name);
  const plain = named("number", "category");
  const first = [counted(cases, "case") + (groups ? ` in ${counted(groups, "group")}` : "")];
  if (windows) {
    const units = windows.units > 1 ? ` from ${counted(windows.units, "unit")}` : "";
    first[0] = `${counted(cases, "window")} of ${windows.window}${units}, one every ${windows.step.replace(/^1 row$/, "row")}`;
    if (forecast && !forecast.windowGiven)
      first[0] = `${counted(windows.units, "series", "series")} of ${spanInWords(forecast.length.min, forecast.length.max)} rows`;
    if (forecast?.seasons.length)
      first.push(
        `${forecast.seasons.length > 1 ? "seasons" : "a season"} of ${seasonsInWords(forecast.seasons)}`,
      );
    const names = channels.map(({ name }) => name);
    first.push(`${names.length > 1 ? "channels" : "channel"} ${listOf(names, 8)}`);
  } else if (channels.length > 0) {
    const lengths = extremes(channels.flatMap(({ length }) => [length.min, length.max]));
    const times = extremes(channels.flatMap(({ time }) => [time.start, time.end]));
    const gaps = channels.reduce((sum, channel) => sum + channel.gaps, 0);
    const { unit } = channels[0].time;
    const axis = unit === "position" ? "" : ` from ${spanInWords(times.min, times.max)}${unit ? " s" : ""}`;
    first.push(
      `${counted(channels.length, "channel")} of ${spanInWords(lengths.min, lengths.max)} readings${axis}` +
        (gaps > 0 ? ` with ${counted(gaps, "gap")}` : ""),
    );
  }
  if (plain.length > 0) first.push(counted(plain.length, "plain column"));
  const target = targetInWords(summary);
  const roles: [string, string[]][] = [
    [channels.length > 0 ? "inputs besides the curves" : "inputs", plain],
    ["known in advance", forecast?.known ?? []],
    ["id", named("id")],
    ["groups", named("group")],
    ["not used", named("unused")],
  ];
  const second = roles
    .filter(([, names]) => names.length > 0)
    .map(
      ([role, names]) =>
        `${role}: ${listOf(names, 8)}${role.startsWith("inputs") ? ` (${option("ignore")} leaves one out)` : ""}`,
    )
    .join("; ");
  return [
    `Read ${file ?? "the data"}: ${first.join(", ")}${target ? `; target ${target}` : ""}.`,
    ...(second ? [`${capitalised(second)}.`] : []),
    ...notes,
  ];
}
