import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { crossValidate, findEpisodes, loadModel, train } from "../../src/index.js";
import { contributorsOf, joinedNames } from "../../src/tasks/novelty/contributions.js";
import { healthyByConvention } from "../../src/tasks/novelty/labels.js";
import { scoreDetector } from "../../src/tasks/novelty/scores.js";

/** "!" is an alarm, "~" a case just under the limit, and "." a quiet one. */
const NOVELTIES = { "!": 0.99, "~": 0.9, ".": 0.2 };
const detailsOf = (marks) =>
  [...marks].map((mark) => ({
    prediction: mark === "!" ? "novel" : "normal",
    novelty: NOVELTIES[mark],
    contributions: { a: 1 },
  }));
const spansOf = (marks, ids?) => findEpisodes(detailsOf(marks), ids).map(({ first, last }) => [first, last]);
const anyMarks = fc.string({ unit: fc.constantFrom("!", "~", ".", "."), maxLength: 80, size: "max" });

test("an episode lasts until five cases have been quiet since its last alarm", () => {
  expect(spansOf("..!....!..~...!")).toEqual([
    [2, 7],
    [14, 14],
  ]);
  expect(spansOf(`!${"~".repeat(30)}!~!`.repeat(100))).toEqual([[0, 3399]]);
  expect(spansOf("..~~")).toEqual([]);
});

test("episodes are those that a regular expression finds", () => {
  fc.assert(
    fc.property(anyMarks, (marks) => {
      const expected = [...marks.matchAll(/!(~*(\.~*){0,4}!)*/g)].map(({ 0: text, index }) => ({
        start: index + 1,
        end: index + text.length,
        alarms: text.split("!").length - 1,
      }));
      expect(findEpisodes(detailsOf(marks))).toMatchObject(expected);
    }),
    { seed: 1 },
  );
});

test("units that interleave have the episodes that each has alone", () => {
  fc.assert(
    fc.property(anyMarks, fc.infiniteStream(fc.constantFrom("a", "b", "c")), (marks, units) => {
      const ids = [...units.take(marks.length)];
      const together = findEpisodes(detailsOf(marks), ids);
      for (const unit of "abc") {
        const places = [...ids.keys()].filter((i) => ids[i] === unit);
        const alone = spansOf(places.map((i) => marks[i])).map((span) => span.map((k) => places[k]));
        expect(together.filter(({ id }) => id === unit).map(({ first, last }) => [first, last])).toEqual(
          alone,
        );
      }
    }),
    { seed: 1 },
  );
});

test("an episode's inputs are ranked by their mean over its alarms", () => {
  const details = [
    { prediction: "novel", novelty: 1, time: 10, contributions: { a: 0.5, b: 0.4, c: 0.1 } },
    { prediction: "normal", novelty: 0.9, time: 20, contributions: { a: 0, b: 0, c: 1 } },
    { prediction: "novel", novelty: 1, time: 30, contributions: { a: 0, b: 1, c: 0 } },
  ];
  expect(findEpisodes(details)).toEqual([
    {
      ...{ first: 0, last: 2, start: 10, end: 30, alarms: 2 },
      contributions: { a: 0.25, b: 0.7, c: 0.05 },
      contributors: ["b", "a"],
    },
  ]);
});

test("contributors are greatest first whatever their names, and a semicolon in one does not split it", () => {
  expect(contributorsOf({ 1: 0.2, 2: 0.5, x: 0.3 })).toEqual(["2", "x", "1"]);
  expect(joinedNames(["a;b", 'pipe 2"', "c"])).toBe('"a;b";pipe 2";c');
});

test.each([
  ["fault", ["0", "1"], ["0"]],
  ["label", [0, 4, 19], [0]],
  ["label", ["0.0", "1.0"], ["0.0"]],
  ["anomaly", [true, false], [false]],
  ["broken", ["Yes", "No"], ["No"]],
  ["y", ["1", "-1"], ["1"]],
  ["y", [-1], []],
  ["state", ["NORMAL", "BROKEN", "RECOVERING"], ["NORMAL"]],
  ["state", ["abnormal", "normal"], ["normal"]],
  ["state", ["No fault", "Fault 2", "not ok", "fault-free"], ["No fault", "fault-free"]],
  ["Normal/Attack", ["Normal", "Attack"], ["Normal"]],
  ["cause", ["none", "leak"], ["none"]],
  ["cause", ["0", "leak"], ["0"]],
  ["isHealthy", [0, 1], [1]],
  ["ok", ["TRUE", "FALSE"], ["TRUE"]],
  ["no_fault", [0, 1], [1]],
  ["not_ok", [0, 1], [0]],
  ["fault", [4], []],
  ["state", ["fault"], []],
  ["fault", [0, null, 1], [0]],
])("in %j, of %j the healthy are %j", (name, values, healthy) => {
  expect(healthyByConvention({ name, values })).toEqual(healthy);
});

test.each([
  ["class", [1, 2]],
  ["fault", [1, 2]],
  ["label", [1]],
  ["label", [-1, 0, 1]],
  ["Pass/Fail", [-1, 1]],
  ["health", [0, 50, 100]],
  ["state", ["running", "fault"]],
  ["wear", [0, 0.5]],
  ["fault", [null, 1]],
  ["note", [null, "leak"]],
])("in %j, %j is ambiguous", (name, values) => {
  expect(() => healthyByConvention({ name, values })).toThrow(/not clear which cases are healthy.*`healthy`/);
});

function scored(marks, labels, ids?) {
  const values = [...labels].map((label) => (label === " " ? null : label));
  const dataset = {
    size: marks.length,
    channels: [],
    columns: [],
    target: { kind: "classes" as const, name: "fault", values },
    ids: ids && { name: "unit", values: [...ids] },
  };
  const guesses = detailsOf(marks).map((predicted, index) => ({ index, predicted, baseline: predicted }));
  return scoreDetector({ falseAlarmRate: 0.05, healthy: [] }, dataset, guesses, {
    schema: { channels: [], columns: [] },
  });
}

test("the metrics are those counted by hand", () => {
  const { metrics, baseline, faults, cases, skipped } = scored(".!.~.!!...!.~~", "00011110 01022");
  // Of the 7 × 6 pairs, each of 3 alarms beats 5 healthy cases and ties with 1, each of 3 "~" beats 5,
  // and the quiet one ties with 5.
  expect(metrics).toEqual({
    falseAlarmRate: 1 / 6,
    detectionRate: 3 / 7,
    auc: expect.closeTo((3 * 5.5 + 3 * 5 + 2.5) / 42, 12),
    delay: (2 + 0) / 2,
  });
  expect(faults).toEqual([
    { first: 3, last: 6, start: 4, end: 7, cases: 4, delay: 2 },
    { first: 10, last: 10, start: 11, end: 11, cases: 1, delay: 0 },
    { first: 12, last: 13, start: 13, end: 14, cases: 2 },
  ]);
  // A random alarm comes first after k cases with a chance in proportion to 0.95^k.
  const [q1, q2, q3] = [0.95, 0.9025, 0.857375];
  expect(baseline.delay).toBeCloseTo((2 * q1 + 2 * q2 + 3 * q3) / (3 + 2 * q1 + q2 + q3), 12);
  expect([cases, skipped]).toEqual([13, 1]);
});

test("a delay counts its own unit's rows, with any that have no label", () => {
  expect(scored(".!.!!.", "10 010", "ababab").faults).toMatchObject([{ id: "a", delay: 2 }]);
});

function readings(count, seed, names = ["a", "b", "c"]) {
  const random = new Random(seed);
  return Array.from({ length: count }, () =>
    Object.fromEntries(names.map((name) => [name, random.normal()])),
  );
}
const options = { task: "novelty", seed: 1 } as const;

test("contributions name the input that moved, whatever it is called", async () => {
  const names = ["__proto__", "constructor", "7"];
  const model = loadModel(JSON.stringify(await train({ rows: readings(200, 1, names) }, options)), "novelty");
  for (const moved of names) {
    const row = Object.fromEntries(names.map((name) => [name, name === moved ? 12 : 0]));
    const [{ contributions }] = model.predictInDetail({ rows: [row] }, { onWarning() {} });
    expect(Object.keys(contributions).sort()).toEqual(names.toSorted());
    expect(Object.values(contributions).reduce((a, b) => a + b)).toBeCloseTo(1, 9);
    expect(contributorsOf(contributions)).toEqual([moved]);
  }
});

test("a detector trained without labels is scored against any, and calls no alarm false without them", async () => {
  const model = await train({ rows: readings(300, 1) }, options);
  const rows = readings(60, 2).map((row, i) => (i < 40 ? row : { ...row, b: 1e6 * (i - 39) }));
  const labelled = (healthy, faulty) => ({ rows, targets: rows.map((_, i) => (i < 40 ? healthy : faulty)) });
  const alarms = model.predict({ rows: rows.slice(0, 40) }).filter((each) => each === "novel").length;
  const metrics = { falseAlarmRate: alarms / 40, detectionRate: 1, delay: 0, auc: 1 };
  for (const [healthy, faulty] of [
    [0, 1],
    [false, true],
    ["normal", "leak"],
    [1, -1],
    [0, 99],
  ])
    expect(model.evaluate(labelled(healthy, faulty)).metrics).toEqual(metrics);
  expect(() => model.evaluate(labelled("run", "leak"))).toThrow(/not clear/);
  expect(model.evaluate(labelled("run", "leak"), { healthy: ["RUN"] }).metrics).toEqual(metrics);
  expect(model.evaluate(labelled(null, "leak"), { healthy: [null] }).metrics).toEqual(metrics);
  expect(
    model.evaluate(labelled("run", "leak"), { healthy: ["rnu"], onWarning() {} }).warnings,
  ).toContainEqual(expect.stringMatching(/never holds "rnu"/));
  expect(() => model.evaluate({ rows }, { healthy: [0] })).toThrow(/needs labels/);
  expect(model.evaluate({ rows })).toMatchObject({
    truth: "none",
    metricLabels: { falseAlarmRate: "alarm rate" },
  });
  expect(model.evaluate({ rows }).episodes.at(-1)).toMatchObject({ last: 59, contributors: ["b"] });
});

test("a quantity that the training cases had is no label", async () => {
  const data = { rows: readings(60, 1), targets: readings(60, 2).map(({ a }) => a) };
  expect((await train(data, options)).evaluate(data)).toMatchObject({ truth: "none", cases: 60 });
  expect(await crossValidate(data, options)).toMatchObject({ truth: "training", cases: 60 });
});

test("with a step, the delay is still in rows", async () => {
  const curve = (count, seed) => readings(count, seed).map(({ a }) => a);
  const model = await train(
    { curves: [curve(2000, 1)] },
    { ...options, window: 4, step: 4, falseAlarmRate: 0.01 },
  );
  // Windows end at rows 3, 7, 11…; the label starts at row 23, and the readings rise at row 35.
  const later = curve(60, 2).map((value, k) => (k < 35 ? value : value + 50));
  const { metrics, faults } = model.evaluate({
    curves: [later],
    targets: [later.map((_, k) => Number(k >= 23))],
  });
  expect(metrics.delay).toBe(12);
  expect(faults).toMatchObject([{ start: 23, end: 59 }]);
});
