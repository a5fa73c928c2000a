import { percent } from "../../common/format.js";
import type { Label } from "../../data/dataset.js";
import type { ScoredCase } from "../../tasks/task.js";
import type { Evaluation } from "../../tasks/tasks.js";
import { table, wrapping } from "../blocks.js";
import { nameOf } from "../format.js";
import { type Html, html } from "../html.js";
import type { Section } from "../page.js";
import { groupBy } from "../statistics.js";
import type { Subject } from "./subject.js";

/** With more classes, a list of the commonest mistakes takes the matrix's place. */
const MOST_CLASSES = 40;
const MOST_MISTAKES = 8;

/** How often each actual class was given each prediction. */
type Counts = Map<Label, Map<Label, number>>;

export function confusion({ scored }: Subject): Section | undefined {
  if (!scored) return undefined;
  const { labels, unseenLabels, predictions, metrics } = scored.evaluation as Evaluation<"classify">;
  const classes = [...labels, ...unseenLabels];
  if (classes.length > MOST_CLASSES && metrics.accuracy === 1) return undefined;
  const counts = countsOf(predictions);
  const listed = classes.length > 4 && metrics.accuracy < 1;
  const body =
    classes.length > MOST_CLASSES
      ? html`<p>The commonest mistakes among the ${classes.length} classes.</p>${mistakes(counts, 3 * MOST_MISTAKES)}`
      : html`<p>Each row holds the held-out cases of one class, by what the model took them for. The bold diagonal is right.${listed && " The list has the commonest mistakes."}</p>
<div class="beside">${matrix(classes, counts)}${listed && mistakes(counts, MOST_MISTAKES)}</div>`;
  return { title: "Which classes it confuses", body };
}

function countsOf(predictions: readonly ScoredCase[]): Counts {
  const counts: Counts = new Map();
  for (const [actual, cases] of groupBy(predictions, ({ actual }) => actual as Label)) {
    const byPrediction = [...groupBy(cases, ({ prediction }) => prediction as Label)];
    counts.set(actual, new Map(byPrediction.map(([label, { length }]) => [label, length])));
  }
  return counts;
}

function matrix(classes: readonly Label[], counts: Counts): Html {
  const names = classes.map(nameOf);
  const upright = classes.length * Math.max(...names.map(({ length }) => length)) > 30;
  const heading = (name: string): Html =>
    html`<th scope="col" class="${upright && name.length > 2 && "upright"}"><span>${name}</span></th>`;
  return html`<div class="table"><table class="confusion ${classes.length > 6 && "many"}">
<caption>Predicted</caption><thead><tr><th scope="col">Actual</th>${names.map(heading)}<th scope="col">Found</th></tr></thead>
<tbody>${classes.map((actual) => counts.has(actual) && row(actual, classes, counts))}</tbody></table></div>`;
}

function row(actual: Label, classes: readonly Label[], counts: Counts): Html {
  const cells = classes.map((label) => counts.get(actual)?.get(label) ?? 0);
  const total = cells.reduce((a, b) => a + b);
  const own = classes.indexOf(actual);
  const cell = (count: number, k: number): Html =>
    count === 0
      ? html`<td class="none">0</td>`
      : html`<td class="${k === own ? "right" : "wrong"}" style="--share:${(count / total).toFixed(2)}">${count.toLocaleString("en")}</td>`;
  return html`<tr><th scope="row"${wrapping(nameOf(actual))}>${nameOf(actual)}</th>${cells.map(cell)}<td class="found">${percent(cells[own] / total, 0)}</td></tr>`;
}

function mistakes(counts: Counts, most: number): Html | false {
  const rows = [...counts]
    .flatMap(([actual, row]) => [...row].map(([predicted, count]) => ({ actual, predicted, count })))
    .filter(({ actual, predicted }) => actual !== predicted)
    .sort((a, b) => b.count - a.count)
    .slice(0, most)
    .map(({ actual, predicted, count }) => [nameOf(actual), nameOf(predicted), count.toLocaleString("en")]);
  return rows.length > 0 && table(["Actual", "Mistaken for", "Cases"], rows);
}
