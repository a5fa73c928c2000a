import { amount, percent, score } from "../../common/format.js";
import { counted } from "../../common/text.js";
import { splitInWords } from "../../data/splits.js";
import { metricRows, taskKind } from "../../tasks/tasks.js";
import { cautions, type Tile, tiles } from "../blocks.js";
import { type Html, html } from "../html.js";
import { fileName, type Scored, type Subject, targetNamesOf } from "./subject.js";

const FORMATS = { fraction: percent, score, amount };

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
  const kind = taskKind(evaluation.task);
  const [before, stressed, after] = kind.verdict(evaluation, targetNamesOf(model));
  return html`<p class="lead">${before}<b>${stressed}</b>${after}</p>
<p>${trained} ${method(scored, fileName(test))}</p>
${tiles(tilesOf(scored))}${cautions([...evaluation.warnings, ...kind.doubts(evaluation), ...doubts])}`;
}

function method({ evaluation: { folds }, dataset }: Scored, testFile = "a separate test set"): string {
  if (folds === undefined) return `Scored on ${testFile}.`;
  return `Scored by cross-validation in ${counted(folds, "fold")}${dataset ? splitInWords(dataset) : ""}: each case was predicted by a model trained without it.`;
}

function tilesOf({ evaluation, level }: Scored): Tile[] {
  const { metrics } = evaluation;
  // Errors in different units cannot be pooled.
  const list = metricRows(evaluation)
    .filter(({ target, format }) => !target && !(format === "amount" && "targets" in metrics))
    .map(({ label, format, value, baseline }) => ({
      name: `${label[0].toUpperCase()}${label.slice(1)}${format === "score" ? " (1 is perfect)" : ""}`,
      value: FORMATS[format](value),
      detail: `baseline ${FORMATS[format](baseline)}`,
    }));
  if (!("coverage" in metrics)) return list;
  const value = percent(metrics.coverage ?? 0);
  return [...list, { name: `${percent(level)} intervals held`, value, detail: "of the actual values" }];
}
