import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Dataset } from "../../src/data/dataset.js";
import { loadModel } from "../../src/index.js";
import { applyPlan } from "../../src/io/apply/apply.js";
import { conform } from "../../src/io/conform.js";
import { readTable } from "../../src/io/formats/formats.js";
import { inputOf } from "../../src/io/formats/input.js";
import { inferPlan } from "../../src/io/infer/infer.js";
import { readClock } from "../../src/io/table/clock.js";
import { type Cell, count, csv, numbered, plain, read, readings, savedSchema } from "./support.js";

const tableOf = (rows: Cell[][]) => readTable(inputOf("data.csv", Buffer.from(csv(rows))), {});

describe("a read plan", () => {
  const files = {
    table: [["id", "mass", "label"], ...count(4).map((i) => [i, i / 3, "ab"[i % 2]])],
    wide: [[...numbered("ecg_"), "label"], ...count(4).map((i) => [...readings(i), "ab"[i % 2]])],
    long: [
      ["id", "date", "channel", "value", "label"],
      ...count(12).map((k) => [k >> 2, `${13 + (k % 2)}/01/2024`, "pq"[(k >> 1) % 2], k / 7, "aba"[k >> 2]]),
    ],
    columns: [["wavelength", "a", "b"], ...count(8).map((k) => [400 + k, readings(0)[k], readings(1)[k]])],
  };

  test.each(Object.entries(files))("for the layout %s is plain data that says all", async (layout, rows) => {
    const plan = JSON.parse(JSON.stringify(inferPlan(await tableOf(rows), {}).plan));
    expect(plan.layout).toBe(layout);
    expect(plain(applyPlan(await tableOf(rows), plan) as Dataset)).toEqual(plain(await read(rows)));
  });

  test("is followed, whatever the names and values suggest", async () => {
    const table = await tableOf([
      ["time", "label", "id", "mass"],
      [1, "02/01/2024", 7, 3],
      [1, "01/01/2024", 8, 3],
    ]);
    const dataset = applyPlan(table, {
      layout: "long",
      id: [0],
      time: { columns: [1], spelling: "text", dateOrder: "mdy" },
      timeOrigin: "case",
      curves: [{ name: "id", columns: [2] }],
      inputs: [{ column: 3, kind: "category" }],
    });
    expect(plain(dataset as Dataset)).toEqual({
      ids: ["1"],
      channels: { id: [{ t: [0, 31 * 86_400], values: [8, 7] }] },
      columns: { mass: ["3"] },
    });
  });
});

describe("a model's inputs", () => {
  const training = "zone,mass,label\nnorth,1.5,a\n01,2.5,b\nx,0.5,a\ny,3.5,b\n";

  test("are read by its plan, even from a file that was first read without it", async () => {
    const schema = savedSchema(await read(training, { categorical: "zone" }));
    const later = await read("mass,zone\n1.5,01\n2.5,1\n");
    expect(plain(conform(later, schema)).columns).toEqual({ zone: ["01", "1"], mass: [1.5, 2.5] });
    expect(plain(later).columns.zone).toEqual([1, 1]);
  });

  test.each([{ id: "mass" }, { target: "mass" }])("stay inputs under %j", async (options) => {
    const schema = savedSchema(await read(training, { categorical: "zone" }));
    for (const later of [await read(training, { ...options, schema }), await read(training, options)])
      expect(plain(conform(later, schema)).columns.mass).toEqual([1.5, 2.5, 0.5, 3.5]);
  });

  test("are found among windows whose channel has no name", async () => {
    const options = { name: "data.json", layout: "wide", window: 3, horizon: 1 } as const;
    const windows = await read(JSON.stringify({ curves: count(2).map(readings) }), options);
    expect(plain(conform(windows, savedSchema(windows))).channels).toEqual(plain(windows).channels);
  });

  test("are asked for in windows too", async () => {
    const windows = await read([["time", "heat"], ...count(8).map((k) => [k, k / 3])], { window: 3 });
    const schema = savedSchema(await read(training));
    expect(() => conform(windows, schema)).toThrow(/lacks "zone", "mass"/);
  });

  test("are not replaced by a second file's target of the same name", async () => {
    const [data, targets] = ["id,yield\na,1.5\nb,2.5\n", { content: "id,yield\na,7.5\nb,8.5\n" }];
    const schema = savedSchema(await read(data, { targets }));
    expect(plain(await read(data, { targets, schema }))).toMatchObject({
      columns: { yield: [1.5, 2.5] },
      target: [7.5, 8.5],
    });
  });
});

// Each fixture holds a model that release 0.1.0 trained on a file of that layout, a later file, and what
// that release predicted for it.
const folder = new URL("../fixtures/later-files/", import.meta.url);

test.each(readdirSync(folder))("the version-1 model %s reads a later file as it did", async (name) => {
  const fixture = JSON.parse(readFileSync(new URL(name, folder), "utf8"));
  const model = loadModel(fixture.model);
  const later = await read(fixture.later, { name: "later.csv", schema: model.data.schema });
  // Leaves room for a later kernel to round its 32-bit sums differently.
  const roughly = (_, value) => (typeof value === "number" ? expect.closeTo(value, 4) : value);
  expect(model.predictInDetail(later)).toEqual(JSON.parse(JSON.stringify(fixture.predictions), roughly));
});

test("every spelling of a day gives its midnight in UTC, and a day that does not exist is refused", () => {
  const day = fc.tuple(
    ...[
      [1970, 2069],
      [1, 12],
      [1, 31],
    ].map(([min, max]) => fc.integer({ min, max })),
  );
  const check = ([y, m, d]: number[]) => {
    const midnight = new Date(Date.UTC(y, m - 1, d));
    const month = new Date(Date.UTC(y, m - 1)).toLocaleString("en", { month: "long", timeZone: "UTC" });
    const yy = `${y}`.slice(2);
    for (const order of ["dmy", "mdy"] as const) {
      const both = order === "dmy" ? `${d}/${m}` : `${m}/${d}`;
      const texts = [
        `${y}-${m}-${d}`,
        `${both}/${y}`,
        `${both}/${yy}`,
        `${d}. ${month} ${y}`,
        `${d}-${month.slice(0, 3)}-${yy}`,
        `${month} ${d}, ${y}`,
      ];
      for (const text of texts) {
        const seconds = () => readClock([text], order, (_, problem) => new Error(problem)).seconds[0];
        if (midnight.getUTCDate() === d) expect(seconds()).toBe(midnight.getTime() / 1000);
        else expect(seconds).toThrow(/not a valid date/);
      }
    }
  };
  fc.assert(fc.property(day, check), { seed: 1, examples: [[[2023, 2, 29]], [[2024, 2, 29]]] });
});
