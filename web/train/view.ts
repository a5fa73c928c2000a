import type { Summary } from "../../src/index.js";
import { byId } from "../dom.js";
import { exampleFile } from "./example.js";
import { type Job, startJob } from "./job.js";
import { Monitor } from "./monitor.js";
import type { JobKind, Order, Result } from "./protocol.js";
import { describe } from "./summary.js";

const MOST_SUGGESTIONS = 500;

type Field = HTMLInputElement | HTMLSelectElement;

const form = byId<HTMLFormElement>("settings");
const monitor = new Monitor();
let file: File;
let job: Job | undefined;

export function setUpTraining(): void {
  const picker = byId<HTMLInputElement>("file");
  picker.addEventListener("change", () => {
    open(picker.files?.[0]);
    // Otherwise choosing the same file again, once it is mended, would do nothing.
    picker.value = "";
  });
  byId("example").addEventListener("click", () => open(exampleFile()));
  acceptDrops();
  form.addEventListener("change", ({ target }) => {
    if ((target as Field).hasAttribute("data-reading") && byId("stop").hidden) run("read");
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    run("train");
  });
  byId("stop").addEventListener("click", () => job?.stop());
}

/** The whole window takes a file, since a near miss would make the browser leave the page to show it. */
function acceptDrops(): void {
  const { classList } = byId("drop");
  addEventListener("dragover", (event) => {
    event.preventDefault();
    classList.add("over");
  });
  addEventListener("dragleave", () => classList.remove("over"));
  addEventListener("drop", (event) => {
    classList.remove("over");
    if ((event.target as Element).matches("form [type=file]")) return;
    event.preventDefault();
    location.hash = "#train";
    open(event.dataTransfer?.files[0]);
  });
}

function open(chosen: File | undefined): void {
  if (!chosen) return;
  file = chosen;
  form.reset();
  form.hidden = false;
  byId("result").hidden = true;
  byId("file-name").textContent = file.name;
  byId("summary").replaceChildren();
  run("read");
}

function run(kind: JobKind): void {
  job?.discard();
  byId("error").hidden = true;
  showButtons(kind === "train");
  monitor.start();
  job = startJob(kind, orderOf(), {
    progress: (progress) => monitor.show(progress),
    understood,
    done,
    failed,
  });
}

function understood(summary: Summary): void {
  const names = new Set([...summary.columns, ...summary.channels].map(({ name }) => name));
  byId("summary").replaceChildren(...describe(summary));
  byId("columns").replaceChildren(...[...names].slice(-MOST_SUGGESTIONS).map((name) => new Option(name)));
  fieldNamed("target")?.setAttribute("placeholder", summary.target?.names.join(",") ?? "");
}

function done(result?: Result): void {
  end(result ? `Finished in ${monitor.seconds.toFixed(1)} s.` : "");
  if (result) showResult(result);
}

function end(status: string): void {
  showButtons(false);
  monitor.finish(status);
}

function showButtons(training: boolean): void {
  byId<HTMLButtonElement>("start").disabled = training;
  byId("stop").hidden = !training;
}

function failed(message: string, option = ""): void {
  end("");
  Object.assign(byId("error"), { textContent: message, hidden: false });
  const field = fieldNamed(option);
  if (field?.closest("details")) byId<HTMLDetailsElement>("more").open = true;
  field?.focus();
}

function showResult({ model, report }: Result): void {
  const stem = file.name.replace(/\.[^.]*$/, "");
  offer("save-model", `${stem}.model.json`, new Blob([model], { type: "application/json" }));
  offer("save-report", `${stem}.report.html`, new Blob([report], { type: "text/html" }));
  byId("result").hidden = false;
  byId<HTMLIFrameElement>("report").srcdoc = report;
  byId("result").scrollIntoView({ behavior: "smooth" });
}

function offer(id: string, download: string, content: Blob): void {
  const link = byId<HTMLAnchorElement>(id);
  URL.revokeObjectURL(link.href);
  Object.assign(link, { download, href: URL.createObjectURL(content) });
}

function fieldNamed(name: string): Field | null {
  return form.elements.namedItem(name) as Field | null;
}

/** The fields that are filled in, under their names. The library checks them. */
function orderOf(): Order {
  const optionsOf = (selector: string): Record<string, string | number> =>
    Object.fromEntries(
      [...form.querySelectorAll<Field>(selector)]
        .filter(({ value, type }) => value !== "" && type !== "file")
        .map(({ name, value, type }) => [name, type === "number" ? Number(value) : value]),
    );
  const [targets, test, testTargets] = ["targets", "test", "testTargets"].map(
    (name) => (fieldNamed(name) as HTMLInputElement).files?.[0],
  );
  return {
    file,
    targets,
    test,
    testTargets,
    reading: optionsOf("[data-reading]"),
    training: optionsOf("[name]:not([data-reading])"),
  };
}
