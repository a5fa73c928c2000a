import { expect, test } from "vitest";
import { modelReport, train } from "../../src/index.js";
import { dateTexts, dateTicks, dateWriter } from "../../src/report/browser/dates.js";
import { chartsOf } from "./samples.js";

test.each([
  ["1958-03-01", "2020-04-01", ["1970", "1990", "2010"]],
  ["2023-11-15", "2024-03-10", ["2023-12", "2024-01", "2024-02", "2024-03"]],
  ["2024-01-01T05:00Z", "2024-01-02T01:00Z", ["2024-01-01 06:00", "12:00", "18:00", "2024-01-02 00:00"]],
])("the ticks from %s to %s are round dates", (from, to, texts) => {
  expect(dateTexts(dateTicks(Date.parse(from) / 1000, Date.parse(to) / 1000, 4))).toEqual(texts);
});

test.each([
  [["2016-01-01", "2016-01-02"], "2016-01-01"],
  [["2016-01-01", "2016-02-01"], "2016-01"],
  [["2016-01-01", "2016-01-01T00:00:00.25Z"], "2016-01-01 00:00:00.000"],
])("the first of %s is written as finely as the others need", (dates, text) => {
  const times = dates.map((date) => Date.parse(date) / 1000);
  expect(dateWriter(times)(times[0])).toBe(text);
});

test("a narrow axis of nearly four years has more than one tick", () => {
  const [least, most] = [Date.UTC(2020, 1) / 1000, Date.UTC(2023, 11) / 1000];
  expect(dateTexts(dateTicks(least, most, 3))).toEqual(["2021", "2022", "2023"]);
});

test.each(["classify", "regress"])("to %s, a table's date column gets an axis of dates", async (task) => {
  const rows = Array.from({ length: 60 }, (_, k) => ({
    sold: new Date(Date.UTC(2024, 0, 1 + k)),
    size: k % 7,
  }));
  const data = { rows, targets: rows.map((_, k) => (task === "classify" ? k < 30 : k / 3)) };
  const page = await modelReport(await train(data, { task, seed: 1, threads: 1 }), { data });
  const axes = chartsOf(page).flatMap(({ x, y }) => [x, y]);
  const datesOf = (name) => new Set(axes.filter(({ label }) => label === name).map(({ dates }) => dates));
  expect(datesOf("sold")).toEqual(new Set([true]));
  expect(datesOf("size")).toEqual(new Set([undefined]));
});
