import type uPlot from "uplot";
import { counted, listOf } from "../../src/common/text.js";
import { draw } from "../../src/report/browser/plot.js";
import { charts, type Plot } from "../../src/report/chart.js";
import { byId } from "../dom.js";
import type { Arena } from "./arena.js";
import { byStanding } from "./runner.js";

let chart: uPlot | undefined;

/** Names the leader, and draws each swarm's best cost against its evaluations. */
export function showRace(arenas: Arena[]): void {
  const [first] = arenas.map(({ runner }) => runner).sort(byStanding);
  const leaders = arenas.filter(({ runner }) => byStanding(runner, first) === 0);
  for (const arena of arenas) arena.showScore(leaders.length < arenas.length && leaders.includes(arena));
  const names = leaders.length < arenas.length ? listOf(leaders.map(({ name }) => name)) : "none yet";
  byId("standing").textContent =
    `${counted(first.evaluations, "evaluation")} each. ${first.solvedAfter ? "First to the minimum" : "Leader"}: ${names}.`;

  const plot: Plot<number[]> = {
    x: { label: "evaluations", whole: true, include: [0, 10 * first.flight.swarmSize] },
    y: { label: "best cost (log scale)", log: true },
    layers: arenas.map(({ name, runner: { history, flight } }, series) => ({
      mark: "line",
      series,
      label: name,
      x: history.map((_, step) => (step + 1) * flight.swarmSize),
      y: history,
    })),
  };
  const holder = byId("race");
  // The caption and the legend are the same in every race.
  if (!chart) holder.innerHTML = charts([{ ...plot, title: "The best cost so far" }]).markup;
  chart?.destroy();
  const area = holder.querySelector(".plot") as HTMLElement;
  area.ariaLabel = "Each swarm's best cost against its evaluations";
  chart = draw(area, plot);
}
