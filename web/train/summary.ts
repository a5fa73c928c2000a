import { counted, listOf } from "../../src/common/text.js";
import { type Summary, seasonsInWords, spanInWords, targetInWords } from "../../src/data/describe.js";
import type { TaskOption } from "../../src/data/targets.js";
import { byId, create } from "../dom.js";
import { failureOf, state, task, watch } from "../state.js";

type Fact = [heading: string, items: (string | false | undefined)[]];

const ROLES: [heading: string, roles: string[]][] = [
  ["Plain inputs", ["number", "category"]],
  ["Id", ["id"]],
  ["Time", ["time"]],
  ["Groups", ["group"]],
  ["Not used", ["unused"]],
];

/** How the file was understood. After a failure to read it, what was understood before would mislead. */
export function showSummary(): void {
  watch(
    () => [state.outdated && failureOf("read", "train") ? undefined : state.summary, task()],
    (summary, chosen) => {
      byId("summary").hidden = !summary;
      byId("facts").replaceChildren(...(summary ? factsOf(summary, chosen) : []).flatMap(entry));
      byId("notes").replaceChildren(...(summary?.notes ?? []).map((note) => create("p", note)));
    },
  );
}

function entry([heading, items]: Fact): HTMLElement[] {
  const texts = items.filter((item) => typeof item === "string");
  return texts.length > 0 ? [create("dt", heading), create("dd", listOf(texts))] : [];
}

function factsOf(summary: Summary, chosen?: TaskOption): Fact[] {
  const { layout, channels, columns, classes = [], calendar, forecast } = summary;
  const isRecording = layout === "recording";
  return [
    sizeOf(summary),
    [
      "Calendar",
      [calendar?.periods, !!calendar?.absent && `${counted(calendar.absent, "period")} without a row`],
    ],
    targetOf(summary, chosen),
    ["Classes", classes.map(({ label, cases }) => `${label} (${cases})`)],
    ["Seasons", [forecast && seasonsInWords(forecast.seasons)]],
    ["Known in advance", forecast?.known ?? []],
    isRecording
      ? ["Columns", channels.map(({ name }) => name)]
      : [
          "Curves",
          channels.map(({ name, length }) => `${name} (${spanInWords(length.min, length.max)} readings)`),
        ],
    ...ROLES.map(
      ([heading, roles]): Fact => [
        heading,
        columns.filter(({ role }) => roles.includes(role)).map(({ name }) => name),
      ],
    ),
  ];
}

function sizeOf({ layout, cases, windows, forecast, channels, target }: Summary): Fact {
  if (windows && !forecast) return ["Cases", [`${counted(cases, "window")} of ${windows.window}`]];
  const length = forecast?.length ?? (layout === "recording" && (target?.curve ?? channels[0])?.length);
  if (!length) return ["Cases", [cases.toLocaleString("en")]];
  const series = counted(windows?.units ?? cases, "series", "series");
  return ["Recording", [`${series} of ${spanInWords(length.min, length.max)} rows`]];
}

function targetOf(summary: Summary, chosen?: TaskOption): Fact {
  const { layout, windows, target, channels } = summary;
  // An uncut recording's target would be called a curve.
  const named = layout === "recording" && !windows ? target && listOf(target.names) : targetInWords(summary);
  if (chosen === "novelty") return ["Labels", [named]];
  const lone = chosen === "forecast" && channels.length === 1 ? channels[0].name : undefined;
  return ["Target", [named ?? lone ?? "not clear from the file, so name it"]];
}
