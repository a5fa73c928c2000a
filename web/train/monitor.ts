import type uPlot from "uplot";
import { amount } from "../../src/common/format.js";
import type { Progress } from "../../src/index.js";
import { draw } from "../../src/report/browser/plot.js";
import { axisFor } from "../../src/report/chart.js";
import { thinned } from "../../src/report/statistics.js";
import { byId } from "../dom.js";

const REDRAW_EVERY_S = 0.25;

/** Shows how far a job has come, and draws its loss where it has one. */
export class Monitor {
  readonly #bar = byId<HTMLProgressElement>("progress");
  readonly #status = byId("status");
  readonly #holder = byId("loss");
  #started = 0;
  #drawnAt = 0;
  #seconds: number[] = [];
  #losses: number[] = [];
  #chart?: uPlot;

  get seconds(): number {
    return (performance.now() - this.#started) / 1000;
  }

  start(): void {
    this.#started = performance.now();
    this.#drawnAt = 0;
    this.#seconds = [];
    this.#losses = [];
    this.#bar.hidden = false;
    this.show({ stage: "starting", fraction: 0 });
  }

  show({ stage, fraction, loss }: Progress): void {
    if (fraction > 0) this.#bar.value = fraction;
    else this.#bar.removeAttribute("value");
    this.#status.textContent = `${stage[0].toUpperCase()}${stage.slice(1)}…${loss === undefined ? "" : ` loss ${amount(loss)}`}`;
    if (loss === undefined) return;
    this.#seconds.push(this.seconds);
    this.#losses.push(loss);
    if (this.#losses.length > 1 && this.seconds - this.#drawnAt > REDRAW_EVERY_S) this.#redraw();
  }

  finish(status: string): void {
    this.#bar.hidden = true;
    this.#holder.hidden = true;
    this.#status.textContent = status;
  }

  #redraw(): void {
    const line = thinned(this.#seconds, this.#losses);
    this.#drawnAt = this.seconds;
    this.#holder.hidden = false;
    this.#chart?.destroy();
    this.#chart = draw(this.#holder, {
      x: { label: "seconds" },
      y: axisFor("loss", [line.y]),
      layers: [{ mark: "line", series: 0, ...line }],
    });
  }
}
