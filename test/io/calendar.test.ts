import { format } from "date-fns/format";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seasonsOf } from "../../src/data/calendar/seasons.js";
import { curveAt } from "../../src/data/dataset.js";
import { describeDataset } from "../../src/data/describe.js";
import { schemaOf } from "../../src/data/schema.js";
import { timeInWords, timeOf } from "../../src/data/windows/times.js";
import { parseDataset, train } from "../../src/index.js";
import { conform } from "../../src/io/conform.js";

const DAY = 86_400_000;
const file = (header, rows) => `${header}\n${rows.join("\n")}\n`;
const count = (n) => [...Array(n).keys()];
const series = (times, header = "date,y") =>
  file(
    header,
    times.map((time, k) => `${time},${k + 0.5}`),
  );
const read = (text, options = {}) => parseDataset(text, { target: "y", window: 1, horizon: 3, ...options });
const written = ({ windows }, index, lead = 0) =>
  `${timeInWords(timeOf(windows, index, lead), windows, index)}`;
const next = (dataset) =>
  Array.from(dataset.target.forecast.leads, (_, k) => written(dataset, dataset.size - 1, k + 1));
const lastWindow = ({ channels, size }) => Array.from(curveAt(channels[0], size - 1).values);
const iso = (time) => new Date(time).toISOString();
const days = (n, from = Date.UTC(2023, 0, 2)) => count(n).map((k) => iso(from + k * DAY).slice(0, 10));

// The expected times come from a walk over every day or hour, which keeps those that pass a plain test.
const isWorking = (date) => date.getUTCDay() % 6 !== 0;
const leavesMonth = (date, by) => new Date(+date + by * DAY).getUTCMonth() !== date.getUTCMonth();
const isFirst = (date, months) => date.getUTCDate() === 1 && date.getUTCMonth() % months === 0;
const between = (date, from, to) => date.getUTCHours() >= from && date.getUTCHours() < to;
function walk(from, step, keeps, n) {
  const dates: Date[] = [];
  for (let time = from; dates.length < n; time += step) if (keeps(new Date(time))) dates.push(new Date(time));
  return dates;
}
/** date-fns writes the date, as a check on the project's own writer. It works in the machine's zone. */
const spelt = (date, pattern) => {
  const [day, clock = ""] = pattern.split("|");
  const noon = new Date(date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate(), 12);
  return (
    format(noon, day) +
    (clock && format(new Date(2001, 0, 15, date.getUTCHours(), date.getUTCMinutes()), clock))
  );
};

const DATES = ["yyyy-MM-dd", "dd.MM.yyyy", "M/d/yyyy", "d MMM yyyy", "MMMM d yyyy", "yyyyMMdd", "dd-MMM-yy"];
const CLOCKS = [
  "yyyy-MM-dd| HH:mm",
  "yyyy-MM-dd|'T'HH:mm:ss'Z'",
  "M/d/yyyy| h:mm a",
  "dd MM yyyy| HH:mm",
  "yyyyMMdd|HHmm",
];
const CALENDARS = [
  ["years, on the first day", DAY, (d) => isFirst(d, 12), ["yyyy-MM-dd", "MMM yyyy"]],
  ["half-years, on the first day", DAY, (d) => isFirst(d, 6), ["yyyy-MM"]],
  [
    "quarters, on the first day",
    DAY,
    (d) => isFirst(d, 3),
    ["yyyy-QQQ", "QQQ yyyy", "yyyyQQQ", "Q'Q'yy", ...DATES],
  ],
  ["quarters, on the last day", DAY, (d) => isFirst(new Date(+d + DAY), 3), DATES],
  [
    "months, on the first day",
    DAY,
    (d) => isFirst(d, 1),
    ["yyyyMM", "MMM-yy", "yyyy'M'MM", "MM/yyyy", "MMMM yyyy", ...DATES],
  ],
  ["months, on day 15", DAY, (d) => d.getUTCDate() === 15, DATES],
  ["months, on the last day", DAY, (d) => leavesMonth(d, 1), DATES],
  [
    "months, on the last working day",
    DAY,
    (d) => isWorking(d) && leavesMonth(d, d.getUTCDay() === 5 ? 3 : 1),
    DATES,
  ],
  [
    "months, on the first working day",
    DAY,
    (d) => isWorking(d) && leavesMonth(d, d.getUTCDay() === 1 ? -3 : -1),
    DATES,
  ],
  ["weeks", DAY, (d) => d.getUTCDay() === 1, ["RRRR-'W'II", "RRRR'W'II", "RRRR-'W'II-i", ...DATES]],
  ["working days", DAY, isWorking, DATES],
  ["Monday, Tuesday, Wednesday, Thursday, Sunday", DAY, (d) => d.getUTCDay() < 5, DATES],
  ["days", DAY, () => true, DATES],
  ["hours", DAY / 24, () => true, CLOCKS],
  ["steps of 15 minutes", DAY / 96, () => true, CLOCKS],
  [
    "opening hours, 09:00 to 12:00 in hours, working days",
    DAY / 24,
    (d) => isWorking(d) && between(d, 9, 13),
    CLOCKS,
  ],
  ["opening hours, 08:00 to 19:00 in hours, every day", DAY / 24, (d) => between(d, 8, 20), CLOCKS],
] as const;

describe("a shuffled series that lacks some rows gives back its times and the next ones", () => {
  const ROWS = 60;
  const dropped = fc.uniqueArray(fc.integer({ min: 1, max: ROWS - 2 }), { maxLength: 6 });
  const order = fc.shuffledSubarray(count(ROWS), { minLength: ROWS });
  const start = fc.integer({ min: Date.UTC(1995, 0) / DAY, max: Date.UTC(2025, 0) / DAY });

  test.each(
    CALENDARS.flatMap(([name, step, keeps, patterns]) => patterns.map((one) => [name, one, step, keeps])),
  )("%s, as %s", async (name, pattern, step, keeps) => {
    const property = fc.asyncProperty(start, dropped, order, async (day, absent, shuffled) => {
      const dates = walk(day * DAY, step, keeps, ROWS + 3);
      const texts = dates.map((date) => spelt(date, pattern));
      const rows = shuffled.filter((k) => !absent.includes(k)).map((k) => `${texts[k]},${k + 0.5}`);
      const dateOrder = `${pattern}`.startsWith("M/") ? "mdy" : "dmy";
      const dataset = await read(file("date,y", rows), { dateOrder });
      const kept = count(ROWS).filter((k) => !absent.includes(k));
      expect(describeDataset(dataset).calendar).toEqual({ periods: name, absent: absent.length });
      expect(kept.map((_, i) => timeOf(dataset.windows, i))).toEqual(kept.map((k) => dates[k]));
      expect([1, 2, 3].map((lead) => timeOf(dataset.windows, dataset.size - 1, lead))).toEqual(
        dates.slice(ROWS),
      );
      // A file whose days all have two digits does not show whether it pads them.
      const bare = (text) => text.replace(/\b0(?=\d\b)/g, "");
      expect(next(dataset).map(bare)).toEqual(texts.slice(ROWS).map(bare));
    });
    await fc.assert(property, { seed: 14, numRuns: 4 });
  });

  const clock = (seconds) => iso(1000 * seconds).slice(11, 19);
  test.each([
    ["steps", (k) => `${5 * k}`],
    ["tenths", (k) => `${k / 10}`],
    ["years", (k) => `${1960 + k}`],
    ["Unix time", (k) => `${1_700_000_000 + 600 * k}`],
    ["Unix milliseconds", (k) => `${1_700_000_000_000 + 250 * k}`],
    ["pandas' durations", (k) => `${Math.floor(k / 24)} days ${clock(3600 * k)}`],
    ["minutes and seconds", (k) => `${clock(15 * k).slice(3)}.5`],
    ["hours past 24", (k) => `${k}:00:00`],
    ["whole days", (k) => `${k} days`],
    ["ISO durations", (k) => `PT${10 * k}S`],
  ])("%s", async (_, write) => {
    const property = fc.asyncProperty(dropped, order, async (absent, shuffled) => {
      const rows = shuffled.filter((k) => !absent.includes(k)).map((k) => `${write(k)},${k + 0.5}`);
      const dataset = await read(file("time,y", rows), { window: ROWS });
      expect(lastWindow(dataset)).toEqual(
        count(ROWS).map((k) => (absent.includes(k) ? Number.NaN : k + 0.5)),
      );
      expect(next(dataset)).toEqual([0, 1, 2].map((k) => write(ROWS + k)));
    });
    await fc.assert(property, { seed: 14, numRuns: 5 });
  });
});

describe("a time in several columns", () => {
  test.each([
    [
      "year,month",
      (k) => `${2022 + Math.floor(k / 12)},${(k % 12) + 1}`,
      23,
      ["2023-12", "2024-01", "2024-02"],
    ],
    [
      "Month,Year",
      (k) => `${format(new Date(2022, k, 9), "MMM,yyyy")}`,
      23,
      ["2023-12", "2024-01", "2024-02"],
    ],
    ["year,quarter", (k) => `${2020 + (k >> 2)},Q${(k % 4) + 1}`, 15, ["2023-Q4", "2024-Q1", "2024-Q2"]],
    ["year,week", (k) => `2020,${k + 1}`, 52, ["2020-W53", "2021-W01", "2021-W02"]],
    ["year,doy", (k) => `2024,${k + 300}`, 66, ["2024-12-31", "2025-01-01", "2025-01-02"]],
    ["year,month,day", (k) => `2024,2,${k + 1}`, 28, ["2024-02-29", "2024-03-01", "2024-03-02"]],
    [
      "date,hour",
      (k) => `2024-01-0${1 + Math.floor(k / 24)},${k % 24}`,
      47,
      ["2024-01-02 23:00", "2024-01-03 00:00", "2024-01-03 01:00"],
    ],
  ])("%s is one time", async (header, write, rows, expected) => {
    const dataset = await read(series(count(rows).map(write), `${header},y`));
    expect([dataset.channels.length, next(dataset)]).toEqual([1, expected]);
    const later = await parseDataset(series(count(rows).map(write), `${header},y`), {
      schema: schemaOf(dataset),
    });
    expect(next(later)).toEqual(expected);
  });
});

describe("zones", () => {
  const berlin = (month) =>
    `2023-${`${month}`.padStart(2, "0")}-01 00:00:00+0${month > 3 && month < 11 ? 2 : 1}:00`;

  test("months go on at the file's last offset, and rows keep their own", async () => {
    const dataset = await read(series(count(10).map((k) => berlin(k + 1))), { horizon: 2 });
    expect(next(dataset)).toEqual(["2023-11-01 00:00:00+02:00", "2023-12-01 00:00:00+02:00"]);
    expect(timeOf(dataset.windows, 9, 1)).toEqual(new Date("2023-10-31T22:00Z"));
    expect(written(dataset, 0)).toBe(berlin(1));
  });

  test("local midnights that were saved in UTC are months too", async () => {
    const dataset = await read(series(count(8).map((k) => iso(berlin(k + 1).replace(" ", "T")))), {
      horizon: 1,
    });
    expect(next(dataset)).toEqual(["2023-08-31T22:00:00.000Z"]);
  });

  test("hours run evenly through the end of summer time", async () => {
    const times = ["01:00 CEST", "02:00 CEST", "02:00 CET", "03:00 CET"].map((time) => `2023-10-29 ${time}`);
    const dataset = await read(series(times), { window: 4, horizon: 1 });
    expect([lastWindow(dataset), next(dataset)]).toEqual([[0.5, 1.5, 2.5, 3.5], ["2023-10-29 04:00 CET"]]);
  });

  test("opening hours follow the wall clock", async () => {
    const hours = walk(Date.UTC(2024, 2, 4), DAY / 24, (d) => isWorking(d) && between(d, 9, 16), 70);
    const times = hours.map((d) => `${iso(d).slice(0, 16)}-0${d.getUTCDate() < 10 ? 5 : 4}:00`);
    expect(next(await read(series(times), { horizon: 1 }))).toEqual(["2024-03-18T09:00-04:00"]);
  });
});

describe("absent rows", () => {
  const months = count(30).map((k) => iso(Date.UTC(2020, k)).slice(0, 10));
  const rows = months.map((month, k) => `${month},${10 + Math.sin(k) + k / 7}`);

  test("give the forecast that empty cells do", async () => {
    const texts = [rows.toSpliced(26, 1), rows.with(26, `${months[26]},`)].map((own) => file("date,y", own));
    const forecasts = [];
    for (const text of texts) {
      const dataset = await read(text, { window: 6, horizon: 2 });
      forecasts.push((await train(dataset, { threads: 1, folds: 2, seed: 1 })).forecast(dataset));
    }
    expect(forecasts[0]).toEqual(forecasts[1]);
    expect(forecasts[0][0].times).toEqual([new Date("2022-07-01"), new Date("2022-08-01")]);
  });

  const sales = days(30).flatMap((day, k) => (k % 3 === 1 ? [] : [`${day},${1 + (k % 4)}`]));

  test("of a count that is never 0 are asked about, and the model keeps the answer", async () => {
    const text = file("date,y", sales);
    await expect(read(text)).rejects.toThrow(
      /"absent" must be zero or gap: "y" is never 0, and 10 of its 30/,
    );
    expect(lastWindow(await read(text, { window: 3, absent: "gap" }))).toEqual([4, Number.NaN, 2]);
    const zero = await read(text, { window: 3, absent: "zero" });
    expect(lastWindow(zero)).toEqual([4, 0, 2]);
    expect(lastWindow(await parseDataset(text, { schema: schemaOf(zero) }))).toEqual([4, 0, 2]);
  });

  test("are gaps unasked where the count has a 0, or the values are no counts", async () => {
    for (const first of ["0", "1.5"]) {
      const dataset = await read(file("date,y", sales.with(0, `2023-01-02,${first}`)), { window: 3 });
      expect(lastWindow(dataset)).toEqual([4, Number.NaN, 2]);
    }
  });

  test("that are zero run on to the file's last period", async () => {
    const lines = days(9).flatMap((day, k) => [`A,${day},1`, ...(k < 7 ? [`B,${day},2`] : [])]);
    const dataset = await read(file("id,date,y", lines), { window: 3, horizon: 1, absent: "zero" });
    expect([lastWindow(dataset), next(dataset)]).toEqual([[2, 0, 0], ["2023-01-11"]]);
  });

  test("are found among a logger's late rows", async () => {
    const times = [0, 1, 2, 3, 4, 6, 7].map((k) => iso(Date.UTC(2024, 0, 1, k, 0, (k * k * 7) % 19)));
    expect(lastWindow(await read(series(times), { window: 4 }))).toEqual([4.5, Number.NaN, 5.5, 6.5]);
  });
});

describe("sums", () => {
  const lines = days(10).flatMap((day, k) => (k === 8 ? [] : [`${day},${k}.25,2`, `${day},1.5,4`]));
  const text = file("date,y,price", lines);

  test("are offered for repeated dates", async () => {
    await expect(read(text)).rejects.toThrow(/same time, "2023-01-02".*Give `sum`/);
  });

  test("add the target's rows up and average the other channels, also for a later file", async () => {
    const dataset = await read(text, { window: 3, sum: true });
    expect(lastWindow(dataset)).toEqual([8.75, 0, 10.75]);
    expect(Array.from(curveAt(dataset.channels[1], dataset.size - 1).values)).toEqual([3, Number.NaN, 3]);
    expect(lastWindow(await parseDataset(text, { schema: schemaOf(dataset) }))).toEqual([8.75, 0, 10.75]);
  });

  test("of rows at any time of day are daily", async () => {
    const times = ["01 09:12:07", "01 17:40:00", "02 11:03:31", "04 08:00:02", "04 23:59:00"];
    const dataset = await read(series(times.map((time) => `2024-03-${time}`)), {
      window: 4,
      horizon: 1,
      sum: true,
    });
    expect([lastWindow(dataset), next(dataset)]).toEqual([[2, 2.5, 0, 8], ["2024-03-05 00:00:00"]]);
  });

  test("by month leave out the months that daily rows cover only in part", async () => {
    const ones = file(
      "date,y",
      days(100).map((day) => `${day},1`),
    );
    const dataset = await read(ones, { window: 2, horizon: 1, sum: "month" });
    expect([dataset.size, lastWindow(dataset), next(dataset)]).toEqual([1, [28, 31], ["2023-04-01"]]);
  });
});

describe("a model's calendar", () => {
  const working = walk(Date.UTC(2023, 8, 4), DAY, isWorking, 25).map((date) => iso(date).slice(0, 10));

  test("counts the working days in a duration", async () => {
    const week = ["09", "10", "11", "12", "13"].map((day) => `2023-10-${day}`);
    expect(next(await read(series(working), { horizon: "7d" }))).toEqual(week);
    expect(next(await read(series(working), { horizon: "1d" }))).toEqual(week.slice(0, 1));
  });

  test("holds for a later file that is too short to show it, however that was read", async () => {
    const schema = schemaOf(await read(series(working)));
    const short = series(working.slice(-3));
    const expected = ["2023-10-09", "2023-10-10", "2023-10-11"];
    expect(next(await parseDataset(short, { schema }))).toEqual(expected);
    expect(next(conform(await read(short), schema))).toEqual(expected);
  });

  test("refuses a row that is not on it", async () => {
    const schema = schemaOf(await read(series(working)));
    await expect(parseDataset(series([...working, "2023-10-07"]), { schema })).rejects.toThrow(
      /row at 2023-10-07, which is not on the model's calendar: working days/,
    );
  });

  test.each([
    ["date", working, 1, "2023-10-07"],
    ["month", count(12).map((k) => 202_301 + k), 1, "202313"],
    ["quarter", count(8).map((k) => `${2020 + (k >> 2)}-Q${(k % 4) + 1}`), 1, "8"],
  ])(
    "is absent from a model of release 0.1.0, whose %s goes on as it did",
    async (name, times, horizon, expected) => {
      const schema = schemaOf(await read(series(count(9), "step,y"), { horizon }));
      const axis = { date: "clock", month: "numbers", quarter: "rows" }[name];
      const spacing = axis === "clock" ? 86_400 : 1;
      const old = {
        ...schema,
        channels: [{ ...schema.channels[0], clock: axis === "clock" }],
        reading: { layout: "recording", time: axis === "rows" ? undefined : name },
        windowing: { window: { rows: 1 }, step: { rows: 1 }, horizon: { rows: 1 }, axis, spacing },
      };
      expect(next(await parseDataset(series(times, `${name},y`), { schema: old }))).toEqual([expected]);
    },
  );

  test("gives seasons", async () => {
    const seasons = async (times) => seasonsOf((await read(series(times))).windows.windowing.calendar, true);
    expect(await seasons(working)).toEqual([5, 260.8875]);
    expect(await seasons(count(9).map((k) => `2024-0${k + 1}`))).toEqual([12]);
    expect(await seasons(count(9).map((k) => `2024-01-01 0${k}:00`))).toEqual([24, 168, 8765.82]);
  });
});

test.each([
  [
    ["2022", "2023", "2023 Q1", "2023 Q2", "2023 JAN", "2023 FEB"],
    /mix years \("2022"\), quarters \("2023 Q1"\), months \("2023 JAN"\)/,
  ],
  [["01 02 2021 00:00", "02 02 2021 00:00", "03 02 2021 00:00"], /must be dmy or mdy/],
  [count(20).map((k) => `Jan-${k + 10}`), /could be a month of a year or a day of a month/],
  [["2023-W51", "2023-W52", "2023-W53"], /"2023-W53" is not a valid date/],
])("the times %j are refused", async (times, message) => {
  await expect(read(series(times))).rejects.toThrow(message);
});

test("an empty target is named as the cause", async () => {
  await expect(
    read(
      file(
        "date,y",
        days(9).map((day) => `${day},`),
      ),
    ),
  ).rejects.toThrow(/no values of "y"/);
});

describe("ids and channels", () => {
  test("a step called ds is the time, also newest first", async () => {
    const dataset = await read(
      file(
        "unique_id,ds,y",
        count(12).map((k) => `A,${12 - k},${12.5 - k}`),
      ),
      { window: 2 },
    );
    expect([dataset.channels.length, lastWindow(dataset), next(dataset)]).toEqual([
      1,
      [11.5, 12.5],
      ["13", "14", "15"],
    ]);
  });

  test("a store and an item are one id, and a promotion is no part of it", async () => {
    const lines = count(6).flatMap((s) =>
      days(8).map((day, k) => `${day},${(k + s) % 3 ? 0 : 1},${s % 2},${s % 3},${k}.5`),
    );
    const { ids, channels } = await read(file("date,promo,store,item,y", lines));
    expect([ids?.name, new Set(ids?.values).size, channels.map(({ name }) => name)]).toEqual([
      "store/item",
      6,
      ["y", "promo"],
    ]);
  });

  test("the channel's column is not also the id", async () => {
    const lines = ["heat", "temp"].flatMap((name) => days(8).map((day, k) => `${name},${k}.5,${day}`));
    const options = { channel: "entity_id", value: "state", target: "temp" };
    const { ids, channels } = await read(file("entity_id,state,last_changed", lines), options);
    expect([ids, channels.map(({ name }) => name)]).toEqual([undefined, ["temp", "heat"]]);
  });

  test("an InfluxDB export has its tag as the id, and neither its table nor its start as data", async () => {
    const lines = count(4).flatMap((table) =>
      days(8).map(
        (day, k) =>
          `,,${table},2023-01-01T00:00:00Z,${day}T00:00:00Z,${k}.5,${table % 2 ? "temp" : "hum"},room,S${table >> 1}`,
      ),
    );
    const text = file(",result,table,_start,_time,_value,_field,_measurement,sensor_id", lines);
    const { ids, channels, columns } = await read(text, {
      channel: "_field",
      value: "_value",
      target: "temp",
    });
    expect([ids?.name, channels.map(({ name }) => name)]).toEqual(["sensor_id", ["temp", "hum"]]);
    expect(columns.map(({ name }) => name)).not.toContain("table");
    const guessed = await parseDataset(text);
    expect([guessed.ids?.values, guessed.channels.map(({ name }) => name)]).toEqual([
      ["S0", "S1"],
      ["hum", "temp"],
    ]);
  });
});

test.each([
  [
    ["0 days 23:59:50", "1 days 00:00:00", "1 days 00:00:10"],
    [0, 10, 20],
  ],
  [
    ["00:45.5", "01:00.5", "01:15.5"],
    [0, 15, 30],
  ],
  [
    ["20240130", "20240131", "20240201"],
    [0, 86_400, 172_800],
  ],
])("curves at %j are on a clock", async (times, expected) => {
  const lines = ["p", "q", "r", "s"].flatMap((id, i) =>
    times.map((time, k) => `${id},"${time}",${k + i},${"ab"[i % 2]}`),
  );
  const { size, channels } = await parseDataset(file("id,time,v,class", lines));
  expect([size, Array.from(curveAt(channels[0], 3).times)]).toEqual([4, expected]);
});

test("a .ts file may have durations as its times", async () => {
  const text = "@timeStamps true\n@classLabel true a\n@data\n(0 days 00:00:00,4),(0 days 00:00:02,1):a\n";
  const { channels } = await parseDataset(text, { format: "ts" });
  expect(Array.from(curveAt(channels[0], 0).times)).toEqual([0, 2]);
});

test.each([
  ["year first", (iso) => iso.slice(2).replaceAll("-", "")],
  ["day first", (iso) => iso.slice(2).split("-").reverse().join("")],
])("a forecast refuses six-digit dates with the %s, since either could be meant", async (_, write) => {
  const lines = Array.from(
    { length: 90 },
    (_, k) => `${write(new Date(Date.UTC(2023, 0, 1 + k)).toJSON().slice(0, 10))},${Math.sin(k)}`,
  );
  const read = parseDataset(["date,sales", ...lines].join("\n"), { target: "sales", window: 7, horizon: 2 });
  await expect(read).rejects.toThrow(/could have the year, the month or the day first/);
});
