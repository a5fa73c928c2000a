import * as v from "valibot";
import { amount } from "../../common/format.js";
import { finite } from "../../common/options.js";
import { counted, listOf, quote } from "../../common/text.js";
import type { Dataset, Label, Target } from "../../data/dataset.js";
import { respeller } from "../../data/names.js";
import { probabilitiesOf, type Temperature, temperatureSchema } from "../../ensemble/calibration.js";
import { describeMembers, outputsOf } from "../../ensemble/member.js";
import { type ClassesDecoder, classesSchema } from "../../features/targets/decoder.js";
import { learnerKind } from "../../learners/learner.js";
import { type Matrix, mapRows } from "../../math/matrix.js";
import { argmax, mean } from "../../math/statistics.js";
import { casesWithTarget, countWithoutTarget, NO_BETTER, otherTargetError, scoresOf } from "../scoring.js";
import type { Prediction, Predictor, Scores, TaskKind } from "../task.js";
import { type ClassMetrics, classMetrics } from "./metrics.js";

export type { ClassMetrics };

export interface ClassifyTask {
  kind: "classify";
  decoder: ClassesDecoder;
  temperature: Temperature;
  /** As `costs[actual][predicted]`, in the order of the labels. The prediction is then the class of least expected cost. */
  costs?: number[][];
}

export interface ClassPrediction extends Prediction {
  prediction: Label;
  probabilities: number[];
}

export interface ClassEvaluation extends Scores<"classify", ClassMetrics> {
  /** The classes, in the order of each case's probabilities. */
  labels: Label[];
  /** True labels that training never saw. Their cases count as wrong. */
  unseenLabels: Label[];
}

export function labelsOf({ labels }: ClassesDecoder, outputs: Matrix): Label[] {
  return mapRows(outputs, (row) => labels[argmax(row)]);
}

function classScores({ task, members }: Predictor<ClassifyTask>, dataset: Dataset): Matrix {
  return outputsOf(members, dataset, task.decoder.labels.length);
}

/** The Bayes decision (Elkan, 2001, eq. 1). */
function cheapestClass(probabilities: number[], costs: number[][]): number {
  return argmax(
    costs.map((_, k) => -costs.reduce((sum, row, actual) => sum + probabilities[actual] * row[k], 0)),
  );
}

function decide(
  { decoder, costs }: ClassifyTask,
  scores: ArrayLike<number>,
  probabilities: number[],
): ClassPrediction {
  const chosen = costs ? cheapestClass(probabilities, costs) : argmax(scores);
  return { prediction: decoder.labels[chosen], probabilities };
}

function withProbabilities(predictor: Predictor<ClassifyTask>, dataset: Dataset): ClassPrediction[] {
  const { task } = predictor;
  return mapRows(classScores(predictor, dataset), (row) =>
    decide(task, row, probabilitiesOf(row, task.temperature)),
  );
}

export const classify: TaskKind<ClassifyTask, ClassPrediction, ClassEvaluation> = {
  schema: v.pipe(
    v.object({
      kind: v.literal("classify"),
      decoder: classesSchema,
      temperature: temperatureSchema,
      costs: v.optional(v.array(v.array(finite))),
    }),
    v.check(
      ({ decoder, costs }) =>
        !costs || [costs, ...costs].every(({ length }) => length === decoder.labels.length),
    ),
  ),
  outputs: ({ decoder }) => decoder.labels.length,
  labels: ({ decoder }) => decoder.labels,
  describe: ({ members }) => describeMembers(members),

  predict: (predictor, dataset) =>
    predictor.task.costs
      ? withProbabilities(predictor, dataset).map(({ prediction }) => prediction)
      : labelsOf(predictor.task.decoder, classScores(predictor, dataset)),
  predictInDetail: withProbabilities,
  table: ({ decoder }) => ({
    header: ["prediction", ...decoder.labels.map((label) => `probability_${label}`)],
    rowsOf: ({ prediction, probabilities = [] }) => [[prediction as Label, ...probabilities]],
  }),
  // Centred logits: probabilities near 0 or 1 hardly move, and raising every class alike changes nothing.
  responses({ task, members }) {
    const logits = members.map(({ learner, ...member }) => ({
      ...member,
      learner: learnerKind(learner).logits(learner) ?? learner,
    }));
    return (dataset) => {
      const scores = classScores({ task, members: logits }, dataset);
      const means = mapRows(scores, mean);
      return Float64Array.from(scores.values, (score, at) => score - means[Math.floor(at / scores.columns)]);
    };
  },

  scorable: casesWithTarget,
  skipped: countWithoutTarget,
  baseline(task, { size }) {
    const { counts } = task.decoder;
    const total = counts.reduce((sum, count) => sum + count);
    return new Array(size).fill(
      decide(
        task,
        counts,
        counts.map((count) => count / total),
      ),
    );
  },
  score({ decoder, costs }, dataset, guesses) {
    const target = dataset.target as Target;
    if (target.kind !== "classes") throw otherTargetError(decoder, target);
    const { labels } = decoder;
    const actual = guesses.map(({ index }) => target.values[index] as Label).map(respeller(labels));
    const scores = scoresOf(guesses, actual, countWithoutTarget(dataset), (some) =>
      classMetrics(actual, some, labels, costs),
    );
    // Constant probabilities rank no case. Pooled over folds, whose frequencies differ, they would seem to.
    if (scores.baseline.auc !== undefined) scores.baseline.auc = 0.5;
    const unseenLabels = [...new Set(actual)].filter((label) => !labels.includes(label));
    return {
      task: "classify",
      ...scores,
      ...(costs && { baselineName: "the cheapest class" }),
      labels,
      unseenLabels,
    };
  },

  metrics: {
    accuracy: { label: "accuracy", format: "fraction" },
    balancedAccuracy: { label: "balanced accuracy", format: "fraction" },
    logLoss: { label: "log loss", format: "amount" },
    auc: { label: "AUC", format: "score" },
    cost: { label: "mean cost", format: "amount" },
  },
  words: { noun: "classifier", baseline: "the commonest class", title: (targets) => `Predicting ${targets}` },
  verdict({ metrics, baseline, cases }) {
    if (metrics.cost !== undefined) {
      return [
        `In ${counted(cases, "case")} that it had not seen, the model's decisions cost `,
        `${amount(metrics.cost, 3)} on average`,
        `. The baseline, which always gives the cheapest class, cost ${amount(baseline.cost as number, 3)}.`,
      ];
    }
    const [ours, theirs] = [metrics, baseline].map(({ accuracy }) =>
      Math.round(accuracy * cases).toLocaleString("en"),
    );
    return [
      "The model was right in ",
      `${ours} of ${counted(cases, "case")}`,
      ` that it had not seen. The baseline, which always gives the commonest class, was right in ${theirs}.`,
    ];
  },
  doubts: ({ metrics, baseline, unseenLabels }) => [
    unseenLabels.length > 0 &&
      `Training saw no case of ${listOf(unseenLabels.map((label) => quote(`${label}`)))}, so those cases count as wrong.`,
    !(metrics.cost === undefined
      ? metrics.accuracy > baseline.accuracy || metrics.balancedAccuracy > baseline.balancedAccuracy
      : metrics.cost < (baseline.cost as number)) && NO_BETTER,
  ],
  sections: ["noveltyOverTime", "inputs", "confusion", "influence", "worstClasses", "anatomy"],
};
