import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { curveswarm, scratch } from "../support/cli.js";

const parsed = (csv) => Papa.parse<Record<string, string>>(csv, { header: true, skipEmptyLines: true }).data;
const run = (cwd, line) => curveswarm(line.split(" "), { cwd });
const cycle = (hour) => 20 + 5 * Math.sin((2 * Math.PI * hour) / 24);

function hourly(from, count, change = (value, _hour) => value) {
  const random = new Random(from);
  const rows = Array.from({ length: count }, (_, k) => ({
    timestamp: new Date(Date.UTC(2024, 0, 1, from + k)).toISOString(),
    temp: change(cycle(from + k) + 0.1 * random.normal(), from + k),
    volts: change(230, from + k),
  }));
  return Papa.unparse(rows);
}

/** Engines whose wear shows in one sensor, until they fail. */
function engines(lives, labelled = true) {
  const random = new Random(lives[0]);
  const rows = lives.flatMap((life, unit) =>
    Array.from({ length: life }, (_, k) => ({
      unit: `E${unit}`,
      cycle: k + 1,
      wear: (k - life) / 10 + 0.1 * random.normal(),
      ...(labelled && { rul: life - k }),
    })),
  );
  return Papa.unparse(rows);
}

test("a test file of just the next horizon is forecast from the training file's end", () => {
  const cwd = scratch({ "a.csv": hourly(0, 200), "b.csv": hourly(200, 12) });
  const { stdout, stderr } = run(
    cwd,
    "train a.csv --target temp --horizon 12 --test b.csv --seed 1 --json --report r.html",
  );
  expect(stderr).not.toMatch(/error/);
  const { scoredCases, metrics, warnings } = JSON.parse(stdout);
  expect([scoredCases, warnings]).toEqual([1, []]);
  expect(metrics.rmse).toBeLessThan(0.2);
});

test("a forecast is scored against the seasonal naive one, drawn, exported, and goes on past a new recording's end", async () => {
  const cwd = scratch({ "a.csv": hourly(0, 400), "b.csv": hourly(1000, 30) });
  const trained = run(
    cwd,
    "train a.csv --target temp --window 1d --horizon 3h --seed 1 --out m.json --report r.html",
  );
  expect(trained.stdout).toMatch(/forward backtest.*\n.*seasonal naive: the value 24 rows before/);
  expect(readFileSync(join(cwd, "r.html"), "utf8")).toMatch(/2024-01-17.*Backtest.*Error by lead/s);

  const rows = parsed(run(cwd, "predict m.json b.csv").stdout);
  expect(Object.keys(rows[0])).toEqual(["time", "prediction", "lower", "upper", "novelty"]);
  expect(rows.map(({ time }) => time)).toEqual([
    "2024-02-12T22:00:00.000Z",
    "2024-02-12T23:00:00.000Z",
    "2024-02-13T00:00:00.000Z",
  ]);
  expect(rows.map(({ prediction }) => Number(prediction))).toEqual(
    [1030, 1031, 1032].map((hour) => expect.closeTo(cycle(hour), 0)),
  );

  run(cwd, "export m.json --out m.mjs");
  const { forecast } = await import(pathToFileURL(join(cwd, "m.mjs")).href);
  const given = parsed(hourly(1000, 30));
  const values = { temp: given.map(({ temp }) => Number(temp)), volts: given.map(() => 230) };
  const [exported] = forecast({ curves: [{ t: given.map(({ timestamp }) => new Date(timestamp)), values }] });
  expect(exported.prediction).toEqual(rows.map(({ prediction }) => Number(prediction)));
  expect(exported.times[2]).toEqual(new Date(rows[2].time));
});

test("remaining life is scored by unit, and predicted for each window of a file without it", () => {
  const cwd = scratch({ "a.csv": engines([60, 45, 70, 52]), "b.csv": engines([12, 4], false) });
  const { stdout } = run(
    cwd,
    "train a.csv --target rul --window 10 --seed 1 --threads 1 --out m.json --json",
  );
  expect(JSON.parse(stdout)).toMatchObject({ cases: 191, folds: 4, metrics: { r2: expect.closeTo(1, 1) } });
  const predicted = run(cwd, "predict m.json b.csv");
  expect(
    parsed(predicted.stdout).map(({ unit, time, prediction }) => [unit, time, Number(prediction)]),
  ).toEqual([10, 11, 12].map((time) => ["E0", `${time}`, expect.closeTo(13 - time, -0.7)]));
  expect(predicted.stderr).toMatch(/Left out 1 unit shorter than one window/);
});

test("a detector states its rate, and raises the alarm when even a sensor that never moved does", () => {
  const sag = (value, hour) => (value === 230 && hour >= 1040 ? 200 : value);
  const cwd = scratch({ "a.csv": hourly(0, 400), "b.csv": hourly(1000, 48, sag) });
  const { stdout } = run(
    cwd,
    "train a.csv --task novelty --window 6 --false-alarm-rate 0.01 --seed 1 --out m.json --test b.csv --report r.html",
  );
  expect(stdout).toMatch(/false-alarm rate of 1%.*far more alarms than healthy cases should raise/s);
  expect(readFileSync(join(cwd, "r.html"), "utf8")).toMatch(/Novelty over time.*alarm \(1% false alarms\)/s);
  const rows = parsed(run(cwd, "predict m.json b.csv").stdout);
  expect(Object.keys(rows[0])).toEqual(["time", "prediction", "novelty", "contributors"]);
  expect(rows.slice(-8).map(({ prediction }) => prediction)).toEqual(new Array(8).fill("novel"));
  expect(rows.slice(0, -8).filter(({ prediction }) => prediction === "novel").length).toBeLessThan(4);
});
