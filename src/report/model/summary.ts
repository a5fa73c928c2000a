import { amount, percent, score } from "../../common/format.js";
import { capitalised, counted } from "../../common/text.js";
import type { Dataset } from "../../data/dataset.js";
import { splitInWords } from "../../data/splits.js";
import { metricRows, taskKind } from "../../tasks/tasks.js";
import { cautions, type Tile, tiles } from "../blocks.js";
import { type Html, html } from "../html.js";
import { fileName, type Scored, type Subject, targetNamesOf } from "./subject.js";

const FORMATS = { fraction: percent, score, amount };
/** The metrics in a target's own unit, which cannot be pooled over several targets. */
const WITH_UNITS = ["mae", "rmse"];

/** How good the model is, how that was found out, and what should make a reader doubt it. */
export function summary({ model, shown, test, scored }: Subject): Html {
  const { cases, interrupted, warnings } = model.training;
  const file = shown === test ? undefined : fileName(shown);
  const trained = `Trained on ${counted(cases, "case")}${file ? ` from ${file}` : ""}.`;
  const doubts = [interrupted && "Training was stopped early.", ...warnings];
  const notes = [...new Set([shown, test])].map(readingNotes);
  if (!scored) {
    return html`<p class="lead">${trained}</p>${notes}${cautions(["The model was not scored on held-out cases.", ...doubts])}`;
  }
  const { evaluation } = scored;
  const kind = taskKind(evaluation.task);
  const [before, stressed, after] = kind.verdict(evaluation, targetNamesOf(model));
  return html`<p class="lead">${before}<b>${stressed}</b>${after}</p>
<p>${trained} ${method(scored, fileName(test))}</p>${notes}
${tiles(tilesOf(scored))}${cautions([...evaluation.warnings, ...kind.doubts(evaluation), ...doubts])}`;
}

/** What reading a file left out or took for granted. */
function readingNotes(dataset: Dataset | undefined): Html | undefined {
  const { notes = [] } = dataset?.source ?? {};
  if (notes.length === 0) return undefined;
  return html`<p>On reading ${fileName(dataset)}: ${notes.join(" ")}</p>`;
}

function method({ evaluation: { folds, task }, dataset }: Scored, testFile = "a separate test set"): string {
  if (folds === undefined) return `Scored on ${testFile}.`;
  const own = taskKind(task).words.method;
  if (own) return `Scored by ${own}.`;
  return `Scored by cross-validation in ${counted(folds, "fold")}${dataset ? splitInWords(dataset) : ""}: each case was predicted by a model trained without it.`;
}

function tilesOf({ evaluation, level }: Scored): Tile[] {
  const { metrics } = evaluation;
  const list = metricRows(evaluation)
    .filter(({ target, name }) => !target && !(WITH_UNITS.includes(name) && "targets" in metrics))
    .map(({ label, format, value, baseline }) => ({
      name: `${capitalised(label)}${format === "score" ? " (1 is perfect)" : ""}`,
      value: FORMATS[format](value),
      detail: `baseline ${FORMATS[format](baseline)}`,
    }));
  if (!("coverage" in metrics)) return list;
  const value = percent(metrics.coverage ?? 0);
  return [...list, { name: `${percent(level)} intervals held`, value, detail: "of the actual values" }];
}
