// A fault detector has no members: it predicts from the model's novelty score alone.
import * as v from "valibot";
import { fraction } from "../../common/options.js";
import type { Dataset, Label } from "../../data/dataset.js";
import { range } from "../../math/matrix.js";
import type { Prediction, Predictor, TaskKind } from "../task.js";
import { CaseOrder } from "./case-order.js";
import { type Contributions, contributorsOf, joinedNames } from "./contributions.js";
import { EpisodeLog } from "./episode-log.js";
import { NORMAL, NOVEL } from "./episodes.js";
import { contributionsOf, type Novelty, noveltyOf } from "./novelty.js";
import { checkLabels, type DetectionScores, scoreDetector } from "./scores.js";
import { doubts, episodeLines, episodeTable, findings, verdict } from "./words.js";

export { type DetectionMetrics, detectionMetrics } from "./scores.js";

export interface NoveltyTask {
  kind: "novelty";
  /** The fraction of healthy cases that are to be called novel. */
  falseAlarmRate: number;
  /** The labels of the training cases, where they had any. Other labels count as faults when scoring. */
  healthy: Label[];
}

export interface Detection extends Prediction {
  prediction: typeof NORMAL | typeof NOVEL;
  /** The anomaly score. It orders cases as `novelty` does, and has no upper bound. */
  score: number;
  /** Each input's fraction of the score. They add up to 1. */
  contributions: Contributions;
}

function conditionOf({ falseAlarmRate }: NoveltyTask, novelty: number): Detection["prediction"] {
  return novelty > 1 - falseAlarmRate ? NOVEL : NORMAL;
}

/** `explains` tells which cases get contributions. */
function detect(
  { task, novelty: scorers }: Predictor<NoveltyTask>,
  dataset: Dataset,
  explains: (prediction: Detection["prediction"]) => boolean,
): Prediction[] {
  const names = [...dataset.channels, ...dataset.columns].map(({ name }) => name);
  const { scores, novelty, fractions } = contributionsOf(scorers as Novelty, dataset);
  return fractions.map((row, i) => {
    const prediction = conditionOf(task, novelty[i]);
    const detection = { prediction, novelty: novelty[i], score: scores[i] };
    if (!explains(prediction)) return detection;
    // Unlike an assignment, this makes an own property of any name, such as __proto__.
    return { ...detection, contributions: Object.fromEntries(names.map((name, k) => [name, row[k]])) };
  });
}

export const novelty: TaskKind<NoveltyTask, Detection, DetectionScores> = {
  schema: v.object({
    kind: v.literal("novelty"),
    falseAlarmRate: fraction,
    healthy: v.array(v.union([v.string(), v.number(), v.boolean()])),
  }),
  outputs: () => 0,
  labels: () => [NORMAL, NOVEL],
  describe: ({ task }) =>
    `fault detector for a false-alarm rate of ${Number((100 * task.falseAlarmRate).toPrecision(6))}%`,

  predict: ({ task, novelty: scorers }, dataset) =>
    Array.from(noveltyOf(scorers as Novelty, dataset), (value) => conditionOf(task, value)),
  predictInDetail: (predictor, dataset) => detect(predictor, dataset, () => true) as Detection[],
  predictForScoring: (predictor, dataset) => detect(predictor, dataset, (prediction) => prediction === NOVEL),
  table: () => ({
    header: ["prediction"],
    rowsOf: ({ prediction }) => [[prediction as Label]],
    trailing: {
      header: ["contributors"],
      cellsOf: (detail) => [joinedNames(contributorsOf((detail as Detection).contributions))],
    },
  }),
  summary(dataset) {
    const log = new EpisodeLog(new CaseOrder(dataset));
    return {
      add: (detail, index) => log.add(detail, index),
      table: () => episodeTable(log.episodes()),
      lines: () => episodeLines(log.episodes()),
    };
  },

  scorable(dataset, schema, options) {
    if (schema) checkLabels(dataset, { ...options, schema });
    return range(0, dataset.size);
  },
  skipped: () => 0,
  baseline: () => [],
  score: scoreDetector,

  metrics: {
    falseAlarmRate: { label: "false-alarm rate", format: "fraction" },
    detectionRate: { label: "faults detected", format: "fraction" },
    delay: { label: "delay in rows", format: "amount" },
    auc: { label: "AUC", format: "score" },
  },
  departure: "fault",
  words: {
    noun: "fault detector",
    baseline: "alarms at random, at the stated rate",
    title: () => "Detecting faults",
  },
  verdict,
  findings,
  doubts,
  sections: ["alarms", "episodes", "leadingInputs", "anatomy"],
};
