import type { TaskOption } from "../../src/data/targets.js";
import { choose, stop, train } from "../actions.js";
import { byId, create, goToHeading } from "../dom.js";
import { READING_FIELDS, TASK_LABELS, TRAINING_FIELDS } from "../form/fields.js";
import { Form } from "../form/form.js";
import { failureOf, isTraining, state, task, watch } from "../state.js";

const MOST_SUGGESTIONS = 500;

/** What each task does, and the fields that it needs in the open. A recording's cases need a window too. */
const TASKS: Record<TaskOption, { about: string; ofRecording?: string; needs: string[] }> = {
  classify: {
    about: "a label for each case",
    ofRecording: "a label for each window",
    needs: ["target", "ignore"],
  },
  regress: {
    about: "a quantity for each case",
    ofRecording: "its value now, from the other columns; no forecast",
    needs: ["target", "ignore"],
  },
  forecast: { about: "a series' next values", needs: ["target", "horizon"] },
  novelty: { about: "learn from healthy data, and raise alarms", needs: ["falseAlarmRate", "ignore"] },
};

/** The form from which a model is trained. */
export function showSettings(): void {
  const form = new Form(byId("settings"), { ...READING_FIELDS, ...TRAINING_FIELDS }, choose);
  form.element.addEventListener("submit", (event) => {
    event.preventDefault();
    // The fields are about to be disabled, and the focus would be lost with them.
    byId("start").focus();
    train();
  });
  byId("stop").addEventListener("click", stop);
  showTasks();

  watch(
    () => [state.file],
    (file) => {
      byId("data").hidden = !file;
      byId("file-name").textContent = file?.name ?? "";
      form.element.reset();
      for (const group of form.element.querySelectorAll("details")) group.open = false;
      if (file) goToHeading("file-name");
    },
  );
  watch(
    () => [task(), state.recording, state.card],
    (chosen, recording, card) => {
      const needs = [
        ...TASKS[chosen ?? "classify"].needs,
        ...(recording && chosen !== "forecast" ? ["window"] : []),
      ];
      form.arrange(chosen, needs, card ? [] : ["device"]);
    },
  );
  watch(
    () => [state.card],
    (card) => {
      byId("model-options").textContent = card ? "Model, trainer and graphics card" : "Model and trainer";
      form.control("device")?.replaceChildren(new Option("the processor", ""), new Option(card, "gpu"));
    },
  );
  watch(
    () => [state.choices],
    (choices) => form.fill(choices),
  );
  watch(
    () => [state.summary],
    (summary) => {
      const { columns = [], channels = [], target } = summary ?? {};
      const names = [...new Set([...columns, ...channels].map(({ name }) => name))];
      byId("columns").replaceChildren(...names.slice(-MOST_SUGGESTIONS).map((name) => new Option(name)));
      form.control("target")?.setAttribute("placeholder", target?.names.join(",") ?? "");
    },
  );
  watch(
    () => [isTraining(), state.stopping],
    (training, stopping) => {
      for (const fields of form.element.querySelectorAll("fieldset")) fields.disabled = training;
      byId("start").ariaDisabled = `${training}`;
      Object.assign(byId("stop"), {
        hidden: !training,
        ariaDisabled: `${stopping}`,
        textContent: stopping ? "Stopping…" : "Stop",
      });
    },
  );
  watch(
    () => [failureOf("read", "train")],
    (failure) => form.showError(failure && { ...failure, asked: failure.kind === "train" }),
  );
}

function showTasks(): void {
  for (const [value, { about, ofRecording = about }] of Object.entries(TASKS)) {
    const radio = Object.assign(create("input"), { type: "radio", name: "task", value });
    const text = create("small");
    byId("tasks").append(create("label", radio, create("b", TASK_LABELS[value as TaskOption]), text));
    watch(
      () => [task(), state.recording],
      (chosen, recording) => {
        radio.checked = chosen === value;
        text.textContent = recording ? ofRecording : about;
      },
    );
  }
}
