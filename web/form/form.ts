import type { TaskOption } from "../../src/data/targets.js";
import { create, reveal } from "../dom.js";
import type { Failure } from "../worker/protocol.js";
import type { Choices } from "./choices.js";
import { applies, type Field, type Fields } from "./fields.js";

type Control = HTMLInputElement | HTMLSelectElement;

/** Fills a form's `data-group` elements with fields, and shows its choices and its error. */
export class Form {
  readonly #error = Object.assign(create("p"), { className: "caution error", role: "alert", hidden: true });
  readonly #labels = new Map<string, HTMLLabelElement>();

  constructor(
    readonly element: HTMLFormElement,
    private readonly fields: Fields,
    onChoice: (name: string, choice: Choices[string]) => void,
  ) {
    for (const [name, field] of Object.entries(fields)) this.#labels.set(name, labelled(name, field));
    this.#error.id = `${element.id}-error`;
    element.addEventListener("change", ({ target }) => {
      const control = target as HTMLInputElement;
      const blank = control.value === "" || (control.type === "checkbox" && !control.checked);
      if (control.name) onChoice(control.name, blank ? undefined : (control.files?.[0] ?? control.value));
    });
  }

  /** Shows the fields of a task: those that it `needs` in the open, and the others in their groups. */
  arrange(task: TaskOption | undefined, needs: string[], without: string[]): void {
    const groupOf = (name: string): string => (needs.includes(name) ? "needed" : this.fields[name].group);
    for (const [name, label] of this.#labels)
      label.hidden = without.includes(name) || !applies(this.fields[name], task);
    for (const holder of this.element.querySelectorAll<HTMLElement>("[data-group]")) {
      const labels = [...this.#labels].flatMap(([name, label]) =>
        groupOf(name) === holder.dataset.group ? [label] : [],
      );
      const present = holder.querySelectorAll("label");
      // Moving a field would take the focus from it.
      if (labels.length !== present.length || labels.some((label, k) => label !== present[k]))
        holder.replaceChildren(...labels);
    }
  }

  control(name: string): Control | undefined {
    return this.#labels.get(name)?.control as Control | undefined;
  }

  fill(choices: Choices): void {
    for (const name of this.#labels.keys()) {
      const control = this.control(name) as HTMLInputElement;
      const choice = choices[name];
      // What is being typed is not a choice yet.
      if (control === document.activeElement) continue;
      if (choice instanceof File) {
        const transfer = new DataTransfer();
        transfer.items.add(choice);
        control.files = transfer.files;
      } else if (control.type === "checkbox") control.checked = choice !== undefined;
      else control.value = choice ?? "";
    }
  }

  /**
   * Brings the error on screen, and unfolds the fields that it names. It lies below the form's button, or below its field if that is in a folded group.
   * Only a failure of what the user `asked` for takes the focus.
   */
  showError(failure: (Failure & { asked: boolean }) | undefined): void {
    for (const marked of this.element.querySelectorAll("[aria-invalid]")) {
      marked.removeAttribute("aria-invalid");
      marked.removeAttribute("aria-describedby");
    }
    Object.assign(this.#error, { hidden: !failure, textContent: failure?.message ?? "" });
    if (!failure) return;
    const label = this.#labels.get(failure.option ?? "");
    const control = label?.hidden ? undefined : label?.control;
    const folded = control?.closest("details");
    for (const [name, { label }] of Object.entries(this.fields))
      if (failure.message.includes(`“${label}”`))
        this.control(name)?.closest("details")?.setAttribute("open", "");
    (folded ? label : this.element.querySelector(".actions"))?.after(this.#error);
    control?.setAttribute("aria-invalid", "true");
    control?.setAttribute("aria-describedby", this.#error.id);
    reveal(this.#error, "nearest", failure.asked ? control : undefined);
  }
}

function labelled(name: string, field: Field): HTMLLabelElement {
  const control = Object.assign(controlOf(field), { name });
  return create("label", create("span", field.label), control, create("small", field.hint ?? ""));
}

/** Numbers are typed as text, since a browser withholds what it cannot read as one, and says nothing if it is hidden. */
function controlOf({ type }: Field): Control {
  if (typeof type === "object") {
    const choices = Object.entries({ "": "automatic", ...type });
    return create("select", ...choices.map(([value, text]) => new Option(text, value)));
  }
  const input = Object.assign(create("input"), {
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  });
  if (type === "file" || type === "checkbox") input.type = type;
  if (type === "columns") input.setAttribute("list", "columns");
  return input;
}
