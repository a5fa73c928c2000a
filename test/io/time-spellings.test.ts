import { format } from "date-fns/format";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { curveAt } from "../../src/data/dataset.js";
import { timeInWords, timeOf } from "../../src/data/windows/times.js";
import { count, csv, read, savedSchema } from "./support.js";

const FORECAST = { target: "y", window: 2, horizon: 3 };
const next = ({ windows, size }) =>
  [1, 2, 3].map((lead) => `${timeInWords(timeOf(windows, size - 1, lead), windows, size - 1)}`);
const lastWindow = ({ channels, size }) => Array.from(curveAt(channels[0], size - 1).values);
const spelt = (date, pattern) => format(date, pattern, { useAdditionalDayOfYearTokens: true });

const day = (k) => new Date(2023, 10, 1 + k, 12);
const week = (k) => new Date(2019, 11, 2 + 7 * k, 12);
const month = (k) => new Date(2019, k, 1, 12);
const quarter = (k) => month(3 * k);

describe("a series in any order of rows is continued as it is spelt", () => {
  test.each([
    ["date", "yyyy-DDD", day],
    ["date", "yyyyDDD", day],
    ["date", "ddMMyyyy", day],
    ["date", "MMddyyyy", day],
    ["date", "M/d/yyyy", day],
    ["date", "d.MM.yyyy", (k) => day(k - 60)],
    ["date", "yyyy年M月d日", day],
    ["time", "EEE MMM dd HH:mm:ss yyyy", day],
    ["time", "EEE MMM dd HH:mm:ss 'UTC' yyyy", day],
    ["time", "dd/MMM/yyyy:HH:mm:ss '+0100'", day],
    ["time", "yyyy-MM-dd'T'HH", day],
    ["time", "yyyy-MM-dd h a", day],
    ["date", "M/d/yy", (k) => new Date(1969, 11, k, 12)],
    ["week", "RRRR-II", week],
    ["month", "MMM-yy", (k) => new Date(1967, k, 1, 12)],
    ["year", "'FY'yyyy", (k) => new Date(1960 + k, 0, 1, 12)],
    ["month", "MM.yyyy", month],
    ["period", "yyyy.MM", month],
    ["month", "MM/yy", month],
    ["month", "yyyy年MM月", month],
    ["quarter", "yyyy.Q", quarter],
    ["quarter", "yyyy-Q", quarter],
    ["quarter", "'FY'yyyy QQQ", quarter],
    ["period", "QQQ 'FY'yy", quarter],
  ])("%s as %s", async (name, pattern, dateOf) => {
    const rows = count(61).map((k) => [spelt(dateOf(k), pattern), k + 0.5]);
    const shuffled = fc.shuffledSubarray(rows, { minLength: rows.length });
    await fc.assert(
      fc.asyncProperty(shuffled, async (some) => {
        const text = csv([[name, "y"], ...some]);
        const dataset = await read(text, FORECAST);
        const expected = [61, 62, 63].map((k) => spelt(dateOf(k), pattern));
        expect([lastWindow(dataset), next(dataset)]).toEqual([[59.5, 60.5], expected]);
        expect(next(await read(text, { schema: savedSchema(dataset) }))).toEqual(expected);
      }),
      { seed: 1, numRuns: 2 },
    );
  });

  test("weeks as pandas writes them", async () => {
    const label = (k) => `${spelt(week(k), "yyyy-MM-dd")}/${spelt(week(k + 6 / 7 + 0.01), "yyyy-MM-dd")}`;
    const dataset = await read([["week", "y"], ...count(8).map((k) => [label(7 - k), k + 0.5])], FORECAST);
    expect(next(dataset)[0]).toBe("2020-01-27/2020-02-02");
  });

  test("a date beside a time of day with points", async () => {
    const rows = count(48).map((k) => [
      `${k < 24 ? 30 : 31}/12/2023`,
      `${`${k % 24}`.padStart(2, "0")}.00.00`,
      k,
    ]);
    expect(next(await read([["Date", "Time", "y"], ...rows], FORECAST))[1]).toBe("01/01/2024 01:00:00");
  });
});

// The counts are pandas' own: Period("2024-01", freq).ordinal.
test.each([
  ["M", 648, "2024-07"],
  ["Q-DEC", 216, "2025Q3"],
  ["Y-DEC", 54, "2030"],
  ["W-SUN", 2819, "2024-02-12"],
  ["W-FRI", 2818, "2024-02-10"],
  ["D", 19_723, "2024-01-07"],
])("pandas' periods of %s in Parquet", async (frequency, first, expected) => {
  const pandas = { columns: [{ field_name: "date", numpy_type: `period[${frequency}]` }] };
  const file = parquetWriteBuffer({
    columnData: [
      { name: "date", data: BigInt64Array.from(count(6), (k) => BigInt(first + k)) },
      { name: "y", data: Float64Array.from(count(6), (k) => k + 0.5) },
    ],
    kvMetadata: [{ key: "pandas", value: JSON.stringify(pandas) }],
  });
  expect(next(await read(new Uint8Array(file), FORECAST))[0]).toBe(expected);
});

test("a named range of row keys in Parquet is a column", async () => {
  const pandas = { index_columns: [{ kind: "range", name: "year", start: 2019, stop: 2013, step: -1 }] };
  const file = parquetWriteBuffer({
    columnData: [{ name: "y", data: Float64Array.from(count(6), (k) => k + 0.5) }],
    kvMetadata: [{ key: "pandas", value: JSON.stringify(pandas) }],
  });
  const dataset = await read(new Uint8Array(file), FORECAST);
  expect([lastWindow(dataset), next(dataset)[0]]).toEqual([[1.5, 0.5], "2020"]);
});

test.each([
  ["/", "2012/13"],
  ["-", "2012-13"],
])("years that span two, with %s", async (mark, expected) => {
  const rows = count(12).map((k) => [`${2011 - k}${mark}${`${112 - k}`.slice(1)}`, k + 0.5]);
  expect(next(await read([["year", "y"], ...rows], FORECAST))[0]).toBe(expected);
});

test("Unix time before 2001 is a date, as a column or as pandas' row keys", async () => {
  const times = count(14).map((k) => Date.UTC(1969, k));
  const texts = {
    "keys.json": JSON.stringify({ y: Object.fromEntries(times.map((time, k) => [time, k + 0.5])) }),
    "records.json": JSON.stringify(times.map((date, k) => ({ date, y: k + 0.5 }))),
    "seconds.csv": csv([["date", "y"], ...times.map((time, k) => [time / 1000, k + 0.5])]),
  };
  for (const [name, text] of Object.entries(texts)) {
    const { windows, size } = await read(text, { ...FORECAST, name });
    expect([name, timeOf(windows, size - 1, 1)]).toEqual([name, new Date(Date.UTC(1970, 2))]);
  }
});

describe.each([20_240_101, 45_292])("a date as the number %d", (first) => {
  test.each([
    ["time", (hour) => `${hour}:00`],
    ["hour", (hour) => hour],
  ])("makes one time with its %s", async (name, write) => {
    const rows = count(24).map((k) => [first + (k >> 2), write(6 * (k % 4)), k + 0.5]);
    const dataset = await read([["date", name, "y"], ...rows], FORECAST);
    const later = await read([["date", name, "y"], ...rows], { schema: savedSchema(dataset) });
    for (const { windows, size } of [dataset, later])
      expect(timeOf(windows, size - 1, 2)).toEqual(new Date(Date.UTC(2024, 0, 7, 6)));
  });
});

test("months that were saved as floats", async () => {
  const rows = count(6).map((k) => [`${202_407 + k}.0`, k + 0.5]);
  expect(next(await read([["month", "y"], ...rows], FORECAST))[0]).toBe("202501");
});

test("years in a column of dates stay years", async () => {
  const dataset = await read([["date", "y"], ...count(8).map((k) => [2001 + k, k + 0.5])], FORECAST);
  expect(next(dataset)).toEqual(["2009", "2010", "2011"]);
});

describe("a forecast is refused where its times are in doubt", () => {
  test("in an unknown spelling, since the rows may be newest first", async () => {
    const rows = [["period", "y"], ...count(20).map((k) => [`P${20 - k} of 2023`, k + 0.5])];
    await expect(read(rows, FORECAST)).rejects.toThrow(/"P20 of 2023".*`ignore: "period"`/);
    expect(lastWindow(await read(rows, { ...FORECAST, ignore: "period" }))).toEqual([18.5, 19.5]);
  });

  test.each([
    ["within one day", count(8).map((k) => `01/03/2011 ${16 + k}:00`), "01/04/2011 00:00"],
    ["as digits", count(8).map((k) => `010${k + 1}2024`), "01092024"],
  ])("a day or a month first, %s", async (_, times, expected) => {
    const rows = [["date", "y"], ...times.map((time, k) => [time, k + 0.5])];
    await expect(read(rows, FORECAST)).rejects.toThrow(/must be dmy or mdy/);
    expect(next(await read(rows, { ...FORECAST, dateOrder: "mdy" }))[0]).toBe(expected);
  });
});
