import { setUpSwarms } from "./swarms/view.js";
import { setUpTraining } from "./train/view.js";

const showSwarms = setUpSwarms();
setUpTraining();

function showView(): void {
  const current = location.hash === "#swarms" ? "#swarms" : "#train";
  for (const view of document.querySelectorAll<HTMLElement>("[data-view]"))
    view.hidden = view.dataset.view !== current;
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a"))
    link.ariaCurrent = `${link.hash === current}`;
  showSwarms(current === "#swarms");
}

addEventListener("hashchange", showView);
showView();
