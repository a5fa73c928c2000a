// Scores a detector: against labels where there are any, and else by its alarms alone.
import { InputError, option } from "../../common/errors.js";
import { listOf, quote } from "../../common/text.js";
import type { Dataset, Label } from "../../data/dataset.js";
import { nameKey } from "../../data/names.js";
import type { Schema } from "../../data/schema.js";
import { targetNames } from "../../data/targets.js";
import type { Time } from "../../data/windows/times.js";
import { rowsIn } from "../../data/windows/windowing.js";
import { areaUnderCurve, mean } from "../../math/statistics.js";
import type { Guess, ScoredCase, Scores, Scoring } from "../task.js";
import { CaseOrder } from "./case-order.js";
import { EpisodeLog, type WrittenEpisode } from "./episode-log.js";
import { type Episode, NORMAL, NOVEL } from "./episodes.js";
import { healthyByConvention, type Labels, labelsAmong, labelsOf } from "./labels.js";

export interface DetectionMetrics {
  /** The fraction of healthy cases called novel. Absent if there were none. Without labels, all count as healthy. */
  falseAlarmRate?: number;
  /** The fraction of faulty cases called novel. Absent if there were none. */
  detectionRate?: number;
  /** The mean number of rows from a fault's start to its first alarm, among the faults that raised one. */
  delay?: number;
  /** The chance that a faulty case scores above a healthy one. It needs both. */
  auc?: number;
}

/** A run of one unit's cases that are labelled faulty. */
export interface Fault extends Pick<Episode, "id" | "first" | "last"> {
  start: Time;
  end: Time;
  /** The number of its cases. */
  cases: number;
  /** The rows from its start to its first alarm. Absent if it raised none. */
  delay?: number;
}

export interface DetectionScores extends Scores<"novelty", DetectionMetrics> {
  /** What told healthy cases from faulty ones. With "none", any alarm may be a real fault. */
  truth: "labels" | "training" | "none";
  /** The labels' column, and those of its labels that were taken as healthy. */
  labels?: { name: string; healthy: (Label | null)[] };
  episodes: WrittenEpisode[];
  /** For labelled windows or table rows. */
  faults?: Fault[];
}

type Case = ScoredCase & { score?: number };

export function detectionMetrics(cases: readonly Case[]): DetectionMetrics {
  const [healthy, faulty] = [NORMAL, NOVEL].map((kind) => cases.filter(({ actual }) => actual === kind));
  // Novelty rounds to 1 far beyond the limit, where the score still ranks the cases.
  const scores = (some: Case[]): number[] => some.map(({ novelty = 0, score = novelty }) => score);
  return {
    ...(healthy.length > 0 && { falseAlarmRate: alarmsIn(healthy) / healthy.length }),
    ...(faulty.length > 0 && { detectionRate: alarmsIn(faulty) / faulty.length }),
    ...(healthy.length > 0 && faulty.length > 0 && { auc: areaUnderCurve(scores(healthy), scores(faulty)) }),
  };
}

export function alarmsIn(cases: readonly ScoredCase[]): number {
  return cases.filter(({ prediction }) => prediction === NOVEL).length;
}

/** Refuses labels that cannot be scored against, before any work is done. */
export function checkLabels(dataset: Dataset, scoring: Scoring): void {
  const labels = labelsOf(dataset, scoring.schema);
  if (!labels && scoring.healthy)
    throw new InputError(`${option("healthy")} needs labels. Name their column with ${option("target")}.`);
  if (labels && !scoring.healthy && !isTrainedOn(labels, dataset, scoring.schema))
    healthyByConvention(labels);
}

/** Whether the labels are of the column that the training cases had. Labels in memory have no name of their own. */
function isTrainedOn({ name }: Labels, { source }: Dataset, { target, reading }: Schema): boolean {
  return (
    target?.kind === "classes" && (!source || !reading || nameKey(targetNames(target)[0]) === nameKey(name))
  );
}

/** `trained` are the labels of the training cases. Without `scoring`, the cases are those, held out in turn. */
export function scoreDetector(
  { falseAlarmRate: rate, healthy: trained }: { falseAlarmRate: number; healthy: Label[] },
  dataset: Dataset,
  guesses: readonly Guess[],
  scoring?: Scoring,
): DetectionScores {
  const labels = scoring && labelsOf(dataset, scoring.schema);
  const named =
    labels &&
    (scoring.healthy ??
      (trained.length > 0 && isTrainedOn(labels, dataset, scoring.schema) ? trained : undefined));
  const healthy = new Set(labels && (named ? labelsAmong(labels, named) : healthyByConvention(labels)));
  const predictions = guesses.flatMap(({ index, predicted }) => {
    const label = labels?.values[index];
    if (label === undefined || healthy.has(label)) return [{ index, actual: NORMAL, ...predicted }];
    return label === null ? [] : [{ index, actual: NOVEL, ...predicted }];
  });
  if (labels && predictions.length === 0)
    throw new InputError(`None of the ${dataset.size} cases has a label.`);

  const order = new CaseOrder(dataset);
  const log = new EpisodeLog(order);
  for (const { index, predicted } of guesses) log.add(predicted, index);
  const { windows, channels } = dataset;
  const step = windows ? Math.max(1, rowsIn(windows.windowing.step, windows.spacing)) : 1;
  const faults =
    labels && (windows || channels.length === 0) ? faultsOf(order, guesses, predictions, step) : undefined;
  const delays = faults?.flatMap(({ delay }) => delay ?? []) ?? [];
  return {
    task: "novelty",
    cases: predictions.length,
    skipped: guesses.length - predictions.length,
    metrics: { ...detectionMetrics(predictions), ...(delays.length > 0 && { delay: mean(delays) }) },
    baseline: {
      falseAlarmRate: rate,
      detectionRate: rate,
      auc: 0.5,
      ...(delays.length > 0 && { delay: step * delayAtRandom(faults ?? [], rate) }),
    },
    truth: labels ? "labels" : scoring ? "none" : "training",
    ...(labels && { labels: { name: labels.name, healthy: [...healthy] } }),
    ...(scoring && !labels && { metricLabels: { falseAlarmRate: "alarm rate" } }),
    episodes: log.episodes(),
    ...(faults && { faults }),
    predictions,
    warnings: labels && scoring.healthy && healthy.size === 0 ? [noneHealthy(labels, scoring.healthy)] : [],
  };
}

/** The mean delay, in cases, among the faults that random alarms would find. Short faults allow only short delays. */
function delayAtRandom(faults: readonly Fault[], rate: number): number {
  let [sum, found] = [0, 0];
  for (const { cases } of faults) {
    for (let k = 0, chance = rate; k < cases; k++, chance *= 1 - rate) {
      sum += k * chance;
      found += chance;
    }
  }
  return sum / found;
}

function noneHealthy({ name }: Labels, named: readonly (Label | null)[]): string {
  return `${quote(name)} never holds ${listOf(named.map((label) => quote(`${label ?? ""}`)))}, so every labelled case counts as a fault.`;
}

/** Cases lie `step` rows apart. One without a label neither starts nor ends a fault. */
function faultsOf(
  order: CaseOrder,
  all: readonly Guess[],
  labelled: readonly ScoredCase[],
  step: number,
): Fault[] {
  const { units } = order;
  const counts = new Map<string | undefined, number>();
  const places = new Int32Array(all.length);
  for (const { index } of order.sort(all)) {
    places[index] = counts.get(units?.[index]) ?? 0;
    counts.set(units?.[index], places[index] + 1);
  }
  const open = new Map<string | undefined, Fault | undefined>();
  const faults = new Set<Fault>();
  for (const { index, actual, prediction } of order.sort(labelled)) {
    const id = units?.[index];
    if (actual === NORMAL) {
      open.delete(id);
      continue;
    }
    const end = order.time(index);
    const fault = open.get(id) ?? {
      ...(id !== undefined && { id }),
      first: index,
      last: index,
      start: end,
      end,
      cases: 0,
    };
    Object.assign(fault, { last: index, end, cases: fault.cases + 1 });
    if (prediction === NOVEL) fault.delay ??= step * (places[index] - places[fault.first]);
    open.set(id, fault);
    faults.add(fault);
  }
  return [...faults];
}
