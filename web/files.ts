// The ways in which files come in and go out.
import { openData, openModel, predict } from "./actions.js";
import { byId } from "./dom.js";
import { exampleFiles } from "./train/example.js";

/** A model's file names its format within this many bytes. */
const HEAD = 100;

export function acceptFiles(): void {
  onPick("file", open);
  onPick("model-file", openModel);
  onPick("cases-file", predict);
  byId("example").addEventListener("click", () => openData(...exampleFiles()));
  acceptDrops();
}

async function isModel(file: File): Promise<boolean> {
  // A file that cannot be read, such as a folder, gets its error from the reader.
  const head = await file
    .slice(0, HEAD)
    .text()
    .catch(() => "");
  return /"format":\s*"curveswarm-model"/.test(head);
}

async function open(file: File, openCases: (file: File) => void = openData): Promise<void> {
  ((await isModel(file)) ? openModel : openCases)(file);
}

function onPick(id: string, use: (file: File) => void): void {
  const picker = byId<HTMLInputElement>(id);
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    // Otherwise choosing the same file again, once it is mended, would do nothing.
    picker.value = "";
    if (file) use(file);
  });
}

/** The whole window takes a file, since a near miss would make the browser leave the page to show it. */
function acceptDrops(): void {
  const zoneOf = ({ target }: Event): HTMLElement =>
    byId((target as Element).closest("#result") ? "cases-drop" : "drop");
  const highlight = (zone?: HTMLElement): void => {
    for (const one of document.querySelectorAll(".drop")) one.classList.toggle("over", one === zone);
  };
  addEventListener("dragover", (event) => {
    event.preventDefault();
    highlight(zoneOf(event));
  });
  addEventListener("dragleave", () => highlight());
  addEventListener("drop", (event) => {
    highlight();
    const file = event.dataTransfer?.files[0];
    if (!file || (event.target as Element).matches(".fields [type=file]")) return;
    event.preventDefault();
    location.hash = "#train";
    open(file, zoneOf(event).id === "drop" ? openData : predict);
  });
}

/** Makes a link download `content` under the name of `source` with another ending, or nothing if there is none. */
export function offer(id: string, source: string, ending: string, content?: Blob): void {
  const link = byId<HTMLAnchorElement>(id);
  URL.revokeObjectURL(link.href);
  link.download = source.replace(/(\.model)?\.[^.]*$/, "") + ending;
  if (content) link.href = URL.createObjectURL(content);
  else link.removeAttribute("href");
}
