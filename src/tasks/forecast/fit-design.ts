import { DAY } from "../../data/calendar/dates.js";
import type { Dataset } from "../../data/dataset.js";
import { rowsIn } from "../../data/windows/windowing.js";
import { cyclesOf } from "../../features/dates.js";
import { fitOrdinal } from "../../features/ordinal.js";
import { spreadCases } from "../../math/matrix.js";
import { mean, median, moments, quantiles } from "../../math/statistics.js";
import { seriesOf } from "./backtest.js";
import { fitEffects, fitKnownCodes } from "./fit-effects.js";
import type { Design } from "./origin.js";
import { seasonsIn, windowsOf } from "./table.js";

/** A history holds this many of the longest cycles or windows, within these rows, but never fewer than three cycles. */
const HISTORY = { cycles: 8, least: 500, most: 1500 };
const SAMPLE_SERIES = 1000;

export async function fitDesign(dataset: Dataset, target: number): Promise<Design> {
  const { windowing, panel } = windowsOf(dataset);
  const seasons = seasonsIn(windowing);
  const window = Math.max(1, rowsIn(windowing.window, windowing.spacing));
  const longest = Math.max(window, seasons.at(-1) ?? 0);
  const history = Math.max(HISTORY.least, 3 * longest, Math.min(HISTORY.cycles * longest, HISTORY.most));
  const series = seriesOf(dataset);
  const sample = Array.from(spreadCases(series.length, SAMPLE_SERIES), (unit) => series[unit]);
  const steps = sample.map(({ targets }) => meanStep(targets[target]));
  const sizes = sample.map(({ targets }) => moments(targets[target].map(Math.abs)).mean);
  const usual = (each: number[]): number =>
    median(each.filter((value) => value > 0 && value < Infinity)) ?? 0;
  const others = sample.map(({ targets, past }) => [
    ...targets.toSpliced(target, 1),
    ...past.map((own) => own.subarray(0, targets[0].length)),
  ]);
  const known = fitKnownCodes(series);
  const clock = sample.reduce((a, b) => (b.targets[0].length > a.targets[0].length ? b : a)).clock;
  const step = clock && (clock[clock.length - 1] - clock[0]) / (clock.length - 1);
  const cycles =       clock && step
        ? cyclesOf(clock)
            .map(({ period }) => period)
            .filter((period) => period > 2 * step)
        : [];
  return {
    target,
    history,
    window,
    seasons,
    cycles,
    known,
    effects: await fitEffects(series, target, known, seasons, cycles.includes(DAY)),
    pastScales: others[0].map((_, c) => usual(others.map((own, unit) => steps[unit] / meanStep(own[c])))),
    columns: fitOrdinal({ size: panel.series.length, channels: [], columns: panel.columns }),
    usualStep: {
      relative: usual(steps.map((step, unit) => step / sizes[unit])),
      least: (quantiles(steps.filter(Boolean), [0.1])[0] || 1e-9 * mean(sizes)) / 2 || 1e-9,
    },
  };
}

function meanStep(values: Float64Array): number {
  const readings = values.filter((value) => !Number.isNaN(value));
  return mean(readings.subarray(1).map((value, t) => Math.abs(value - readings[t]))) || 0;
}
