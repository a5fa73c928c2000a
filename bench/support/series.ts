// Series to forecast: real ones from the vega-datasets package, and simulated ones.
import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { Random } from "../../dist/common/random.js";

export interface Series {
  name: string;
  values: number[];
  dates?: Date[];
  window: number;
  horizon: number;
}

const REAL: [name: string, file: string, column: string, window: number, horizon: number][] = [
  ["CO₂ at Mauna Loa, monthly", "co2-concentration.csv", "CO2", 24, 12],
  ["Seattle's highest temperature, daily", "seattle-weather.csv", "temp_max", 30, 7],
  ["Seattle's wind, daily", "seattle-weather.csv", "wind", 14, 1],
  ["Seattle's normal temperature, hourly", "seattle-weather-hourly-normals.csv", "temperature", 48, 24],
  ["Global temperature, yearly", "global-temp.csv", "temp", 10, 3],
  ["US employment, monthly", "us-employment.csv", "nonfarm", 12, 3],
  ["S&P 500, daily", "sp500-2000.csv", "close", 20, 5],
];

export function realSeries(): Series[] {
  return REAL.map(([name, file, column, window, horizon]) => {
    const text = readFileSync(
      new URL(`../../node_modules/vega-datasets/data/${file}`, import.meta.url),
      "utf8",
    );
    const { data, meta } = Papa.parse<Record<string, string>>(text, { header: true, skipEmptyLines: true });
    const dates = data.map((row) => new Date(row[meta.fields?.[0] ?? ""].replace(/T[\d:]+$/, "$&Z")));
    return { name, values: data.map((row) => Number(row[column])), dates, window, horizon };
  });
}

/** dx/dt = 0.2·x(t−17)/(1 + x(t−17)¹⁰) − 0.1·x, by Euler steps of 0.1, read at whole times after 500. */
export function mackeyGlass(count: number): number[] {
  const x: number[] = new Array(171).fill(1.2);
  while (x.length < 10 * (count + 500)) {
    const [now, then] = [x[x.length - 1], x[x.length - 171]];
    x.push(now + 0.1 * ((0.2 * then) / (1 + then ** 10) - 0.1 * now));
  }
  return Array.from({ length: count }, (_, k) => x[10 * (k + 500)]);
}

export function randomWalk(count: number, seed: number): number[] {
  const random = new Random(seed);
  let level = 0;
  return Array.from({ length: count }, () => {
    level += random.normal();
    return level;
  });
}
