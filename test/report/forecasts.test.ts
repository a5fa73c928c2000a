import { describe, expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { crossValidate, modelReport, parseDataset, train } from "../../src/index.js";
import { chartsOf, HOSTILE, headingsOf, rowsOf } from "./samples.js";

const QUICK = { seed: 1, threads: 1 };
const monthOf = (k) => new Date(Date.UTC(2018, k)).toISOString().slice(0, 10);
const secondsOf = (date) => Date.parse(date) / 1000;
const layerOf = (chart, label) => chart.layers.find((layer) => layer.label === label);
const drawn = (values) => values.filter((value) => value !== null);
const near = (values) => values.map((value) => expect.closeTo(value, 1));

/** Five years of months. Shop k sells about 10(k + 1), and returns a tenth of that. */
function shops(count, { nameOf = (k) => `shop ${k}`, jumping = -1 } = {}) {
  const random = new Random(1);
  const sales = Array.from({ length: count }, (_, k) =>
    Array.from({ length: 60 }, (_, t) => {
      const jump = k === jumping && t >= 57 ? 3 : 1;
      return jump * 10 * (k + 1) * (1 + 0.3 * Math.sin((Math.PI * t) / 6) + 0.02 * random.normal());
    }),
  );
  const lines = sales.flatMap((own, k) =>
    own.map((y, t) => `"${nameOf(k).replaceAll('"', '""')}",${monthOf(t)},${y},${y / 10 + random.uniform()}`),
  );
  return { sales, text: ["unique_id,ds,y,returns", ...lines].join("\n") };
}

async function reportOf(text, options) {
  const data = await parseDataset(text, options);
  const model = await train(data, QUICK);
  return { data, model, page: await modelReport(model, { test: data }) };
}

describe("a forecast's report", () => {
  test("draws and lists the largest series on their dates, and counts the others", async () => {
    const { sales, text } = shops(7);
    const { data, model, page } = await reportOf(text, { target: "y", horizon: 3 });
    const list = chartsOf(page).slice(0, 4);
    expect(list.map(({ title }) => title)).toEqual(["shop 6", "shop 5", "shop 4", "shop 3"]);
    expect(page).toContain("Showing 4 of 7 series");

    const { prediction, lower, upper } = model.forecast(data)[6];
    const dates = ["2023-01-01", "2023-02-01", "2023-03-01"];
    const [actual, forecast, band] = ["actual", "forecast", "90% interval"].map((label) =>
      layerOf(list[0], label),
    );
    expect(list[0].x.dates).toBe(true);
    expect(actual.y).toEqual(near(sales[6].slice(-36)));
    expect(drawn(forecast.x)).toEqual(dates.map(secondsOf));
    expect([forecast.y, band.low, band.y].map(drawn)).toEqual([prediction, lower, upper].map(near));
    expect(
      rowsOf(page)
        .slice(1, 4)
        .map(([date, ...cells]) => [date, ...cells.map(Number)]),
    ).toEqual(dates.map((date, k) => [date, ...near([prediction[k], lower[k], upper[k]])]));
  });

  test("names and draws the series that jumped as the worst, and gives the error at each lead", async () => {
    const { sales, text } = shops(7, { jumping: 1 });
    const { page } = await reportOf(text, { target: "y", horizon: 3 });
    const rows = rowsOf(page);
    expect(rows[rows.findIndex(([name]) => name === "Series") + 1][0]).toBe("shop 1");
    const worst = chartsOf(page).find(({ title }) => title === "shop 1");
    expect(layerOf(worst, "actual").y.slice(-6)).toEqual(near(sales[1].slice(-6)));

    const byLead = chartsOf(page).find(({ title }) => title === "MASE");
    expect(byLead.layers.map(({ label, x }) => [label, x])).toEqual([
      ["seasonal naive", [1, 2, 3]],
      ["model", [1, 2, 3]],
    ]);
  });

  test("draws held-out forecasts at the times that they were for", async () => {
    const lines = Array.from({ length: 96 }, (_, t) => `${monthOf(t)},${10 + ((7 * t) % 12)}`);
    const { page } = await reportOf(["ds,y", ...lines].join("\n"), { target: "y", horizon: 5 });
    const [actual, forecast] = ["actual", "forecast"].map((label) => layerOf(chartsOf(page)[1], label));
    const valueAt = (time) => actual.y[actual.x.findIndex((x) => Math.abs(x - time) < 86_400)];
    expect(drawn(forecast.y).length).toBeGreaterThan(10);
    expect(forecast.y).toEqual(forecast.y.map((y, k) => y && expect.closeTo(valueAt(forecast.x[k]), 1)));
  });

  test("keeps several targets apart", async () => {
    const { data, model, page } = await reportOf(shops(2).text, { target: ["y", "returns"], horizon: 3 });
    const list = chartsOf(page);
    for (const { id, target, prediction } of model.forecast(data)) {
      const [ahead, heldOut] = list.filter(({ title }) => title === `${id}: ${target}`);
      expect(drawn(layerOf(ahead, "forecast").y)).toEqual(near(prediction));
      expect(drawn(layerOf(heldOut, "forecast").y).at(-1) / prediction[0]).toBeCloseTo(1, 0);
    }
    expect(list.map(({ title }) => title)).toContain("MASE of returns");
    expect(page).toContain("<h1>Forecasting y, returns</h1>");
    const { mase, targets } = model.evaluate(data).metrics;
    expect(Number(page.match(/<dt>MASE<\/dt><dd><b>(.*?)</)[1])).toBeCloseTo(mase, 2);
    expect(page).not.toContain("<dt>RMSE");
    expect(Number(rowsOf(page).find(([name]) => name === "returns")[3])).toBeCloseTo(targets[1].mae, 2);
  });

  test("calls its backtest by that name", async () => {
    const { data, model } = await reportOf(shops(2).text, { target: "y", horizon: 3 });
    const page = await modelReport(model, { data, evaluation: await crossValidate(data, QUICK) });
    expect(page).toContain("Scored by a forward backtest.");
    expect(page).not.toContain("cross-validation");
  });

  test("draws uneven readings as one line, at their own times", async () => {
    const random = new Random(1);
    let time = secondsOf("2024-01-01");
    const times = Array.from({ length: 200 }, () => {
      time += 600 + random.below(6000);
      return time;
    });
    const lines = times.map((each, k) => `${new Date(1000 * each).toISOString()},${k}`);
    const { page } = await reportOf(["time,y", ...lines].join("\n"), { target: "y", horizon: "3h" });
    const { x, y } = layerOf(chartsOf(page)[0], "actual");
    expect(y.slice(-20)).toEqual([...times.keys()].slice(-20));
    expect(x.slice(-20)).toEqual(near(times.slice(-20)));
  });

  test("counts the series that have no value to forecast from", async () => {
    const { page } = await reportOf(`${shops(2).text}\nclosed,2020-01-01,,1`, { target: "y", horizon: 1 });
    expect(page).toContain("Left out 1 unit without a value.");
    expect(drawn(layerOf(chartsOf(page)[0], "forecast").x)).toEqual([secondsOf("2023-01-01")]);
  });

  test("says which known input a forecast lacks, and still shows the backtest", async () => {
    const { page } = await reportOf(shops(2).text, { target: "y", horizon: 3, known: "returns" });
    expect(page).toMatch(/no forecast past the end of the data, since[^<]*returns/);
    expect(headingsOf(page)).toContain("Backtest");
    expect(page).toMatch(/It takes [^<]*returns[^<]* as known in advance/);
  });

  test("puts hours on the file's own clock", async () => {
    const stamp = (t) => `${new Date(Date.UTC(2024, 0, 1, t)).toISOString().slice(0, 19)}+11:00`;
    const lines = Array.from({ length: 120 }, (_, t) => `${stamp(t)},${t % 24}`);
    const { page } = await reportOf(["time,y", ...lines].join("\n"), { target: "y", horizon: 2 });
    expect(rowsOf(page)[1][0]).toBe("2024-01-06T00:00:00+11:00");
    expect(layerOf(chartsOf(page)[0], "forecast").x[0]).toBe(secondsOf("2024-01-06"));
  });

  test("keeps names as text, and does not grow with the number of series", async () => {
    const pages = [];
    for (const count of [12, 48]) {
      const { text } = shops(count, { nameOf: (k) => `${HOSTILE}${k}` });
      pages.push((await reportOf(text, { target: "y", horizon: 3 })).page);
    }
    expect(pages[0]).not.toContain("<img");
    expect(pages[1].length).toBeLessThan(1.1 * pages[0].length);
  });
});
