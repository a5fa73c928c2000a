import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { curveAt, subset } from "../../src/data/dataset.js";
import { describeDataset } from "../../src/data/describe.js";
import { schemaOf } from "../../src/data/schema.js";
import { checkKnown } from "../../src/data/windows/known.js";
import { lastWindows } from "../../src/data/windows/select.js";
import { MOST_HELD } from "../../src/data/windows/series.js";
import { parseDataset } from "../../src/index.js";
import { conform } from "../../src/io/conform.js";
import { casesToTrainOn } from "../../src/training/cases.js";

const DAY = 86_400;
const START = Date.UTC(2024, 0, 1) / 1000;
const day = (k) => new Date(1000 * (START + k * DAY)).toISOString().slice(0, 10);
const csv = (header, rows) => [header, ...rows.map((row) => row.join(","))].join("\n");
const rowsOf = (count, rowAt) => Array.from({ length: count }, (_, k) => rowAt(k));
const lists = (arrays) => arrays.map((values) => Array.from(values));
const checkLast = (dataset) => checkKnown(dataset, lastWindows(dataset.windows));
/** 30 days of sales, and then `ahead` days of prices alone. */
const shop = (ahead) =>
  csv(
    "date,y,price,temp",
    rowsOf(30 + ahead, (k) => [day(k), k < 30 ? k % 6 : "", 5 + k / 2, k < 30 ? k / 4 : ""]),
  );

describe("a horizon alone", () => {
  test("makes every row with a value an origin, in a window that ends with it", () => {
    const unit = fc.array(fc.option(fc.integer({ min: 0, max: 5 }), { freq: 5 }), { maxLength: 20 });
    return fc.assert(
      fc.asyncProperty(fc.array(unit, { maxLength: 4 }), fc.boolean(), async (others, dated) => {
        const units = [[1, 0, 2, 5, 3, 1, 0, 0], ...others.filter((values) => values.length > 0)];
        const rows = units.flatMap((values, u) =>
          values.map((y, k) => [`u${u}`, dated ? day(k) : k + 1, y ?? ""]),
        );
        const { windows, channels, target } = await parseDataset(csv("unique_id,ds,y", rows), { horizon: 3 });
        const origins = units.flatMap((values, u) => values.flatMap((y, k) => (y === null ? [] : [[u, k]])));
        expect(Array.from(windows.units, (u, i) => [u, windows.rows[i]])).toEqual(origins);
        expect(lists(windows.panel.series.map(({ targets }) => targets[0]))).toEqual(
          units.map((values) =>
            values.slice(0, values.findLastIndex((y) => y !== null) + 1).map((y) => y ?? Number.NaN),
          ),
        );
        const { rows: width } = windows.windowing.window;
        origins.forEach(([u, k], i) => {
          const window = rowsOf(width, (j) => units[u][k + 1 - width + j] ?? Number.NaN);
          expect(Array.from(curveAt(channels[0], i).values)).toEqual(window);
        });
        expect([channels[0].origin, target.kind, windows.windowing.defaultWindow]).toEqual([
          undefined,
          "curve",
          true,
        ]);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test("reads static and changing columns beside unique_id, ds and y", async () => {
    const rows = ["a", "b"].flatMap((id, u) =>
      rowsOf(9, (k) => [id, day(k), k % 3, k / 2 + u, 10 + u, `in ${id}`]),
    );
    const dataset = await parseDataset(csv("unique_id,ds,y,temp,area,town", rows), {
      horizon: 2,
      season: [7, 3.5, 1],
    });
    const { panel, windowing } = dataset.windows;
    expect(panel).toMatchObject({ targets: ["y"], past: ["temp"], known: [], horizon: 2 });
    expect(lists(panel.columns.map(({ values }) => values))).toEqual([
      [10, 11],
      ["in a", "in b"],
    ]);
    expect(Array.from(panel.series[1].clock)).toEqual(rowsOf(11, (k) => START + k * DAY));
    expect([windowing.seasons, describeDataset(dataset).forecast.seasons]).toEqual([
      [3.5, 7],
      [3.5, 7],
    ]);
    const some = subset(dataset, [10, 2]).windows;
    expect([some.panel === panel, ...some.rows]).toEqual([true, 1, 2]);
    await expect(casesToTrainOn(dataset, { season: 12 })).rejects.toThrow(/season.*cut already/);
  });

  test.each([{}, { window: 14 }, { window: "14d" }])(
    "reads a later file of one new row, under %j",
    async (options) => {
      const rows = ["a", "b"].flatMap((id) => rowsOf(20, (k) => [id, day(k), k % 7]));
      const schema = schemaOf(await parseDataset(csv("unique_id,ds,y", rows), { horizon: 2, ...options }));
      const { ids, windows } = await parseDataset("unique_id,ds,y\nnew,2025-03-01,4", { schema });
      expect([ids.values, lists(windows.panel.series[0].targets)]).toEqual([["new"], [[4]]]);
    },
  );

  test("takes a file that was read without the schema as the model's was", async () => {
    const schema = schemaOf(
      await parseDataset(shop(0), { target: "y", horizon: 3, known: "price", season: 20 }),
    );
    const own = await parseDataset(shop(2), { target: "y", horizon: 3, season: 1 });
    expect(conform(own, schema).windows).toEqual((await parseDataset(shop(2), { schema })).windows);
  });
});

test("unique_id, ds and y keep their roles beside columns with likelier names", async () => {
  const rows = [0, 1, 2, 3].flatMap((u) =>
    rowsOf(8, (k) => [u % 2, u >> 1, `s${u}`, day(k), k % 3, k, u % 2, "a", k / 2]),
  );
  const text = csv("store,item,unique_id,ds,y,t,label,kind,value", rows);
  const dataset = await parseDataset(text, { horizon: 2 });
  expect(dataset.source.reading).toMatchObject({ id: ["unique_id"], time: "ds", channel: undefined });
  expect(dataset.windows.panel).toMatchObject({ targets: ["y"], past: ["t", "value"] });
  expect((await parseDataset(text, { schema: schemaOf(dataset) })).windows.panel).toEqual(
    dataset.windows.panel,
  );
});

test.each([undefined, "weather_id"])(
  "a code that comes and goes does not split one series (known: %s)",
  async (known) => {
    const text = csv(
      "date,sales,weather_id",
      rowsOf(30, (k) => [day(k), k % 7, (k * k) % 5]),
    );
    const dataset = await parseDataset(text, { target: "sales", horizon: 2, known });
    for (const { windows } of [dataset, await parseDataset(text, { schema: schemaOf(dataset) })])
      expect([windows.panel.series.length, windows.panel.known]).toEqual([1, known ? [known] : []]);
  },
);

describe("known inputs", () => {
  const read = (text, options = {}) => parseDataset(text, { target: "y", horizon: 5, ...options });

  test("are those filled in past the last target value, whose rows are no origins", async () => {
    const dataset = await read(shop(7));
    const { panel, rows } = dataset.windows;
    expect([panel.known, panel.past, rows.at(-1)]).toEqual([["price"], ["temp"], 29]);
    expect(lists(panel.series[0].known)).toEqual([rowsOf(35, (k) => 5 + k / 2)]);
    expect(panel.series[0].past[0].length).toBe(30);
    expect(() => checkLast(dataset)).not.toThrow();
    expect((await read(shop(7), { known: false })).windows.panel).toMatchObject({
      known: [],
      past: ["price", "temp"],
    });
  });

  test("are refused where they stop short of the horizon", async () => {
    const dataset = await read(shop(3));
    expect(() => checkLast(dataset)).toThrow(/lacks "price" at 2024-02-03, 2024-02-04.*known: false/);
    expect(() => checkKnown(dataset, [27])).not.toThrow();
    await expect(read(shop(3), { known: "cost" })).rejects.toThrow(
      /names "cost", but the inputs are "price", "temp"/,
    );
  });

  test("are not found where the target is only late, or has failed in one unit", async () => {
    const late = await read(shop(2));
    expect([late.windows.panel.known, late.source.notes]).toEqual([
      [],
      [expect.stringMatching(/Did not take "price"/)],
    ]);
    const patchy = csv(
      "date,y,temp",
      rowsOf(40, (k) => [day(k), k % 10 > 5 ? "" : k, k / 4]),
    );
    expect((await read(patchy)).windows.panel.known).toEqual([]);
    const rows = ["a", "b", "c"].flatMap((id) =>
      rowsOf(30, (k) => [id, day(k), id === "b" && k > 15 ? "" : k, k / 4]),
    );
    expect((await read(csv("id,date,y,temp", rows))).windows.panel.known).toEqual([]);
  });

  test("may be text, with empty cells and new levels, in a file or in memory", async () => {
    const holiday = (k) =>
      ({ 3: "Easter", 9: "EASTER.", 14: "May Day", 20: "May Day", 31: "Easter", 32: "Jubilee" })[k];
    const y = (k) => (k < 30 ? k % 6 : null);
    const text = csv(
      "date,y,holiday,weather",
      rowsOf(35, (k) => [day(k), y(k), holiday(k), k < 30 ? ["dry", "wet"][k % 2] : ""]),
    );
    const dataset = await read(text);
    const { panel } = dataset.windows;
    expect([panel.known, panel.past]).toEqual([["holiday", "holiday=Easter", "holiday=May Day"], []]);
    expect(lists(panel.series[0].known.map((values) => values.slice(30)))).toEqual([
      [0, 1, 1, 0, 0],
      [0, 1, 0, 0, 0],
      [0, 0, 0, 0, 0],
    ]);
    const schema = schemaOf(dataset);
    expect((await parseDataset(text, { schema })).windows.panel).toEqual(panel);
    const t = rowsOf(35, (k) => new Date(day(k)));
    const curves = [{ t, values: { y: rowsOf(35, y), holiday: rowsOf(35, holiday) } }];
    expect(conform({ curves }, schema).windows.panel).toEqual(panel);
    expect((await casesToTrainOn({ curves }, { horizon: 5 })).windows.panel).toEqual(panel);
    const none = await parseDataset(
      csv(
        "date,y,holiday",
        rowsOf(35, (k) => [day(k), y(k), ""]),
      ),
      { schema },
    );
    expect(Array.from(none.windows.panel.series[0].known[0])).toEqual(rowsOf(35, () => 0));
  });

  test("may have rows of their own, in months past the target's last", async () => {
    const month = (k) => new Date(Date.UTC(2020, k)).toISOString().slice(0, 10);
    const rows = [...rowsOf(24, (k) => [month(k), "y", k]), ...rowsOf(28, (k) => [month(k), "price", k / 2])];
    const dataset = await read(csv("date,channel,value", rows));
    expect(lists(dataset.windows.panel.series[0].known)).toEqual([[...rowsOf(28, (k) => k / 2), Number.NaN]]);
    expect(() => checkLast(dataset)).toThrow(/"price" at 2022-05-01,/);
  });

  test("make no sum of a period that has only begun", async () => {
    const text = csv(
      "date,y,price",
      rowsOf(49, (k) => [day(k), k < 31 ? 1 : "", k]),
    );
    const [series] = (await read(text, { sum: "week", horizon: 2 })).windows.panel.series;
    expect(lists([...series.targets, ...series.known])).toEqual([
      [7, 7, 7, 7],
      [3, 10, 17, 24, 31, 38],
    ]);
  });
});

test("several targets are forecast together, from columns, stacked channels or memory", async () => {
  const values = {
    a: rowsOf(12, (k) => k + 0.5),
    b: rowsOf(12, (k) => (k < 11 ? 2 * k : null)),
    c: rowsOf(12, (k) => -k),
  };
  const wide = csv(
    "date,a,b,c",
    rowsOf(12, (k) => [day(k), values.a[k], values.b[k], values.c[k]]),
  );
  const stacked = csv(
    "date,channel,value",
    Object.entries(values).flatMap(([name, list]) =>
      list.flatMap((value, k) => (value === null ? [] : [[day(k), name, value]])),
    ),
  );
  const options = { target: "b,a", horizon: 2 };
  const expected = [values.b.map((value) => value ?? Number.NaN), values.a];
  const inMemory = await casesToTrainOn({ curves: [{ values }] }, options);
  const fromFile = await parseDataset(wide, options);
  const fromStack = await parseDataset(stacked, { ...options, target: "a,b" });
  const again = [
    await parseDataset(wide, { schema: schemaOf(fromFile) }),
    await parseDataset(stacked, { schema: schemaOf(fromStack) }),
  ];
  for (const { windows } of [inMemory, fromFile, fromStack, ...again]) {
    const { targets, past, series } = windows.panel;
    expect(lists(["b", "a"].map((name) => series[0].targets[targets.indexOf(name)]))).toEqual(expected);
    expect([past, windows.rows.at(-1)]).toEqual([["c"], 11]);
  }
});

test.each([3, "30min"])(
  "irregular rows with a horizon of %j depend on no later row, nor on a much earlier one",
  async (horizon) => {
    const fileOf = (readings) =>
      csv(
        "time,channel,value",
        readings.map(([time, ...rest]) => [new Date(1000 * (START + time)).toISOString(), ...rest]),
      );
    const steps = fc.array(fc.tuple(fc.integer({ min: 1, max: 1200 }), fc.nat(3)), {
      minLength: 400,
      maxLength: 400,
    });
    const readingsOf = (list) => {
      let time = 0;
      return list.map(([step, kind], k) => {
        time += step;
        return [time, kind === 0 && k > 0 ? "x" : "y", k + 0.5];
      });
    };
    const training = readingsOf(rowsOf(300, (k) => [1 + ((k * k * 7919) % 997), k % 4]));
    const schema = schemaOf(await parseDataset(fileOf(training), { target: "y", horizon }));
    expect(schema.windowing.calendar.kind).toBe("irregular");
    const history = ({ panel, rows }, i) => {
      const { targets, past } = panel.series[0];
      return lists([...targets, ...past].map((values) => values.subarray(rows[i] - 20, rows[i] + 1)));
    };
    const uneven = (list) =>
      list.map(([step, kind], k) => [1 + ((step + k * k * 7919) % 997), (kind + k) % 4]);
    await fc.assert(
      fc.asyncProperty(steps, fc.integer({ min: 300, max: 399 }), async (list, end) => {
        const readings = readingsOf(uneven(list));
        const { windows: whole } = await parseDataset(fileOf(readings), { schema });
        const { windows: part } = await parseDataset(fileOf(readings.slice(end - 2 * MOST_HELD, end)), {
          schema,
        });
        const last = part.rows.length - 1;
        expect(history(part, last)).toEqual(history(whole, whole.ends.indexOf(part.ends[last])));
        expect(history(part, last)[0].at(-1)).toBeGreaterThan(end - 20);
      }),
      { seed: 2, numRuns: 15 },
    );
  },
);
