// A fault detector has no members: it predicts from the model's novelty score alone.
import * as v from "valibot";
import { InputError } from "../../common/errors.js";
import { percent } from "../../common/format.js";
import { fraction } from "../../common/options.js";
import { counted, quote } from "../../common/text.js";
import type { Dataset, Label } from "../../data/dataset.js";
import { respeller } from "../../data/names.js";
import { range } from "../../math/matrix.js";
import { areaUnderCurve } from "../../math/statistics.js";
import { NO_BETTER } from "../scoring.js";
import type { Prediction, ScoredCase, Scores, TaskKind } from "../task.js";
import { type Novelty, noveltyOf } from "./novelty.js";

const NORMAL = "normal";
const NOVEL = "novel";

export interface NoveltyTask {
  kind: "novelty";
  /** The fraction of healthy cases that are to be called novel. */
  falseAlarmRate: number;
  /** The labels of the training cases, where they had any. Other labels count as faults when scoring. */
  healthy: Label[];
}

export interface Detection extends Prediction {
  prediction: typeof NORMAL | typeof NOVEL;
}

export interface DetectionMetrics {
  /** The fraction of healthy cases called novel. Absent if there were none. */
  falseAlarmRate?: number;
  /** The fraction of faulty cases called novel. Absent if there were none. */
  detectionRate?: number;
  /** The chance that a faulty case scores above a healthy one. It needs both. */
  auc?: number;
}

export function detectionMetrics(cases: readonly ScoredCase[]): DetectionMetrics {
  const [healthy, faulty] = [NORMAL, NOVEL].map((kind) => cases.filter(({ actual }) => actual === kind));
  const scores = (some: ScoredCase[]): number[] => some.map(({ novelty = 0 }) => novelty);
  return {
    ...(healthy.length > 0 && { falseAlarmRate: alarmsIn(healthy) / healthy.length }),
    ...(faulty.length > 0 && { detectionRate: alarmsIn(faulty) / faulty.length }),
    ...(healthy.length > 0 && faulty.length > 0 && { auc: areaUnderCurve(scores(healthy), scores(faulty)) }),
  };
}

function alarmsIn(cases: readonly ScoredCase[]): number {
  return cases.filter(({ prediction }) => prediction === NOVEL).length;
}

/** Per case: normal if it has a label of training or there are no labels, else novel. Null if it lacks one. */
function conditionsOf({ healthy }: NoveltyTask, { target, size }: Dataset): (Label | null)[] {
  if (target?.kind !== "classes") return new Array(size).fill(NORMAL);
  if (healthy.length === 0) {
    throw new InputError(
      `The detector was trained without labels, so it cannot tell which of ${quote(target.name)} are healthy.`,
    );
  }
  const respell = respeller(healthy);
  return target.values.map((label) => {
    if (label === null) return null;
    return healthy.includes(respell(label)) ? NORMAL : NOVEL;
  });
}

export const novelty: TaskKind<NoveltyTask, Detection, Scores<"novelty", DetectionMetrics>> = {
  schema: v.object({
    kind: v.literal("novelty"),
    falseAlarmRate: fraction,
    healthy: v.array(v.union([v.string(), v.number(), v.boolean()])),
  }),
  outputs: () => 0,
  labels: () => [NORMAL, NOVEL],
  describe: ({ task }) =>
    `fault detector for a false-alarm rate of ${Number((100 * task.falseAlarmRate).toPrecision(6))}%`,

  predict: (predictor, dataset) =>
    novelty.predictInDetail(predictor, dataset, {}).map(({ prediction }) => prediction),
  predictInDetail: (predictor, dataset) =>
    Array.from(noveltyOf(predictor.novelty as Novelty, dataset), (score) => ({
      prediction: score > 1 - predictor.task.falseAlarmRate ? NOVEL : NORMAL,
      novelty: score,
    })),
  table: () => ({ header: ["prediction"], rowsOf: ({ prediction }) => [[prediction as Label]] }),

  scorable: ({ size }) => range(0, size),
  skipped: () => 0,
  baseline: () => [],
  score(task, dataset, guesses) {
    const conditions = conditionsOf(task, dataset);
    const predictions = guesses.flatMap(({ index, predicted }) => {
      const actual = conditions[index];
      return actual === null ? [] : [{ index, actual, ...predicted }];
    });
    const { falseAlarmRate } = task;
    return {
      task: "novelty",
      cases: predictions.length,
      skipped: guesses.length - predictions.length,
      metrics: detectionMetrics(predictions),
      baseline: { falseAlarmRate, detectionRate: falseAlarmRate, auc: 0.5 },
      predictions,
      warnings: [],
    };
  },

  metrics: {
    falseAlarmRate: { label: "false-alarm rate", format: "fraction" },
    detectionRate: { label: "faults detected", format: "fraction" },
    auc: { label: "AUC", format: "score" },
  },
  departure: "fault",
  words: {
    noun: "fault detector",
    baseline: "alarms at random, at the stated rate",
    title: () => "Detecting faults",
  },
  verdict: ({ predictions, cases, baseline }) => [
    "The detector raised an alarm in ",
    `${alarmsIn(predictions).toLocaleString("en")} of ${counted(cases, "case")}`,
    ` that it had not seen. It is set to do so in ${percent(baseline.falseAlarmRate ?? 0)} of healthy ones.`,
  ],
  doubts({
    metrics: { falseAlarmRate = 0, auc = 1 },
    baseline: { falseAlarmRate: stated = 0 },
    predictions,
  }) {
    const healthy = predictions.filter(({ actual }) => actual === NORMAL).length;
    return [
      // More than twice the stated rate, and more than chance explains.
      falseAlarmRate > 2 * stated + 2 * Math.sqrt(stated / healthy) &&
        "There were far more false alarms than stated: these cases differ from those that the detector learned from.",
      auc <= 0.5 && NO_BETTER,
    ];
  },
  sections: ["alarms", "inputs", "anatomy"],
};
