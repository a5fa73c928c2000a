// What the command and the report say of a detector's alarms.
import { option } from "../../common/errors.js";
import { percent } from "../../common/format.js";
import { counted, listOf, quote } from "../../common/text.js";
import { NO_BETTER } from "../scoring.js";
import type { SummaryTable } from "../task.js";
import type { WrittenEpisode } from "./episode-log.js";
import { type Episode, NORMAL, NOVEL } from "./episodes.js";
import { alarmsIn, type DetectionScores } from "./scores.js";

const MOST_PRINTED = 8;
const NAMED_PER_EPISODE = 3;
const TOO_MANY_ALARMS: Record<DetectionScores["truth"], string> = {
  none: "There were far more alarms than healthy cases should raise: either these hold faults, or healthy running has changed.",
  labels:
    "There were far more false alarms than stated: these cases differ from those that the detector learned from.",
  training:
    "There were far more false alarms than stated: the held-out units or stretches differ from the others, and new ones may too. " +
    "A detector for each unit sees smaller faults, and a longer recording shows more of what is healthy.",
};

/** At most `most` episodes, those with the most alarms, in their order. */
export function largestEpisodes<T extends Episode>(episodes: readonly T[], most: number): T[] {
  const largest = new Set(episodes.toSorted((a, b) => b.alarms - a.alarms).slice(0, most));
  return episodes.filter((episode) => largest.has(episode));
}

/** An episode's first few inputs, each with its fraction. */
export function leadingInWords(
  { contributors, contributions }: WrittenEpisode,
  nameOf: (name: string) => string = String,
): string {
  return contributors
    .slice(0, NAMED_PER_EPISODE)
    .map((name) => `${nameOf(name)} ${percent(contributions[name], 0)}`)
    .join(", ");
}

export function countInWords(episodes: readonly WrittenEpisode[]): string {
  const alarms = episodes.reduce((sum, episode) => sum + episode.alarms, 0);
  return alarms === 0 ? "No alarms" : `${counted(alarms, "alarm")} in ${counted(episodes.length, "episode")}`;
}

/** A count, and the `most` episodes with the most alarms. */
export function episodeTable(
  episodes: readonly WrittenEpisode[],
  most: number = MOST_PRINTED,
  nameOf: (name: string) => string = String,
): SummaryTable {
  const shown = largestEpisodes(episodes, most);
  const [header, ...rows] = [
    ["unit", "start", "end", "alarms", "leading inputs"],
    ...shown.map((each) => [
      ...[each.id ?? "", ...each.written].map((name) => nameOf(name)),
      each.alarms.toLocaleString("en"),
      leadingInWords(each, nameOf),
    ]),
  ].map((row) => row.slice(shown[0]?.id === undefined ? 1 : 0));
  const cut = shown.length < episodes.length ? `. The ${shown.length} with the most` : "";
  return { caption: `${countInWords(episodes)}${cut}${rows.length > 0 ? ":" : "."}`, header, rows };
}

export function episodeLines(episodes: readonly WrittenEpisode[]): string[] {
  const { caption, header, rows } = episodeTable(episodes);
  const all = rows.length > 0 ? [header, ...rows] : [];
  const widths = header.map((_, k) => Math.max(...all.map((row) => row[k].length)));
  return [
    caption,
    ...all.map((row) => `  ${row.map((cell, k) => cell.padEnd(widths[k])).join("   ")}`.trimEnd()),
  ];
}

/** What was taken as healthy, and how many of the faults were found. */
export function truthInWords({ labels, faults = [], predictions }: DetectionScores): string | undefined {
  if (!labels) return undefined;
  const { name, healthy } = labels;
  const names = listOf(healthy.map((label) => (label === null ? "blank" : quote(`${label}`))));
  const faulty = predictions.filter(({ actual }) => actual === NOVEL).length;
  const found = faults.filter(({ delay }) => delay !== undefined).length;
  return [
    healthy.length > 0
      ? `Healthy is where ${quote(name)} is ${names}: ${counted(predictions.length - faulty, "case")}, beside ${faulty.toLocaleString("en")} faulty.`
      : `Every label of ${quote(name)} is taken as a fault.`,
    ...(faults.length > 0 ? [`Fault periods with an alarm: ${found} of ${faults.length}.`] : []),
  ].join(" ");
}

export function findings(scores: DetectionScores): string[] {
  const { falseAlarmRate: stated = 0 } = scores.baseline;
  if (scores.truth === "training")
    return (scores.metrics.falseAlarmRate ?? stated) < stated / 2
      ? [
          `Later data strays further than held-out data, and the limit allows for that. Plan for the stated ${percent(stated)}.`,
        ]
      : [];
  return [
    truthInWords(scores) ??
      `Without labels, an alarm may be a real fault or a false one. To tell, evaluate with ${option("target")}, a column of labels.`,
    ...episodeLines(scores.episodes),
  ];
}

export function verdict({ predictions, baseline, labels }: DetectionScores): [string, string, string] {
  const stated = `It is set to raise one in ${percent(baseline.falseAlarmRate ?? 0)} of healthy cases.`;
  const [healthy, faulty] = [NORMAL, NOVEL].map((kind) =>
    predictions.filter(({ actual }) => actual === kind),
  );
  const among = (some: typeof predictions, what: string): string =>
    `${alarmsIn(some).toLocaleString("en")} of ${counted(some.length, what)}`;
  const before = "The detector raised an alarm in ";
  if (!labels || faulty.length === 0)
    return [before, among(predictions, labels ? "healthy case" : "case"), ` that it had not seen. ${stated}`];
  const others = healthy.length > 0 ? `, and in ${among(healthy, "healthy one")}` : "";
  return [before, among(faulty, "faulty case"), `${others}. ${stated}`];
}

export function doubts({ metrics, baseline, predictions, truth }: DetectionScores): (string | false)[] {
  const { falseAlarmRate = 0, auc = 1 } = metrics;
  const { falseAlarmRate: stated = 0 } = baseline;
  const healthy = predictions.filter(({ actual }) => actual === NORMAL).length;
  return [
    // More than twice the stated rate, and more than chance explains.
    falseAlarmRate > 2 * stated + 2 * Math.sqrt(stated / healthy) && TOO_MANY_ALARMS[truth],
    auc <= 0.5 && `${NO_BETTER} Check that the right labels are taken as healthy.`,
  ];
}
