import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { curveswarm, scratch } from "../support/cli.js";

const FORMULA = "=<b>flow";
const timeAt = (hour) => new Date(Date.UTC(2024, 0, 1, hour)).toISOString().slice(0, 16).replace("T", " ");

/** Eight sensors, of which the last jumps at hour `from`. */
function plant(hours, seed, from = Infinity, labels?: [name: string, healthy: string, faulty: string]) {
  const random = new Random(seed);
  const names = ["level", "speed", "volts", "amps", "heat", "noise", "load", FORMULA];
  const rows = Array.from({ length: hours }, (_, hour) => [
    timeAt(hour),
    ...names.map((name) => (random.normal() + (name === FORMULA && hour >= from ? 30 : 0)).toFixed(3)),
    ...(labels ? [labels[hour < from ? 1 : 2]] : []),
  ]);
  return `${[["time", ...names, ...(labels?.slice(0, 1) ?? [])], ...rows].join("\n")}\n`;
}

function trained(files) {
  const cwd = scratch({ "healthy.csv": plant(600, 1), ...files });
  const run = (line) => curveswarm(line.split(" "), { cwd });
  run(
    "train healthy.csv --task novelty --window 3 --false-alarm-rate 0.01 --seed 1 --threads 1 --out m.json",
  );
  return { run, read: (name) => readFileSync(join(cwd, name), "utf8") };
}

const EPISODE = /2024-01-02 16:00 +2024-01-03 11:00 +20 +=<b>flow/;

test("predict names the sensor at fault as text, and sums up the episodes", () => {
  const { stdout, stderr } = trained({ "later.csv": plant(60, 2, 40) }).run("predict m.json later.csv");
  const lines = stdout.trimEnd().split("\n");
  expect(lines[0]).toBe("time,prediction,novelty,contributors");
  expect(lines.at(-1)).toMatch(/,novel,[^,]+,'=<b>flow$/);
  expect(stderr).toMatch(EPISODE);
});

test("evaluate scores against a column or a file of labels, and asks where they are ambiguous", () => {
  const { run } = trained({
    "numbers.csv": plant(60, 2, 40, ["fault", "0", "4"]),
    "signs.csv": plant(60, 2, 40, ["y", "1", "-1"]),
    "notes.csv": plant(60, 2, 40, ["note", "", "leak"]),
    "plain.csv": plant(60, 2, 40),
    "labels.csv": `${"0\n".repeat(40)}${"1\n".repeat(20)}`,
  });
  for (const line of [
    "numbers.csv --target fault",
    "signs.csv --target y",
    "notes.csv --target note --healthy blank",
    "plain.csv --targets labels.csv",
  ]) {
    const { stdout, stderr } = run(`evaluate m.json ${line} --json`);
    expect(stdout, stderr).not.toBe("");
    expect(JSON.parse(stdout)).toMatchObject({ cases: 58, metrics: { detectionRate: 1, delay: 0, auc: 1 } });
  }
  expect(run("evaluate m.json numbers.csv --target fault").stdout).toMatch(
    /"fault" is "0": 38 cases, beside 20 faulty. Fault periods with an alarm: 1 of 1/,
  );
  expect(run("evaluate m.json notes.csv --target note")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--healthy blank"),
  });
  const { stdout } = run("evaluate m.json plain.csv");
  expect(stdout).toMatch(EPISODE);
  expect(stdout).not.toMatch(/false.alarm/);
});

test("the report draws the sensor at fault, though it is the last column", () => {
  const { run, read } = trained({ "later.csv": plant(60, 2, 40, ["fault", "0", "1"]) });
  run("evaluate m.json later.csv --target fault --report r.html");
  const page = read("r.html");
  expect(page).toMatch(/Delay in rows.*labelled faulty.*Episodes.*2024-01-02 16:00.*healthy range/s);
  expect(page).toMatch(/behind the alarms(?:(?!<figcaption>).)*<figcaption><b>=(&lt;|&#60;)b/s);
  expect(page).not.toMatch(/matter most|<b>flow/);
});

test("a table of rows that run backwards in time has the same episodes and delay", () => {
  const [header, ...rows] = plant(60, 2, 40, ["fault", "0", "1"]).trimEnd().split("\n");
  const cwd = scratch({ "healthy.csv": plant(200, 1), "later.csv": [header, ...rows.reverse()].join("\n") });
  const run = (line) => curveswarm(line.split(" "), { cwd });
  run(
    "train healthy.csv --task novelty --layout table --false-alarm-rate 0.01 --seed 1 --threads 1 --out m.json",
  );
  const { faults, episodes } = JSON.parse(run("evaluate m.json later.csv --target fault --json").stdout);
  const span = { first: 19, last: 0, start: "2024-01-02T16:00:00.000Z", end: "2024-01-03T11:00:00.000Z" };
  expect(faults).toEqual([{ ...span, cases: 20, delay: 0 }]);
  expect(episodes.at(-1)).toMatchObject({ ...span, alarms: 20 });
  expect(run("predict m.json later.csv").stderr).toMatch(/2024-01-02T16:00:00Z +2024-01-03T11:00:00Z +20/);
});

test("the labels of a table's rows may be in a second file", () => {
  const cwd = scratch({
    "healthy.csv": plant(200, 1),
    "later.csv": plant(60, 2, 40),
    "labels.csv": `state\n${"normal\n".repeat(37)}${"fault\n".repeat(23)}`,
  });
  const run = (line) => curveswarm(line.split(" "), { cwd });
  run(
    "train healthy.csv --task novelty --layout table --false-alarm-rate 0.01 --seed 1 --threads 1 --out m.json",
  );
  expect(
    JSON.parse(run("evaluate m.json later.csv --targets labels.csv --json").stdout).metrics,
  ).toMatchObject({
    detectionRate: 20 / 23,
    delay: 3,
  });
});

/** Pumps whose sensors read in whole numbers, so that rows repeat. The valve opens at hour `from` in the first. */
function pumps(units, hours, from = Infinity) {
  const random = new Random(hours);
  const rows = Array.from({ length: hours }, (_, hour) =>
    units.map((unit, k) => [
      unit,
      timeAt(hour),
      ...[20, 50].map((level) => Math.round(level + 2 * random.normal())),
      Number(k === 0 && hour >= from),
    ]),
  );
  return `${["unit,time,heat,flow,valve", ...rows.flat()].join("\n")}\n`;
}

test("a sensor that never moved in any unit is still watched", () => {
  const cwd = scratch({ "healthy.csv": pumps(["a", "b"], 200), "later.csv": pumps(["a", "b"], 60, 40) });
  const run = (line) => curveswarm(line.split(" "), { cwd });
  run("train healthy.csv --task novelty --window 3 --seed 1 --threads 1 --out m.json");
  expect(run("predict m.json later.csv --latest").stdout).toMatch(/^a,[^,]+,novel,[^,]+,valve$/m);
});

test.each([
  [["a", "b"], "400 held-out cases in 2 folds"],
  [["a"], "200 held-out cases in 5 folds"],
])("a table of the units %s is scored, though its rows repeat", (units, scored) => {
  const cwd = scratch({ "healthy.csv": pumps(units, 200) });
  const line = "train healthy.csv --task novelty --layout table --id unit --seed 1 --threads 1";
  expect(curveswarm(line.split(" "), { cwd }).stdout).toContain(scored);
});

test("train scores a test file against labels that the healthy file lacks", () => {
  const cwd = scratch({
    "healthy.csv": plant(200, 1),
    "later.csv": plant(60, 2, 40, ["note", "running", "leak"]),
  });
  const line =
    "train healthy.csv --task novelty --window 3 --threads 1 --test later.csv --test-target note --healthy running --json";
  expect(JSON.parse(curveswarm(line.split(" "), { cwd }).stdout)).toMatchObject({
    labels: { name: "note", healthy: ["running"] },
    metrics: { detectionRate: 1, delay: 0 },
  });
});
