import { restoreChoices } from "../actions.js";
import { byId, caution, create, goToHeading, reveal } from "../dom.js";
import { offer } from "../files.js";
import { currentModel, failureOf, isTraining, state, update, watch } from "../state.js";

/** The model's downloads and report, or the way back to a model whose settings have been changed. */
export function showModel(): void {
  byId("save-model").addEventListener("click", () => update({ unsaved: false }));
  byId("restore").addEventListener("click", restoreChoices);
  watch(
    () => [currentModel()],
    (model) => {
      const { title = "", about = "", source = "", cautions = [], content, report } = model ?? {};
      byId("result").hidden = !model;
      byId("model-title").textContent = title;
      byId("model-about").replaceChildren(create("p", about), ...cautions.map(caution));
      offer("save-model", source, ".model.json", content);
      offer(
        "save-report",
        source,
        ".report.html",
        report ? new Blob([report], { type: "text/html" }) : undefined,
      );
    },
  );
  // A frame whose page loads while it is hidden may never be laid out, so one exists only while it is shown.
  watch(
    () => [state.view === "#train" ? currentModel()?.report : undefined],
    (report) => byId("report").replaceChildren(...(report ? [frameOf(report)] : [])),
  );
  watch(
    // Not while a field is being edited, as when the user has typed the model's settings again.
    () => [currentModel()],
    (model) => model && !document.activeElement?.matches("fieldset *, summary") && goToHeading("model-title"),
  );
  watch(
    () => [currentModel() || isTraining() ? undefined : state.model],
    (earlier) => {
      byId("earlier").hidden = !earlier;
      byId("earlier-title").textContent = earlier?.title ?? "";
    },
  );
  watch(
    () => [failureOf("open")],
    (failure) => {
      const error = Object.assign(byId("open-error"), {
        hidden: !failure,
        textContent: failure?.message ?? "",
      });
      reveal(error, "nearest");
    },
  );
}

function frameOf(report: string): HTMLIFrameElement {
  const frame = create("iframe");
  frame.sandbox.add("allow-scripts");
  return Object.assign(frame, { title: "The report", srcdoc: report });
}
