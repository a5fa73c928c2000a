import { counted, listOf, quote } from "../../common/text.js";
import { splitInWords } from "../../data/timeline.js";
import { type DetectionMetrics, NOVEL } from "../../tasks/novelty/task.js";
import { beatsBaseline, type Evaluation, tooManyAlarms } from "../../tasks/scoring.js";
import { cautions, type Tile, tiles } from "../blocks.js";
import { amount, percent, score } from "../format.js";
import { type Html, html } from "../html.js";
import { fileName, type Scored, type Subject, targetNamesOf } from "./subject.js";

const DETECTION_NAMES = {
  falseAlarmRate: "False alarms",
  detectionRate: "Faults detected",
  auc: "AUC (1 is perfect)",
};

/** How good the model is, how that was found out, and what should make a reader doubt it. */
export function summary({ model, shown, test, scored }: Subject): Html {
  const { cases, interrupted, warnings } = model.training;
  const file = shown === test ? undefined : fileName(shown);
  const trained = `Trained on ${counted(cases, "case")}${file ? ` from ${file}` : ""}.`;
  const doubts = [interrupted && "Training was stopped early.", ...warnings];
  if (!scored) {
    return html`<p class="lead">${trained}</p>${cautions(["The model was not scored on held-out cases.", ...doubts])}`;
  }
  const { evaluation } = scored;
  return html`<p class="lead">${verdict(evaluation, targetNamesOf(model))}</p>
<p>${trained} ${method(scored, fileName(test))}</p>
${tiles(tilesOf(scored))}${cautions([...doubtsAbout(evaluation), ...doubts])}`;
}

function verdict(evaluation: Evaluation, targets: string[]): Html {
  const { task, metrics, baseline, cases, predictions } = evaluation;
  if (task === "novelty") {
    const alarms = predictions.filter(({ prediction }) => prediction === NOVEL).length.toLocaleString("en");
    return html`The detector raised an alarm in <b>${alarms} of ${counted(cases, "case")}</b> that it had not seen.
It is set to do so in ${percent(baseline.falseAlarmRate ?? 0)} of healthy ones.`;
  }
  if (task === "classify") {
    const right = Math.round(metrics.accuracy * cases).toLocaleString("en");
    return html`The model was right in <b>${right} of ${counted(cases, "case")}</b> that it had not seen.
The baseline, which always gives the commonest class, was right in ${Math.round(baseline.accuracy * cases).toLocaleString("en")}.`;
  }
  if (targets.length > 1) {
    return html`In ${counted(cases, "case")} that it had not seen, the model reached a mean <b>R² of ${score(metrics.r2)}</b>
over ${targets.length} targets. The baseline always gives the training mean.`;
  }
  return html`In ${counted(cases, "case")} that it had not seen, the model missed ${targets[0]} by <b>${amount(metrics.mae, 3)} on average</b>.
The baseline, which always gives ${evaluation.forecast ? "the last value" : "the training mean"}, missed by ${amount(baseline.mae, 3)}.`;
}

function method({ evaluation: { folds }, dataset }: Scored, testFile = "a separate test set"): string {
  if (folds === undefined) return `Scored on ${testFile}.`;
  return `Scored by cross-validation in ${counted(folds, "fold")}${dataset ? splitInWords(dataset) : ""}: each case was predicted by a model trained without it.`;
}

function tilesOf({ evaluation, level }: Scored): Tile[] {
  const { task, metrics, baseline } = evaluation;
  const tile = (name: string, ours: number, theirs: number, show: (value: number) => string): Tile => ({
    name,
    value: show(ours),
    detail: `baseline ${show(theirs)}`,
  });
  if (task === "novelty") {
    return (Object.keys(metrics) as (keyof DetectionMetrics)[]).map((key) =>
      tile(DETECTION_NAMES[key], metrics[key] ?? 0, baseline[key] ?? 0, key === "auc" ? score : percent),
    );
  }
  if (task === "classify") {
    return [
      tile("Accuracy", metrics.accuracy, baseline.accuracy, percent),
      tile("Balanced accuracy", metrics.balancedAccuracy, baseline.balancedAccuracy, percent),
    ];
  }
  const list = [tile("R² (1 is perfect)", metrics.r2, baseline.r2, score)];
  // Errors in different units cannot be pooled.
  if (!metrics.targets) {
    list.push(tile("RMS error", metrics.rmse, baseline.rmse, amount));
    list.push(tile("Mean absolute error", metrics.mae, baseline.mae, amount));
  }
  if (metrics.coverage !== undefined) {
    list.push({
      name: `${percent(level)} intervals held`,
      value: percent(metrics.coverage),
      detail: "of the actual values",
    });
  }
  return list;
}

function doubtsAbout(evaluation: Evaluation): (string | false)[] {
  const unseen = evaluation.task === "classify" ? evaluation.unseenLabels : [];
  return [
    ...evaluation.warnings,
    tooManyAlarms(evaluation),
    !beatsBaseline(evaluation) && "The model is no better than the baseline.",
    unseen.length > 0 &&
      `Training saw no case of ${listOf(unseen.map((label) => quote(`${label}`)))}, so those cases count as wrong.`,
  ];
}
