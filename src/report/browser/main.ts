// The script that every report carries: it draws each chart from the JSON inside it, and fits the charts and the tables
// to the screen or the paper.
import { draw, sizeOf } from "./plot.js";
import { showTable } from "./tables.js";

/** The width that a table may take on paper, in rem. With the styles for print, it is a little less than A4 has. */
const PAPER_REM = 50;

const charts = Array.from(document.querySelectorAll<HTMLElement>(".plot"), (holder) => {
  const plot = JSON.parse(holder.firstElementChild?.textContent ?? "", (_key, value) => value ?? NaN);
  const leastHeight = Number.parseFloat(getComputedStyle(holder).minHeight);
  return { holder, leastHeight, chart: draw(holder, plot) };
});
const tables = Array.from(document.querySelectorAll("table"), (table) => ({
  table,
  holder: table.parentElement as HTMLElement,
}));
let printing = false;

/** No script runs once the paper is laid out, so a chart is drawn beforehand, and the styles scale it to its place. */
function printedSize(holder: HTMLElement, leastHeight: number): { width: number; height: number } {
  const style = getComputedStyle(holder);
  const [width, height] = ["--printed-width", "--printed-height"].map((name) =>
    Number.parseFloat(style.getPropertyValue(name)),
  );
  return { width, height: Math.max(height, leastHeight) };
}

function fitTables(): void {
  const paper = PAPER_REM * Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  for (const { table, holder } of tables)
    showTable(holder, table, printing ? paper : (holder.parentElement as HTMLElement).clientWidth);
}

function fitTo(medium: "paper" | "screen"): void {
  printing = medium === "paper";
  // Outside a batch, uPlot would draw later.
  for (const { holder, leastHeight, chart } of charts)
    chart.batch(() => chart.setSize(printing ? printedSize(holder, leastHeight) : sizeOf(holder)));
  fitTables();
}

fitTables();
addEventListener("resize", fitTables);
addEventListener("beforeprint", () => fitTo("paper"));
// During this event Firefox still applies the styles for print.
addEventListener("afterprint", () => requestAnimationFrame(() => fitTo("screen")));
