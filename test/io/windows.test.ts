import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readingsAt } from "../../src/data/readings.js";
import { schemaOf } from "../../src/data/schema.js";
import { windowsOf } from "../../src/data/windows/recordings.js";
import { thinned } from "../../src/data/windows/select.js";
import { timeOf } from "../../src/data/windows/times.js";
import { toExtent } from "../../src/data/windows/windowing.js";
import { parseDataset } from "../../src/index.js";
import { conform } from "../../src/io/conform.js";
import { recordingOf } from "../../src/io/recordings.js";

const curvesOf = (channel, part = "values") =>
  Array.from(channel.length, (_, i) => Array.from(readingsAt(channel, i)[part]));
const cut = (cases, options, target?) => windowsOf(recordingOf(cases), options, target);
const HOURLY = `timestamp,load,state
2024-03-01 00:00,1,ok
2024-03-01 01:00,2,ok
2024-03-01 02:00,,ok
2024-03-01 03:00,4,hot
2024-03-01 04:00,5,hot
2024-03-01 07:00,8,ok
2024-03-01 08:00,9,hot
`;

describe("windows", () => {
  test("are the slices that a plain loop takes, and never cross units", () => {
    // Each interval is at least half as long again as the last, so the times follow no calendar.
    const gaps = fc
      .array(fc.integer({ min: 0, max: 3 }), { minLength: 9, maxLength: 30 })
      .map((extras) => extras.map((extra, k) => 2 ** k * 8 + extra));
    const size = fc.integer({ min: 1, max: 4 });
    fc.assert(
      fc.property(
        fc.array(gaps, { minLength: 1, maxLength: 3 }),
        size,
        size,
        size,
        (units, window, step, horizon) => {
          const curves = units.map((own, unit) => ({
            t: own.map((_, k) => own.slice(0, k).reduce((a, b) => a + b, 0)),
            values: own.map((_, k) => 100 * unit + k),
          }));
          const expected = curves.flatMap(({ t, values }) =>
            [...t.keys()]
              .filter((end) => end >= window - 1 && ((end - window + 1) % step === 0 || end === t.length - 1))
              .map((end) => ({
                times: t.slice(end - window + 1, end + 1).map((time) => time - t[end]),
                past: values.slice(end - window + 1, end + 1),
                next: end + horizon < t.length ? values.slice(end + 1, end + 1 + horizon) : [],
              })),
          );
          const { channels, target } = cut({ curves }, { window, step, horizon });
          expect(curvesOf(channels[0])).toEqual(expected.map(({ past }) => past));
          expect(curvesOf(channels[0], "times")).toEqual(expected.map(({ times }) => times));
          expect(curvesOf(target?.kind === "curve" && target.channel)).toEqual(
            expected.map(({ next }) => next),
          );
        },
      ),
    );
  });

  test("of a duration keep their gaps, and take the label at their end", async () => {
    const { channels, target, windows } = await parseDataset(HOURLY, { target: "state", window: "3h" });
    expect(curvesOf(channels[0])).toEqual([[1, 2], [2, 4], [4, 5], [8], [8, 9]]);
    expect(curvesOf(channels[0], "times")[1]).toEqual([-7200, 0]);
    expect(target).toMatchObject({ values: ["ok", "hot", "hot", "ok", "hot"] });
    expect(windows && timeOf(windows, 0)).toEqual(new Date("2024-03-01T02:00Z"));
  });

  test("with a horizon of a duration have the readings within it as their target", async () => {
    const { target } = await parseDataset(HOURLY, { target: "load", window: 1, horizon: "2h" });
    expect(curvesOf(target?.kind === "curve" && target.channel)).toEqual([[2], [4], [5], [], [], []]);
  });

  test("of channels that are read at different times end together", async () => {
    const rows = [0, 1, 2, 3].flatMap((t) => [
      `${t},fast,${t}`,
      ...(t % 2 ? [] : [`${t + 0.5},slow,${10 * t}`]),
    ]);
    const { channels } = await parseDataset(`time,sensor,value\n${rows.join("\n")}`, { window: 3 });
    expect(channels.map((channel) => curvesOf(channel))).toEqual([
      [
        [0, 1, 2],
        [1, 2, 3],
      ],
      [[0], [20]],
    ]);
  });

  test("find their units where the target is the only other column, and forecast a short one too", async () => {
    const lines = ["A", "B", "C"].flatMap((symbol) =>
      Array.from({ length: symbol === "C" ? 3 : 9 }, (_, k) => `${symbol},2024-01-0${k + 1},${k * 1.5}`),
    );
    const options = { target: "price", window: 8, horizon: 1 };
    const { ids, source } = await parseDataset(`symbol,date,price\n${lines.join("\n")}`, options);
    expect(ids?.values).toEqual(["A", "A", "B", "B", "C"]);
    expect(source?.notes).toEqual([]);
  });

  test("in memory take a label for each reading, one for the unit, or a channel", () => {
    const curves = [{ values: { a: [1, 2, 3], b: [0.5, 1.5, 2.5] } }];
    expect(cut({ curves, targets: [["x", null, "y"]] }, { window: 2 }).target).toMatchObject({
      values: [null, "y"],
    });
    expect(cut({ curves, targets: ["x"] }, { window: 2 }).target).toMatchObject({ values: ["x", "x"] });
    const { channels, target } = cut({ curves }, { window: 2 }, "b");
    expect([channels.map(({ name }) => name), target]).toMatchObject([
      ["a"],
      { values: Float64Array.of(1.5, 2.5) },
    ]);
    expect(() => cut({ curves, targets: [["x"]] }, { window: 2 })).toThrow(
      /one entry, or null, for each reading/,
    );
  });

  test("share the recording's readings, and are thinned to a number that overlap does not change", () => {
    const curves = [new Float64Array(100_000)];
    const counts = [1, 2].map((step) => {
      const dataset = cut({ curves }, { window: 48, step });
      expect(dataset.channels[0].values.length).toBe(100_000);
      const kept = thinned(
        dataset,
        Int32Array.from({ length: dataset.size }, (_, i) => i),
      );
      expect(new Set(kept.map((i) => i % 24)).size).toBe(24);
      return new Set(kept).size;
    });
    expect(counts).toEqual([20_000, 20_000]);
  });
});

test.each([
  ["24", { rows: 24 }],
  ["1.5h", { seconds: 5400 }],
  ["15 min", { seconds: 900 }],
  ["2W", { seconds: 1_209_600 }],
  ["1.5", undefined],
  ["0", undefined],
  ["3M", undefined],
])("the length %s is %j", (text, extent) => {
  expect(toExtent(text)).toEqual(extent);
});

test.each([
  [["2023-11-30", "2023-12-31", "2024-01-31"], "2024-02-29"],
  [["2021-01-01", "2022-01-01", "2023-01-01", "2024-01-01"], "2025-01-01"],
  [["2024-01-01", "2024-01-08", "2024-01-15"], "2024-01-22"],
])("the row after %j is on %s", (days, next) => {
  const { windows, size } = cut(
    { curves: [{ t: days.map((day) => new Date(day)), values: [...days.keys()] }] },
    { window: 1, horizon: 1 },
  );
  expect(windows && timeOf(windows, size - 1, 1)).toEqual(new Date(next));
});

test.each([
  [{ target: "load", step: 2 }, /window.* is needed with `step`/],
  [{ target: "load", window: 2, season: 24 }, /horizon.* is needed with `season`/],
  [{ target: "load", horizon: 2, season: 1.5 }, /season.* must be a number of rows from 2/],
  [{ target: "load", window: "soon" }, /must be a number of rows, or a duration/],
  [{ target: "load", window: 2, horizon: "10min" }, /shorter than the 1h between rows/],
  [{ target: "state", window: 8 }, /shorter than one window of 8 rows/],
  [{ target: "load", window: 2, horizon: 1, task: "classify" }, /asks for a forecast/],
])("%j is refused", async (options, message) => {
  await expect(parseDataset(HOURLY, options as object)).rejects.toThrow(message);
});

test("a model refuses a recording at another rate, and windows of another length", () => {
  const every = (spacing) => ({
    curves: [{ t: [0, 1, 2, 3].map((k) => k * spacing), values: [1, 2, 3, 4] }],
  });
  const schema = schemaOf(cut(every(10), { window: 2, horizon: 1 }));
  expect(conform(every(10), schema).size).toBe(3);
  expect(() => conform(every(60), schema)).toThrow(
    /a row every 60, but the model counts rows that were 10 apart/,
  );
  expect(() => conform(cut(every(10), { window: 3, horizon: 1 }), schema)).toThrow(/window of 3 rows/);
  expect(() => cut(every(10), { window: "20s" })).toThrow(/times are not dates/);
});

test("a column of labels is not taken for the channel to forecast", async () => {
  const text = HOURLY.replace("state", "label");
  const { target } = await parseDataset(text, { window: 2, horizon: 1 });
  expect(target).toMatchObject({ kind: "curve", channel: { name: "load" } });
});
