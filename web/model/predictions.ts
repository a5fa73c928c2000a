import { score } from "../../src/common/format.js";
import { brief, counted } from "../../src/common/text.js";
import type { Label } from "../../src/data/dataset.js";
import type { SummaryTable } from "../../src/tasks/task.js";
import { chooseForCases, predict } from "../actions.js";
import { byId, caution, create, goToHeading } from "../dom.js";
import { offer } from "../files.js";
import { FILE_FIELDS, PREDICTING_FIELDS } from "../form/fields.js";
import { Form } from "../form/form.js";
import { failureOf, state, watch } from "../state.js";
import type { Predictions } from "../worker/protocol.js";

/** The file to predict, and its predictions as a table and a download. */
export function showPredictions(): void {
  const form = new Form(byId("cases"), { ...PREDICTING_FIELDS, ...FILE_FIELDS }, chooseForCases);
  byId("sample").addEventListener("click", () => predict(sample()));
  watch(
    () => [sample()],
    (file) => Object.assign(byId("sample"), { hidden: !file, textContent: `Use ${file?.name}` }),
  );
  watch(
    () => [state.model],
    (model) => form.arrange(model?.task, [], model?.windowed && model.task !== "forecast" ? [] : ["latest"]),
  );
  watch(
    () => [state.caseChoices],
    (choices) => form.fill(choices),
  );
  watch(
    () => [state.predictions],
    (predictions) => {
      const name = state.cases?.name ?? "";
      byId("predictions").hidden = !predictions;
      offer("save-predictions", name, ".predictions.csv", predictions?.csv);
      if (!predictions) return;
      const { count, rows, notes, findings, warnings } = predictions;
      const cut = rows.length < count ? `. The first ${rows.length} are shown, and the download has all` : "";
      byId("predictions-title").textContent = `Predictions for ${name}`;
      byId("predictions-about").replaceChildren(
        ...warnings.map(caution),
        create("p", [`${counted(count, "row")}${cut}.`, ...notes].join(" ")),
        ...(findings ? findingsOf(findings) : []),
      );
      byId("table").replaceChildren(tableOf(predictions));
      goToHeading("predictions-title");
    },
  );
  watch(
    () => [failureOf("predict")],
    (failure) => form.showError(failure && { ...failure, asked: true }),
  );
}

/** A file that is at hand to predict. A forecast goes on from the file that it was trained on. */
function sample(): File | undefined {
  return state.model?.task === "forecast" ? state.file : state.sample;
}

/** The page rounds what the download has in full. */
function inWords(value: Label, column: string): string {
  if (typeof value !== "number" || column === "time") return `${value}`;
  return /^(probability_|novelty$)/.test(column) ? score(value) : brief(value);
}

function findingsOf(findings: SummaryTable): HTMLElement[] {
  const holder = Object.assign(create("div", tableOf(findings)), { className: "table findings" });
  return [create("p", findings.caption), ...(findings.rows.length > 0 ? [holder] : [])];
}

function tableOf({ header, rows }: Pick<Predictions, "header" | "rows">): HTMLTableElement {
  const cell = (tag: "th" | "td", text: string, c: number): HTMLElement => {
    const element = create(tag, text);
    element.dataset.column = header[c];
    element.classList.toggle("text", typeof rows[0]?.[c] === "string");
    return element;
  };
  const headings = header.map((name, c) => Object.assign(cell("th", name, c), { scope: "col" }));
  const line = (row: Label[]): HTMLElement =>
    create("tr", ...row.map((value, c) => cell("td", inWords(value, header[c]), c)));
  return create("table", create("thead", create("tr", ...headings)), create("tbody", ...rows.map(line)));
}
