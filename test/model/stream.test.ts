import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { exportJs, loadModel, parseDataset, train } from "../../src/index.js";
import { csvOf, iso, plantRows } from "../support/plant.js";

const quiet = { onWarning: () => {} };
const seeds = fc.nat(1e6);
const cycles = (elapsed) => elapsed;
const daily = (elapsed) => iso(86_400)(elapsed).slice(0, 10);
const DETECT = { task: "novelty", ignore: "state,life" };
const CLASSIFY = { target: "state", ignore: "life" };
const REGRESS = { target: "life", ignore: "state", task: "regress" };
const FORECAST = { target: "flow", ignore: "state,life" };

async function trained(rows, reading, options = {}) {
  const dataset = await parseDataset(csvOf(rows), { name: "a.csv", ...reading });
  const task = reading.task === "novelty" ? { task: "novelty" } : {};
  return train(dataset, { seed: 1, threads: 1, ...task, ...options });
}

async function batchOf(model, rows, options = {}) {
  const dataset = await parseDataset(csvOf(rows), { name: "b.csv", schema: model.schema });
  const details = model.predictInDetail(dataset, { ...quiet, ...options });
  return details.map((detail, i) => ({ ...(dataset.ids && { id: dataset.ids.values[i] }), ...detail }));
}

/** Kernels sum in 32 bits, and in another order for one case than for a block. */
function roughly(value) {
  if (typeof value === "number") return expect.closeTo(value, 3 - Math.log10(Math.max(1, Math.abs(value))));
  if (typeof value !== "object" || value instanceof Date) return value;
  if (Array.isArray(value)) return value.map(roughly);
  return Object.fromEntries(
    Object.entries(value).map(([key, part]) => [key, key === "time" ? part : roughly(part)]),
  );
}
const byUnit = (details) => details.toSorted((a, b) => `${a.id}`.localeCompare(b.id));

function pushed(stream, rows) {
  return rows.flatMap((row) => {
    const detail = stream.push(row);
    return detail ? [{ ...(row.unit && { id: row.unit }), ...detail }] : [];
  });
}

const withoutGaps = (rows) => rows.map((row) => ({ ...row, flow: row.flow ?? 20 }));
const stacked = (rows) =>
  rows.flatMap(({ unit, time, pressure, flow, state }, k) =>
    Object.entries({ pressure, ...(k % 3 > 0 && { flow }) }).map(([channel, value]) => ({
      unit,
      time,
      channel,
      value,
      state,
    })),
  );
const LINEAR = { model: "feedforward", iterations: 5 };

describe.each([
  ["a detector of rows", {}, { ...DETECT, window: 6 }],
  ["a detector of one row", { time: (k) => 1.7e9 + 60 * k }, { ...DETECT, window: 1 }],
  [
    "a detector of a duration at irregular times",
    { irregular: true },
    { ...DETECT, window: "8min", step: "150s" },
  ],
  [
    "a detector with times of day",
    { time: (k) => iso(900)(k + 70).slice(11, 19) },
    { ...DETECT, window: "2h" },
  ],
  ["a classifier at irregular times", { irregular: true }, { ...CLASSIFY, window: 8, step: 3 }],
  [
    "derived remaining life",
    { time: cycles },
    { ignore: "state,life", remainingLife: 30, window: 30, step: 2 },
  ],
  ["a classifier of a duration", {}, { ...CLASSIFY, window: "10min", step: 2 }],
  ["a classifier of periods", { time: daily }, { ...CLASSIFY, window: 5, step: 2, absent: "gap" }],
  ["a model of remaining life", { time: cycles, units: 12 }, { ...REGRESS, window: 10 }],
  [
    "a process network",
    { irregular: true },
    { ...REGRESS, window: "9min" },
    { model: "process", iterations: 5 },
  ],
  [
    "a detector of stacked channels",
    {},
    { task: "novelty", ignore: "state", window: 6, step: 2 },
    {},
    stacked,
  ],
  ["a forecaster", { time: daily, rows: 60 }, { ...FORECAST, horizon: 3, step: 2 }, {}, withoutGaps],
  ["a forecaster with a window", { time: cycles }, { ...FORECAST, window: 8, horizon: 2 }, LINEAR],
  ["a forecaster at irregular times", { irregular: true }, { ...FORECAST, window: "9min", horizon: "3min" }],
  ["a forecaster of zeros", { time: daily }, { ...FORECAST, window: 7, horizon: 2, absent: "zero" }],
  ["a forecaster of two targets", { time: daily }, { ...FORECAST, target: "flow,pressure", horizon: 2 }],
])("%s", (_, plant, reading, options = {}, reshape = (rows) => rows) => {
  test("streams what it predicts in a batch", async () => {
    const model = await trained(reshape(plantRows(1, plant)), reading, options);
    const faults = fc.record({ absent: fc.constantFrom(0, 0.15), gaps: fc.constantFrom(0, 0.1) });
    const property = fc.asyncProperty(seeds, faults, async (seed, fault) => {
      const rows = reshape(plantRows(seed, { ...plant, ...fault, units: 3, rows: 20 }));
      const timeOf = ({ time }) => time.toISOString().slice(0, 10);
      const present = new Set(rows.map(({ unit, time }) => `${unit} ${time}`));
      // An absent period has no row to answer.
      const expected = (await batchOf(model, rows)).filter(
        (detail) => !reading.absent || present.has(`${detail.id} ${timeOf(detail)}`),
      );
      const stream = model.stream(quiet);
      const all = [...stream.pushAll(rows), ...stream.end()];
      expect(all.length).toBeGreaterThan(2);
      expect(byUnit(all)).toEqual(roughly(byUnit(expected)));
      const single = model.stream(quiet);
      expect([...pushed(single, rows), ...single.end()]).toEqual(roughly(all));
    });
    await fc.assert(property, { numRuns: 6, endOnFailure: true });
  });
});

test("a model of a table answers every row, with its categories, dates, gaps and fill values", async () => {
  const table = (seed) =>
    plantRows(seed, { gaps: 0.1, time: daily }).map(({ unit: _, ...row }, k) => ({
      ...row,
      flow: k % 9 === 0 ? -999 : k % 13 === 0 ? "offline" : row.flow,
    }));
  const model = await trained(table(1), {
    target: "life",
    task: "regress",
    layout: "table",
    missing: "offline",
  });
  const rows = table(2);
  expect(pushed(model.stream({ ...quiet, level: 0.5 }), rows)).toEqual(
    roughly(await batchOf(model, rows, { level: 0.5 })),
  );
});

test("sales are summed by the day, which is answered when the next one begins", async () => {
  const sales = (seed) =>
    plantRows(seed, { time: iso(20_000), irregular: true, units: 1, rows: 200 }).map(({ time, life }) => ({
      time,
      sold: 1 + (life % 3),
    }));
  const model = await trained(sales(1), { target: "sold", window: 7, horizon: 2, sum: "day" });
  const rows = sales(2);
  const days = new Set(rows.map(({ time }) => time.slice(0, 10)));
  const expected = (await batchOf(model, rows)).filter(({ time }) =>
    days.has(time.toISOString().slice(0, 10)),
  );
  const stream = model.stream(quiet);
  expect(pushed(stream, rows)).toEqual(roughly(expected.slice(0, -1)));
  expect(stream.end()).toEqual(roughly(expected.slice(-1)));
});

test("regular rows that cover a first or last day only in part are not summed", async () => {
  const meter = (from, count) =>
    Array.from({ length: count }, (_, k) => ({ time: iso(3600)(from + k), used: 1 + ((k * k) % 7) }));
  const model = await trained(meter(0, 24 * 60), { target: "used", window: 3, horizon: 1, sum: "day" });
  for (const rows of [meter(0, 240), meter(7, 240)]) {
    const stream = model.stream(quiet);
    expect([...stream.pushAll(rows), ...stream.end()]).toEqual(roughly(await batchOf(model, rows)));
  }
});

test.each([
  ["days, some of them absent", { time: daily, absent: 0.1 }, { horizon: 3 }],
  ["steps", { time: cycles }, { horizon: 3, season: 19 }],
  ["irregular times", { irregular: true }, { horizon: "3min" }],
])("a forecaster of %s needs no more history than a stream keeps", async (_, plant, reading) => {
  const series = (seed, rows) =>
    plantRows(seed, { ...plant, units: 1, rows }).map(({ time, flow }) => ({ time, flow }));
  const model = await trained(series(1, 200), { target: "flow", step: 97, ...reading });
  const rows = series(2, 1500);
  const stream = model.stream(quiet);
  expect([...stream.pushAll(rows), ...stream.end()]).toEqual(roughly(await batchOf(model, rows)));
});

test("a forecast waits for its known inputs, whose rows are completed later", async () => {
  const planned = (row) => ({ ...row, flow: null });
  const shop = (seed) =>
    plantRows(seed, { time: daily, units: 1, rows: 90 }).map(({ time, pressure, flow, state }) => ({
      time,
      pressure,
      flow,
      state,
    }));
  const model = await trained(shop(1), { target: "flow", horizon: 2, known: "pressure,state" });
  const rows = shop(2).slice(0, 40);
  const warnings = [];
  const stream = model.stream({ onWarning: (message) => warnings.push(message) });
  expect(stream.pushAll([...rows.slice(0, 30), planned(rows[30])])).toEqual([]);
  for (let k = 30; k < 38; k++) {
    const file = [...rows.slice(0, k), planned(rows[k]), planned(rows[k + 1])];
    expect(stream.push(planned(rows[k + 1]))).toEqual(roughly((await batchOf(model, file)).at(-1)));
    expect(stream.push(rows[k])).toBeUndefined();
  }
  expect(warnings).toEqual([]);
  stream.end();
  expect(warnings).toEqual([expect.stringMatching(/No forecast follows.*"pressure", "state"/)]);
});

test.each(["window-classes", "forecast", "trees-trends-age"])(
  "the saved model %s streams, also as a module",
  async (name) => {
    const fixture = JSON.parse(
      readFileSync(new URL(`../fixtures/models/${name}.json`, import.meta.url), "utf8"),
    );
    const model = loadModel(fixture.model);
    const { curves, rows: constants } = fixture.input;
    const rows = curves.flatMap(({ t, values }, unit) =>
      t.map((time, k) => ({
        id: unit,
        time,
        ...Object.fromEntries(model.schema.channels.map(({ name }, c) => [name, values[c][k]])),
        ...constants?.[unit],
      })),
    );
    const source = Buffer.from(await exportJs(model, quiet)).toString("base64");
    for (const { stream } of [
      { stream: (options) => model.stream(options) },
      await import(`data:text/javascript;base64,${source}`),
    ])
      expect(pushed(stream(quiet), rows)).toEqual(roughly(model.predictInDetail(fixture.input, quiet)));
  },
);

describe("rows that are wrong", async () => {
  const rows = plantRows(2, { units: 2, rows: 150 });
  const model = await trained(plantRows(1), { ...DETECT, window: 5, step: 2 });
  const periodic = await trained(plantRows(1), { ...DETECT, window: 5, step: 2, absent: "gap" });
  function run(one, given) {
    const warnings = [];
    const stream = one.stream({ onWarning: (message) => warnings.push(message) });
    const answers = given.map((row) => stream.push(row));
    return { answers, warnings: warnings.filter((message) => !/training range/.test(message)) };
  }
  const minutesLater = (row, minutes) => ({
    ...row,
    time: new Date(Date.parse(row.time) + 60_000 * minutes),
  });
  const SPOILERS = [
    (row) => ({ ...row, flow: "high" }),
    (row) => ({ ...row, flow: Infinity }),
    (row) => ({ ...row, pressure: {} }),
    (row) => ({ ...row, time: "2024-02-30" }),
    (row) => ({ ...row, time: 12 }),
    (row) => ({ ...row, time: new Date(Number.NaN) }),
    (row) => ({ ...row, unit: null }),
    ({ time: _, ...row }) => row,
    (row) => minutesLater(row, -1),
    (row) => minutesLater(row, -3),
    (row) => minutesLater(row, -1e7),
    () => null,
    () => "text",
  ];

  test("a bad or late row is reported, and changes no other answer", () => {
    const spoilt = fc.uniqueArray(fc.tuple(fc.integer({ min: 20, max: 250 }), fc.constantFrom(...SPOILERS)), {
      selector: ([at]) => at,
    });
    const property = fc.property(fc.constantFrom(model, periodic), spoilt, (one, places) => {
      const spoilers = new Map(places);
      const given = rows.flatMap((row, k) => (spoilers.has(k) ? [spoilers.get(k)(row), row] : [row]));
      const { answers, warnings } = run(one, given);
      const bad = [...given.keys()].filter((k) => !rows.includes(given[k]));
      expect(warnings.map((message) => Number(/^Left out row (\d+): /.exec(message)[1]) - 1)).toEqual(bad);
      expect(answers.filter(Boolean)).toEqual(run(one, rows).answers.filter(Boolean));
    });
    fc.assert(property, { numRuns: 15 });
  });

  test("one time far in the future changes no other answer", () => {
    const leaps = fc.constantFrom(30.5, 60, 1e4, 4e9);
    const property = fc.property(fc.constantFrom(model, periodic), fc.nat(250), leaps, (one, at, minutes) => {
      const { answers, warnings } = run(one, rows.toSpliced(at, 0, minutesLater(rows[at], minutes)));
      expect(answers.toSpliced(at, 1)).toEqual(run(one, rows).answers);
      expect(warnings.at(-1)).toMatch(/The time went back|not on the model's calendar/);
      expect(warnings.length).toBeLessThan(3);
    });
    fc.assert(property, { numRuns: 15, examples: [[model, 0, 1e4]] });
  });

  test("however many wrong times come together, the stream recovers", () => {
    const own = rows.filter(({ unit }) => unit === "u0").slice(0, 150);
    const wrong = fc.array(fc.constantFrom(-1e7, -500, 500, 501, 1e4, 1e6, 1e8), {
      minLength: 1,
      maxLength: 6,
    });
    const property = fc.property(fc.nat(25), wrong, (at, minutes) => {
      const given = own.toSpliced(at, 0, ...minutes.map((later) => minutesLater(own[at], later)));
      expect(run(model, given).answers.slice(-10).filter(Boolean)).toHaveLength(5);
    });
    fc.assert(property, { numRuns: 100 });
    const twice = own.toSpliced(20, 0, minutesLater(own[20], 1e4), minutesLater(own[20], 1e6));
    expect(run(model, twice).answers.slice(23)).toEqual(run(model, own).answers.slice(21));
  });

  test("rows that are sent again are late, but a clock that stays back is followed", () => {
    const own = rows.filter(({ unit }) => unit === "u0").slice(0, 150);
    const again = run(model, [...own.slice(0, 120), ...own.slice(50, 120), ...own.slice(120)]);
    expect(again.answers.filter(Boolean)).toEqual(run(model, own).answers.filter(Boolean));
    expect(again.warnings).toHaveLength(70);
    const reset = run(model, [...own.map((row) => minutesLater(row, 1e5)), ...own]);
    expect(reset.answers.slice(-50)).toEqual(run(model, own).answers.slice(-50));
  });

  test("readings too large to add up cost no other unit its answers", () => {
    const huge = rows.map((row, k) => (row.unit === "u1" ? { ...row, flow: 1.7e308 * (-1) ** k } : row));
    const ofFirst = (given) =>
      model
        .stream(quiet)
        .pushAll(given)
        .filter(({ id }) => id === "u0");
    expect(ofFirst(huge)).toEqual(roughly(ofFirst(rows)));
  });

  test("rows at another rate are reported", () => {
    const { warnings } = run(model, plantRows(2, { time: iso(600) }));
    expect(warnings).toEqual([
      expect.stringMatching(/a row every 10min, but the model counts rows that were 1min apart/),
    ]);
  });

  test("a misspelt input is no gap, and a unit that has ended starts anew", () => {
    const misspelt = run(
      model,
      rows.slice(0, 30).map(({ flow, ...row }) => ({ ...row, flwo: flow })),
    );
    expect(misspelt.answers.filter(Boolean)).toEqual([]);
    expect(misspelt.warnings[0]).toBe('Left out row 1: it lacks "flow", which the model takes as input.');
    const stream = model.stream(quiet);
    const first = pushed(stream, rows).filter(({ id }) => id === "u0");
    stream.end("u0");
    expect(
      pushed(
        stream,
        rows.filter(({ unit }) => unit === "u0"),
      ),
    ).toEqual(first);
  });
});

test.each([
  ["no times", undefined, (k) => new Date(1.7e12 + 60_000 * k)],
  ["numbers that look like Unix time", (k) => 1.7e12 + 1000 * k, (k) => 1.7e12 + 1000 * k],
  ["dates", (k) => new Date(1.7e12 + 1000 * k), (k) => 1.7e9 + k],
])("a model that was trained in memory on %s streams", async (_, trainedTime, time) => {
  const flows = plantRows(1, { units: 1, rows: 100 }).map(({ flow }) => flow);
  const curves = [{ values: flows, t: trainedTime && flows.map((_, k) => trainedTime(k)) }];
  const model = await train({ curves }, { task: "novelty", window: 5, seed: 1, threads: 1 });
  const rows = flows.map((value, k) => ({ time: time(k), value }));
  const novelties = (details) => details.map(({ novelty }) => novelty);
  const expected = roughly(novelties(model.predictInDetail({ curves })));
  const wrong = [rows[20], { value: 1, time: time(1e6) }];
  const given = [...rows.slice(0, 30), ...wrong, ...rows.slice(30)];
  expect(novelties(model.stream(quiet).pushAll(given)).toSpliced(26, 1)).toEqual(expected);
  expect(novelties(model.stream().pushAll(flows.map((value) => [value])))).toEqual(expected);
});

test("a model of whole curves does not stream", async () => {
  const { model } = JSON.parse(
    readFileSync(new URL("../fixtures/models/auto-classes.json", import.meta.url), "utf8"),
  );
  expect(() => loadModel(model).stream()).toThrow(/takes whole curves/);
});

test("`latest` gives each unit's last window", async () => {
  const model = await trained(plantRows(1, { time: cycles }), { ...REGRESS, window: 5 }, LINEAR);
  const rows = plantRows(2, { time: cycles });
  const all = await batchOf(model, rows);
  const dataset = await parseDataset(csvOf(rows), { schema: model.schema });
  const expected = all.filter(({ id }, i) => id !== all[i + 1]?.id);
  expect(expected).toHaveLength(3);
  expect(model.predictInDetail(dataset, { ...quiet, latest: true })).toEqual(roughly(expected));
  expect(model.predict(dataset, { ...quiet, latest: true })).toEqual(
    roughly(expected.map((one) => one.prediction)),
  );
});
