import { describe, expect, test } from "vitest";
import type { Recording } from "../../src/data/dataset.js";
import { inputOf } from "../../src/io/formats/input.js";
import { readData } from "../../src/io/read.js";
import { type Cell, count, csv, curvesOf, numbered, plain, read, readings, readPlain } from "./support.js";

const VISITS = [
  ["id", "time", "age", "bili", "chol", "outcome"],
  ["p1", 0, 50, 1.5, 200, "died"],
  ["p1", 30, 50, 2.5, "", "died"],
  ["p1", 95, 50, 3.5, 220, "died"],
  ["p2", 10, 61, 0.5, "", "lived"],
  ["p2", 12, 61, 0.25, "", "lived"],
];

const timed = (times: Cell[][]) => [
  ["id", "date", "level", "label"],
  ...times.flatMap((own, i) => own.map((time, k) => [`p${i}`, time, k + i / 2, "ab"[i % 2]])),
];
const timesOf = async (rows: Cell[][], options = {}) =>
  (await readPlain(rows, options)).channels.level.map(({ t }) => t);

describe("many rows for each id", () => {
  test("each case has its own times, and what stays the same is a plain column", async () => {
    expect(await readPlain(VISITS)).toEqual({
      channels: {
        bili: [
          { t: [0, 30, 95], values: [1.5, 2.5, 3.5] },
          { t: [10, 12], values: [0.5, 0.25] },
        ],
        chol: [
          { t: [0, 30, 95], values: [200, Number.NaN, 220] },
          { t: [], values: [] },
        ],
      },
      columns: { age: [50, 61] },
      target: ["died", "lived"],
      ids: ["p1", "p2"],
    });
  });

  test("rows may come in any order", async () => {
    expect(await readPlain([0, 3, 5, 1, 4, 2].map((r) => VISITS[r]))).toEqual(await readPlain(VISITS));
  });

  test("a large file may be in order of time, with no id repeated in its first rows", async () => {
    const rows = count(2).flatMap((time) => count(21_000).map((id) => [id, time, time + 0.5, "ab"[id % 2]]));
    expect((await read([["id", "time", "level", "label"], ...rows])).size).toBe(21_000);
  });

  test("channels may be named in a column", async () => {
    const text =
      "id,time,channel,value,label\n1,0,knee,5,a\n1,1,hip,2,a\n1,0,hip,1,a\n2,4,hip,3,b\n2,4,knee,6,b\n";
    const hip = [
      { t: [0, 1], values: [1, 2] },
      { t: [4], values: [3] },
    ];
    const knee = [
      { t: [0], values: [5] },
      { t: [4], values: [6] },
    ];
    expect(await readPlain(text)).toMatchObject({ channels: { hip, knee }, target: ["a", "b"] });
    expect(await readPlain(text, { target: "knee", ignore: "label" })).toEqual({
      channels: { hip },
      columns: {},
      target: knee,
      ids: ["1", "2"],
    });
    const renamed = text.replace("channel,value", "joint,angle");
    expect(await readPlain(renamed, { channel: "joint", value: "angle" })).toEqual(await readPlain(text));
    await expect(read(text.replace("1,1,hip", "1,1,Hip"))).rejects.toThrow(
      /line 3.*"Hip" is "hip" elsewhere/,
    );
  });

  test("an id of any name is found, and a target that changes in most cases is a curve", async () => {
    const rows = count(3).flatMap((i) =>
      count(4).map((k) => [`c${i}`, k / 2, readings(i)[k], readings(i + 1)[k]]),
    );
    const dataset = await readPlain([["child", "time", "hip", "knee"], ...rows], { target: "knee" });
    expect([dataset.ids, Object.keys(dataset.channels)]).toEqual([["c0", "c1", "c2"], ["hip"]]);
    expect(dataset.target?.[1]).toEqual({ t: [0, 0.5, 1, 1.5], values: readings(2).slice(0, 4) });
  });

  test("numbered columns beside an id and a time are channels", async () => {
    const rows = count(2).flatMap((i) => count(3).map((k) => [i, k, ...readings(i + k), "ab"[i]]));
    expect(
      Object.keys((await readPlain([["id", "time", ...numbered("ch"), "class"], ...rows])).channels),
    ).toEqual(numbered("ch"));
  });

  test("an id of any name is found beside an age, but an experiment's settings are no id", async () => {
    const rows = count(6).flatMap((i) =>
      count(3).map((k) => [`c${i}`, 9 + k + i / 8, readings(i)[k], "ab"[i % 2]]),
    );
    expect((await read([["child", "age", "height", "label"], ...rows])).size).toBe(6);
    const grid = count(12).map((r) => [100 + 10 * (r >> 2), r % 4, r / 7]);
    expect((await read([["stirring", "time", "yield"], ...grid], { target: "yield" })).columns).toHaveLength(
      2,
    );
  });

  test("two columns together may be the id", async () => {
    const rows = count(4).flatMap((i) =>
      count(3).map((k) => [i >> 1, i % 2, k, readings(i)[k], "ab"[i % 2]]),
    );
    const dataset = await readPlain([["subject", "trial", "time", "force", "class"], ...rows]);
    expect([dataset.ids, dataset.groups]).toEqual([["0/0", "0/1", "1/0", "1/1"], [..."0011"]]);
  });

  test("flags name an id and a time, or leave the order of rows as the time", async () => {
    const rows = [
      ["who", "when", "level", "label"],
      ["a", 5, 1, "x"],
      ["a", 2, 3, "x"],
      ["b", 1, 2, "y"],
    ];
    expect(await timesOf(rows, { id: "who", time: "when" })).toEqual([[2, 5], [1]]);
    expect(await timesOf(rows, { id: "who", layout: "long", ignore: "when" })).toEqual([[0, 1], [0]]);
    expect((await read(VISITS, { layout: "table" })).size).toBe(5);
  });

  test("two targets for one id are refused by name", async () => {
    await expect(read([...VISITS, ["p2", 14, 61, 1, 2, "died"]])).rejects.toThrow(
      /id "p2" has two values.*line 5.*line 7/,
    );
    await expect(read("id,time,x,target\n1,0,1,2.5\n1,1,2,2.5\n2,0,1,3.5\n2,1,3,4.5\n")).rejects.toThrow(
      /id "2"/,
    );
  });

  test("a repeated row changes nothing, a rare second reading is averaged, and many are refused", async () => {
    expect(await readPlain([...VISITS, VISITS[2]])).toEqual(await readPlain(VISITS));
    await expect(read([...VISITS, ["p1", 30, 50, 9, "", "died"]])).rejects.toThrow(
      /line 3 and line 7: "bili" has two readings/,
    );
    const dataset = await read([...timed([count(30), count(30)]), ["p0", 2, 5, "a"]]);
    expect(curvesOf(dataset.channels[0])[0].values[2]).toBe(3.5);
    expect(dataset.source?.notes[0]).toMatch(/Averaged "level"/);
  });

  test("a row without its id or time is refused", async () => {
    await expect(read([...VISITS, ["", 1, 50, 1, 2, "died"]])).rejects.toThrow(
      /line 7, column 1 \("id"\): the id is missing/,
    );
    await expect(read([...VISITS, ["p1", "", 50, 1, 2, "died"]])).rejects.toThrow(
      /line 7, column 2.*time is missing/,
    );
  });
});

describe("clock times", () => {
  const DAY = 86_400;

  test.each([
    ["2024-02-28", "2024-03-01", 2 * DAY],
    ["2024/2/28 23:00", "2024/2/29 01:30", 9000],
    ["2024-03-10T01:30:00-05:00", "2024-03-10T03:30:00.25-04:00", 3600.25],
    ["28.02.2023", "01.03.2023", DAY],
    ["2/28/24 11:00 PM", "2/29/24 12:15 AM", 4500],
    ["31/01/2024", "01/02/2024", DAY],
    ["31 Jan 2024", "2-Feb-24", 2 * DAY],
    ['"January 31, 2024"', "Sept 1 2024", 214 * DAY],
    ["23:59:30", "00:00:15", 45],
    [1_700_000_000.1, 1_700_000_000.3, 0.2],
    [1_700_000_000_000, 1_700_000_001_500, 1.5],
    [45_000, 45_001.5, 1.5 * DAY],
    [20_240_131, 20_240_201, DAY],
  ])("%s to %s is %s seconds from the case's start", async (first, second, seconds) => {
    expect(await timesOf(timed([[first, second], [second]]))).toEqual([[0, seconds], [0]]);
  });

  test("a date and a time of day may be two columns", async () => {
    const text =
      "id,date,time,level,label\n1,2024-01-01,23:00,1,a\n1,2024-01-02,01:00,2,a\n2,2024-05-01,08:00,3,b\n";
    expect((await readPlain(text)).channels.level[0].t).toEqual([0, 7200]);
  });

  test("dates that fit both orders ask for one, and impossible ones are refused", async () => {
    const rows = timed([["01/02/2024", "01/03/2024"], ["02/02/2024"]]);
    await expect(read(rows)).rejects.toThrow(/"dateOrder" must be dmy or mdy.*01\/02\/2024/);
    expect((await timesOf(rows, { dateOrder: "mdy" }))[0]).toEqual([0, DAY]);
    expect((await timesOf(rows, { dateOrder: "dmy" }))[0]).toEqual([0, 29 * DAY]);
    await expect(read(timed([["2023-02-28", "2023-02-30"], ["2023-03-01"]]))).rejects.toThrow(
      /line 3.*"2023-02-30" is not a valid/,
    );
  });

  test("stretches of one running clock count from their own starts", async () => {
    const rows = timed(count(4).map((i) => [10 * i, 10 * i + 3]));
    expect(await timesOf(rows)).toEqual(count(4).map(() => [0, 3]));
    expect((await timesOf(rows, { timeOrigin: "shared" }))[3]).toEqual([30, 33]);
  });
});

describe("long recordings", () => {
  const log = [
    ["timestamp", "heat", "fault"],
    ...count(6).map((k) => [`2024-01-01 0${k}:00`, k / 2, k < 4 ? "no" : "yes"]),
  ];
  const engines = [
    ["unit", "cycle", ...numbered("s"), "life"],
    ...count(2).flatMap((i) => count(3).map((k) => [i + 1, k + 1, ...readings(i + k), 2 - k + i])),
  ];
  const recordingOf = async (rows: Cell[][], target: string) =>
    (await readData(inputOf("log.csv", Buffer.from(csv(rows))), undefined, { target })) as Recording;

  test("are never taken for a table unless the user says so", async () => {
    await expect(read(log, { target: "fault" })).rejects.toThrow(/"window" is needed/);
    await expect(read([log[0], ...log.slice(1).toReversed()])).rejects.toThrow(/"window" is needed/);
    await expect(read(engines, { target: "life" })).rejects.toThrow(/"window" is needed/);
    expect(Object.keys((await readPlain(log, { layout: "table", target: "fault" })).columns)).toEqual([
      "timestamp",
      "heat",
    ]);
  });

  test("a table with a duration, or with a date for each patient, is not one", async () => {
    expect((await read("age,time,outcome\n50,4,a\n61,4,b\n47,9,a\n70,9,b\n")).size).toBe(4);
    expect((await read("patient,date,mass,outcome\n7,2024-01-01,1.5,a\n9,2024-01-02,2,b\n")).size).toBe(2);
  });

  test("a table is not a long file because a name or a category repeats beside a date", async () => {
    const rows = count(30).map((i) => [
      `car ${Math.min(i, 26)}`,
      `m${(i * i) % 7}`,
      `200${i % 9}-01-0${1 + (i % 4)}`,
      i / 4,
      "ab"[i % 2],
    ]);
    const dataset = await read([["name", "maker", "built", "mass", "class"], ...rows]);
    expect([dataset.size, dataset.columns.map(({ name }) => name)]).toEqual([30, ["maker", "built", "mass"]]);
  });

  test("a leading column of days or years is a recording's time", async () => {
    await expect(read("day,heat,label\n1,2.5,a\n2,3,a\n3,1,b\n")).rejects.toThrow(/"window" is needed/);
  });

  test("yield their clock, channels and a class for every row", async () => {
    const { units, targets, classes, starts } = await recordingOf(log, "fault");
    const t = count(6).map((k) => 3600 * k);
    expect(plain(units).channels).toEqual({ heat: [{ t, values: count(6).map((k) => k / 2) }] });
    expect([curvesOf(targets[0]), classes]).toEqual([[{ t, values: [0, 0, 0, 0, 1, 1] }], ["no", "yes"]]);
    expect(starts).toEqual(Float64Array.of(Date.UTC(2024, 0) / 1000));
  });

  test("keep their units apart", async () => {
    const { units, targets } = await recordingOf(engines, "life");
    expect([units.ids?.values, units.channels.length]).toEqual([["1", "2"], 8]);
    expect(curvesOf(targets[0])[1]).toEqual({ t: [1, 2, 3], values: [3, 2, 1] });
  });
});

describe("curves in columns", () => {
  const columns = (axis: string) => `${axis},a,b\n900,1,4\n880,2,5\n860,3,\n`;
  const curve = [
    { t: [860, 880, 900], values: [3, 2, 1] },
    { t: [860, 880, 900], values: [Number.NaN, 5, 4] },
  ];

  test.each([
    ["wavelength", "sample,fat\nb,2.5\nc,9\na,1.5\n"],
    ["time", "fat;name\n2,5;B\n1,5;A\n"],
    ["Wavenumber (cm-1)", "a,1.5\nb,2.5\n"],
    ["wavelength", "1.5\n2.5\n"],
    ["shift", "sample,fat\na,1.5\nb,2.5\n"],
  ])("under %s take their targets from %j", async (axis, content) => {
    expect(await readPlain(columns(axis), { targets: { content } })).toEqual({
      channels: { curve },
      columns: {},
      target: [1.5, 2.5],
      ids: ["a", "b"],
    });
  });

  test("the second file may also give groups and inputs, and leave cases out", async () => {
    const targets = { content: "sample,farm,age,fat,protein\na,north,3,1.5,7\n" };
    await expect(read(columns("wavelength"), { targets })).rejects.toThrow(
      /"target" must say.*"fat", "protein"/,
    );
    const dataset = await read(columns("wavelength"), {
      targets,
      target: "fat",
      group: "farm",
      numeric: "age",
    });
    expect(plain(dataset)).toMatchObject({ target: [1.5, Number.NaN], columns: { age: [3, Number.NaN] } });
    expect([dataset.groups?.[0], dataset.source?.notes]).toEqual([
      "north",
      ['The targets file has no row for "b".'],
    ]);
  });

  test.each([
    ["sample,fat\nx,1\ny,2\n", /No column .* holds the names of the cases/],
    ["sample,fat\na,1\nb,2\na,3\n", /line 4.*id "a" already has another target/],
    ["fat\n1\n2\n3\n", /2 cases, but .* 3 targets/],
  ])("the targets %j are refused", async (content, message) => {
    await expect(read(columns("wavelength"), { targets: { content } })).rejects.toThrow(message);
  });
});

test.each(["index", "X"])("a count of the rows named %s is neither the time nor a channel", async (name) => {
  const rows = count(9).map((row) => [
    row + 1,
    `p${Math.floor(row / 3)}`,
    30 * (row % 3),
    row % 4,
    "aab"[Math.floor(row / 3)],
  ]);
  const { channels } = await readPlain([[name, "patient", "day", "bili", "outcome"], ...rows]);
  expect(Object.keys(channels)).toEqual(["bili"]);
  expect(channels.bili[1].t).toEqual([0, 30, 60]);
});
