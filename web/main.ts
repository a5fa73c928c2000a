import { gpuAdapter } from "../src/training/device.js";
import { hasUnsavedWork } from "./actions.js";
import { acceptFiles } from "./files.js";
import { showPredictions } from "./model/predictions.js";
import { showModel } from "./model/view.js";
import { holdViews, state, update, watch } from "./state.js";
import { setUpSwarms } from "./swarms/view.js";
import { showProgress } from "./train/progress.js";
import { showSummary } from "./train/summary.js";
import { showSettings } from "./train/view.js";

const showSwarms = setUpSwarms();
const followAddress = (): void => update({ view: location.hash === "#swarms" ? "#swarms" : "#train" });

followAddress();
watch(
  () => [state.view],
  (current) => {
    for (const view of document.querySelectorAll<HTMLElement>("[data-view]"))
      view.hidden = view.dataset.view !== current;
    for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a"))
      link.ariaCurrent = `${link.hash === current}`;
    showSwarms(current === "#swarms");
  },
);
showProgress();
showSummary();
showSettings();
showModel();
showPredictions();
acceptFiles();
// A software adapter is far slower than training without one.
gpuAdapter().then((adapter) => update({ card: adapter?.software ? undefined : adapter?.name }));

// Pressing a control leaves a field, whose change may move the control before it is released, and so lose the click.
addEventListener("mousedown", ({ button, target }) =>
  holdViews(button === 0 && (target as Element).closest("button, summary, a, .button, .tasks") !== null),
);
for (const end of ["mouseup", "dragend", "blur"])
  addEventListener(end, () => setTimeout(holdViews, 0, false));
addEventListener("hashchange", followAddress);
addEventListener("beforeunload", (event) => {
  if (hasUnsavedWork()) event.preventDefault();
});
