import * as v from "valibot";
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

export interface ClassifyTask {
  kind: "classify";
  decoder: ClassesDecoder;
  temperature: Temperature;
}

export interface ClassPrediction extends Prediction {
  prediction: Label;
  probabilities: number[];
}

export interface ClassMetrics {
  accuracy: number;
  /** The mean recall of the classes present. */
  balancedAccuracy: number;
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

export function classMetrics(actual: readonly Label[], predicted: readonly Prediction[]): ClassMetrics {
  const isRight = actual.map((label, i) => Number(predicted[i].prediction === label));
  const byClass = new Map<Label, number[]>(actual.map((label) => [label, []]));
  for (const [i, label] of actual.entries()) byClass.get(label)?.push(isRight[i]);
  return { accuracy: mean(isRight), balancedAccuracy: mean([...byClass.values()].map(mean)) };
}

export const classify: TaskKind<ClassifyTask, ClassPrediction, ClassEvaluation> = {
  schema: v.object({ kind: v.literal("classify"), decoder: classesSchema, temperature: temperatureSchema }),
  outputs: ({ decoder }) => decoder.labels.length,
  labels: ({ decoder }) => decoder.labels,
  describe: ({ members }) => describeMembers(members),

  predict: (predictor, dataset) => labelsOf(predictor.task.decoder, classScores(predictor, dataset)),
  predictInDetail: (predictor, dataset) =>
    mapRows(classScores(predictor, dataset), (row) => ({
      prediction: predictor.task.decoder.labels[argmax(row)],
      probabilities: probabilitiesOf(row, predictor.task.temperature),
    })),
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
  baseline: ({ decoder }, { size }) =>
    new Array(size).fill({ prediction: decoder.labels[argmax(decoder.counts)] }),
  score({ decoder }, dataset, guesses) {
    const target = dataset.target as Target;
    if (target.kind !== "classes") throw otherTargetError(decoder, target);
    const { labels } = decoder;
    const actual = guesses.map(({ index }) => target.values[index] as Label).map(respeller(labels));
    const scores = scoresOf(guesses, actual, countWithoutTarget(dataset), (some) =>
      classMetrics(actual, some),
    );
    const unseenLabels = [...new Set(actual)].filter((label) => !labels.includes(label));
    return { task: "classify", ...scores, labels, unseenLabels };
  },

  metrics: {
    accuracy: { label: "accuracy", format: "fraction" },
    balancedAccuracy: { label: "balanced accuracy", format: "fraction" },
  },
  words: { noun: "classifier", baseline: "the commonest class", title: (targets) => `Predicting ${targets}` },
  verdict({ metrics, baseline, cases }) {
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
    !(metrics.accuracy > baseline.accuracy || metrics.balancedAccuracy > baseline.balancedAccuracy) &&
      NO_BETTER,
  ],
  sections: ["noveltyOverTime", "inputs", "confusion", "influence", "worstClasses", "anatomy"],
};
