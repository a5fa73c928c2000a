import type uPlot from "uplot";
import { amount } from "../../src/common/format.js";
import { capitalised } from "../../src/common/text.js";
import type { Progress } from "../../src/index.js";
import { draw } from "../../src/report/browser/plot.js";
import { axisFor } from "../../src/report/chart.js";
import { thinned } from "../../src/report/statistics.js";
import { byId } from "../dom.js";
import { state, watch } from "../state.js";

const REDRAW_EVERY_S = 0.25;

/** Shows how far a job has come, in the element whose `data-jobs` names its kind, and draws any loss. */
export function showProgress(): void {
  for (const holder of document.querySelectorAll<HTMLElement>("[data-jobs]")) {
    const bar = holder.querySelector("progress") as HTMLProgressElement;
    const status = holder.querySelector("output") as HTMLOutputElement;
    watch(
      () => [state.job, state.progress, state.stopping],
      (job, progress = { stage: "starting", fraction: 0 }, stopping) => {
        holder.hidden = !job || !holder.dataset.jobs?.includes(job.kind);
        if (progress.fraction > 0) bar.value = progress.fraction;
        else bar.removeAttribute("value");
        status.value = stopping ? "Stopping, and keeping the best model so far…" : inWords(progress);
      },
    );
  }
  let chart: LossChart | undefined;
  watch(
    () => [state.job],
    (job) => {
      chart?.remove();
      chart = job && new LossChart(byId("loss"));
    },
  );
  watch(
    () => [state.progress],
    (progress) => progress?.loss !== undefined && chart?.add(progress.loss),
  );
}

function inWords({ stage, loss }: Progress): string {
  return `${capitalised(stage)}…${loss === undefined ? "" : ` loss ${amount(loss)}`}`;
}

class LossChart {
  readonly #started = performance.now();
  readonly #seconds: number[] = [];
  readonly #losses: number[] = [];
  #drawnAt = 0;
  #chart?: uPlot;

  constructor(private readonly holder: HTMLElement) {}

  add(loss: number): void {
    const seconds = (performance.now() - this.#started) / 1000;
    this.#seconds.push(seconds);
    this.#losses.push(loss);
    if (this.#losses.length < 2 || seconds - this.#drawnAt < REDRAW_EVERY_S) return;
    const line = thinned(this.#seconds, this.#losses);
    this.#drawnAt = seconds;
    this.holder.hidden = false;
    this.#chart?.destroy();
    this.#chart = draw(this.holder, {
      x: { label: "seconds" },
      y: axisFor("loss", [line.y]),
      layers: [{ mark: "line", series: 0, ...line }],
    });
  }

  remove(): void {
    this.#chart?.destroy();
    this.holder.hidden = true;
  }
}
