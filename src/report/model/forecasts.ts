import { amount, percent } from "../../common/format.js";
import { counted, listOf, quote } from "../../common/text.js";
import { type Dataset, subset } from "../../data/dataset.js";
import { knownColumns } from "../../data/windows/known.js";
import { timeInWords } from "../../data/windows/times.js";
import { DEFAULT_LEVEL } from "../../ensemble/calibration.js";
import type { Model } from "../../model/model.js";
import { windowsOf } from "../../tasks/forecast/series.js";
import type { Forecast } from "../../tasks/task.js";
import { table } from "../blocks.js";
import { charts } from "../chart.js";
import { digitsToTellApart, nameOf, shownOf } from "../format.js";
import { type Html, html } from "../html.js";
import type { Section } from "../page.js";
import { extent } from "../statistics.js";
import { backtest } from "./backtest.js";
import { recordingAxis } from "./recording.js";
import { leftOutOf, MOST_SERIES, type Series, seriesBySize, seriesChart, seriesName } from "./series.js";
import type { Subject } from "./subject.js";

const MOST_ROWS = 52;

export function forecasts({ model, shown, test, scored }: Subject): Section | undefined {
  const latest = test ?? shown;
  const future = latest?.windows && pastTheEnd(model, latest, scored?.level ?? DEFAULT_LEVEL);
  return (
    (future ?? scored) && { title: "Forecasts", body: html`${future}${scored && backtest(model, scored)}` }
  );
}

/** What follows the end of the largest series, drawn and listed. */
function pastTheEnd(model: Model, latest: Dataset, level: number): Html | undefined {
  const all = seriesBySize(latest);
  const ready = all.filter((series) => lackedBy(series).length === 0);
  const lacking = withoutForecast(all, all.length - ready.length);
  if (ready.length === 0) return lacking;

  const list = ready.slice(0, MOST_SERIES).map((series) => {
    const ofTargets = model.forecast(subset(latest, [series.last]), { level, onWarning() {} });
    return { series, forecast: ofTargets[series.target] };
  });
  const { times, lower } = list[0].forecast;
  const band = lower && ` The band should hold ${percent(level)} of the values to come.`;
  return html`<p>The expected values up to ${counted(times.length, "period")} ahead.${band}${leftOutOf(list, ready)}</p>${lacking}
${charts(list.map(({ series, forecast }) => seriesChart(model, series, [{ ...forecast, index: series.last }], level)))}
${times.length > MOST_ROWS && html`<p>${shownOf(MOST_ROWS, times.length, "periods in the tables")}</p>`}
<div class="listings">${list.map(({ series, forecast }) => listing(model, series, forecast))}</div>`;
}

/** The known inputs that a series lacks somewhere in the horizon after its end. */
function lackedBy({ dataset, last }: Series): string[] {
  const { panel, units, rows, windowing } = windowsOf(dataset);
  const { known } = panel.series[units[last]];
  const next = rows[last] + 1;
  return knownColumns(windowing).filter((_, c) =>
    known[c].subarray(next, next + panel.horizon).some(Number.isNaN),
  );
}

function withoutForecast(all: readonly Series[], count: number): Html | undefined {
  if (count === 0) return undefined;
  const names = [...new Set(all.flatMap(lackedBy))].map((name) => quote(nameOf(name)));
  const whose =
    count < all.length && ` for ${count.toLocaleString("en")} of ${all.length.toLocaleString("en")} series`;
  return html`<p>There is no forecast past the end of the data${whose}, since it needs the coming values of ${listOf(names, 8)}. Add rows that hold them, and leave the target empty.</p>`;
}

function listing(model: Model, series: Series, { times, prediction, lower, upper }: Forecast): Html {
  const windows = windowsOf(series.dataset);
  const columns = lower && upper ? [prediction, lower, upper] : [prediction];
  const written = alike(columns);
  const header = [recordingAxis(model, windows).label, "Forecast", "Lower", "Upper"];
  const rows = times
    .slice(0, MOST_ROWS)
    .map((time, lead) => [
      timeInWords(time, windows, series.last),
      ...columns.map((values) => written(values[lead])),
    ]);
  return html`<div><b>${seriesName(series)}</b>${table(header.slice(0, 1 + columns.length), rows)}</div>`;
}

/** Writes numbers with the same decimals, enough to tell the least and the greatest of these apart. */
function alike(columns: number[][]): (value: number) => string {
  const [least, most] = extent(columns);
  const size = Math.max(-least, most);
  const digits = digitsToTellApart(size, size - (most - least));
  if (!(size >= 1e-4 && size < 1e12)) return (value) => amount(value, digits);
  const decimals = Math.max(0, digits - 1 - Math.floor(Math.log10(size)));
  return new Intl.NumberFormat("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals })
    .format;
}
