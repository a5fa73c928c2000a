import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { subset } from "../../src/data/dataset.js";
import { schemaOf } from "../../src/data/schema.js";
import { parseDataset } from "../../src/index.js";

const task = "novelty";
const csv = (rows, header?) => [...(header ? [header] : []), ...rows.map((row) => row.join(","))].join("\n");
const names = (inputs) => inputs.map(({ name }) => name);

/** Sensors on evenly rising levels that share a drift, and so look like a curve until they are standardised. */
function sensors(seed, width, memory = 0.9) {
  const random = new Random(seed);
  let drift = 0;
  return Array.from({ length: 120 }, () => {
    drift = memory * drift + random.normal();
    return Array.from({ length: width }, (_, c) => (10 * c + drift + 0.3 * random.normal()).toFixed(3));
  });
}

function curves(seed, width) {
  const random = new Random(seed);
  return Array.from({ length: 40 }, () => {
    const [a, b] = [random.normal(), random.normal()];
    return Array.from({ length: width }, (_, k) =>
      (a * Math.sin((6 * k) / width) + b * Math.cos((6 * k) / width)).toFixed(3),
    );
  });
}

describe("a detector's file without a header", () => {
  test("keeps every sensor, as a table and in windows", () =>
    fc.assert(
      fc.asyncProperty(
        fc.nat(),
        fc.integer({ min: 2, max: 90 }),
        fc.constantFrom(0, 0.9),
        async (seed, width, memory) => {
          const text = csv(sensors(seed, width, memory));
          const table = await parseDataset(text, { task });
          expect([table.columns.length, table.channels.length, table.target]).toEqual([width, 0, undefined]);
          expect(Array.from(table.sequence.times)).toEqual([...Array(120).keys()]);
          const windows = await parseDataset(text, { task, window: 5 });
          expect([windows.channels.length, windows.target]).toEqual([width, undefined]);
          expect((await parseDataset(text, { schema: schemaOf(table) })).columns).toEqual(table.columns);
        },
      ),
      { seed: 1, numRuns: 20 },
    ));

  test.each([16, 200])("keeps curves of %i readings whole, beside any label", async (width) => {
    const rows = curves(1, width);
    const bare = await parseDataset(csv(rows), { task });
    expect([bare.channels[0].length[0], bare.target]).toEqual([width, undefined]);
    const labelled = await parseDataset(csv(rows.map((row) => [1, ...row])), { task });
    expect([labelled.channels[0].length[0], labelled.target.kind]).toEqual([width, "classes"]);
  });

  test("keeps a first sensor that is on or off, but not the time", async () => {
    const rows = sensors(2, 12);
    const valve = await parseDataset(csv(rows.map((row, k) => [k % 2, ...row])), { task });
    expect([valve.columns.length, valve.target]).toEqual([13, undefined]);
    const timed = csv(rows.map((row, k) => [k / 4, ...row]));
    expect((await parseDataset(timed, { task })).columns.length).toBe(12);
    expect((await parseDataset(timed, { task, window: 3 })).channels.length).toBe(12);
  });
});

test("a detector guesses no target, and takes numbered sensors as such", async () => {
  const rows = sensors(3, 9);
  const axes = await parseDataset(
    csv(
      rows.map((row) => row.slice(0, 3)),
      "response,x,y",
    ),
    { task },
  );
  expect([names(axes.columns), axes.target]).toEqual([["response", "x", "y"], undefined]);
  const header = rows[0].map((_, c) => `sensor_${c + 1}`).join(",");
  expect((await parseDataset(csv(rows, header), { task })).columns.length).toBe(9);
});

describe("a detector's labels", () => {
  const rows = sensors(4, 2).map((row, k) => [k, ...row]);
  const labelled = csv(
    rows.map((row, k) => [...row, k < 100 ? 1 : -1]),
    "time,a,b,fault",
  );

  test.each([
    [{ layout: "table" }, 0],
    [{ window: 10 }, 9],
  ])("are the target of a later file, under %j", async (options, first) => {
    const schema = schemaOf(await parseDataset(csv(rows, "time,a,b"), { task, ...options }));
    const { target, columns, channels } = await parseDataset(labelled, { schema, target: "fault" });
    expect(Array.from(target.values, Number)).toEqual(rows.map((_, k) => (k < 100 ? 1 : -1)).slice(first));
    expect(names([...columns, ...channels])).toEqual(["a", "b"]);
    expect((await parseDataset(labelled, { schema })).target).toBeUndefined();
  });

  test("may come from a second file, with one for each row", async () => {
    const text = csv(rows.toReversed(), "time,a,b");
    const schema = schemaOf(await parseDataset(text, { task, window: 10 }));
    const read = (content) => parseDataset(text, { schema, targets: { content } });
    const labels = rows.map((_, k) => [k, Number(k >= 100)]);
    for (const content of [
      csv(labels.toReversed(), "time,fault"),
      csv(labels.toReversed().map(([, label]) => [label])),
    ])
      expect((await read(content)).target.values).toEqual(labels.slice(9).map(([, label]) => `${label}`));
    await expect(read(csv(labels, "time,fault"))).rejects.toThrow(/line 2.*differs/);
    await expect(read("0\n1\n")).rejects.toThrow(/120 rows.*2 labels/);
  });

  test("may stand beside curves", async () => {
    const shapes = curves(5, 10);
    const header = shapes[0].map((_, k) => `x${k}`).join(",");
    const schema = schemaOf(await parseDataset(csv(shapes, header), { task }));
    const later = csv(
      shapes.map((row, k) => [...row, k ? "none" : "crack"]),
      `${header},fault`,
    );
    const { target } = await parseDataset(later, { schema, target: "fault" });
    expect(target.values.slice(0, 2)).toEqual(["crack", "none"]);
  });

  test("are never an input", async () => {
    const named = await parseDataset(labelled, { task, window: 3, target: "fault" });
    expect(names(named.channels)).toEqual(["a", "b"]);
    const schema = schemaOf(await parseDataset(labelled, { task, window: 3 }));
    await expect(parseDataset(labelled, { schema, target: "fault" })).rejects.toThrow(/takes as an input/);
  });
});

test("a recording that is read as a table keeps its units and times", async () => {
  const text = csv(
    sensors(6, 2).map((row, k) => [1 + (k % 2), 100 - (k >> 1), ...row]),
    "unit,cycle,a,b",
  );
  const dataset = await parseDataset(text, { task, layout: "table" });
  expect(names(dataset.columns)).toEqual(["a", "b"]);
  expect(subset(dataset, [3, 0]).sequence).toEqual({
    units: Int32Array.of(1, 0),
    times: Float64Array.of(99, 100),
    dated: false,
  });
  expect((await parseDataset(text, { schema: schemaOf(dataset) })).sequence).toEqual(dataset.sequence);
});
