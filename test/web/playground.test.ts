import Papa from "papaparse";
import type { Browser } from "playwright-core";
import { createServer } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import writeXlsxFile from "write-excel-file/node";
import { loadModel, parseDataset } from "../../src/index.js";
import { bumps, HOSTILE, longFile } from "../report/samples.js";
import { browsers } from "../support/browsers.js";
import { launchChromium } from "../support/chromium.js";
import { until } from "../support/processes.js";
import { findProgram } from "../support/programs.js";
import {
  answer,
  download,
  drop,
  fill,
  idle,
  inkOf,
  LOCAL,
  onScreen,
  serveSite,
  tableOf,
  train,
  visit,
} from "./playground-site.js";

const BROWSERS = browsers("the playground's tests");
const PHONE = 360;
const ERROR = ".error:not([hidden])";

function wideFile(count) {
  const { curves, targets } = bumps(count, 1);
  const header = ["label", ...curves[0].map((_, t) => `x${t}`)];
  return [header, ...curves.map((curve, i) => [targets[i], ...curve.map((value) => value.toFixed(3))])].join(
    "\n",
  );
}

/** Hourly readings, of which `load` repeats every 12 hours. From row `fault` on, `heat` is far too high. */
function recording(fault = Infinity) {
  const rows = Array.from({ length: 204 }, (_, k) => [
    new Date(3.6e6 * k).toISOString(),
    10 + Math.sin((Math.PI * k) / 6),
    Math.cos(k * k) + (k >= fault ? 20 : 0),
  ]);
  return ["timestamp,load,heat", ...rows].join("\n");
}

const picked = (name, text) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });

let site: Awaited<ReturnType<typeof serveSite>>;
beforeAll(async () => {
  if (BROWSERS.some(({ launch }) => launch)) site = await serveSite();
});
afterAll(() => site?.close());

for (const { name, launch } of BROWSERS) {
  describe.skipIf(!launch)(`the playground in ${name}`, () => {
    let browser: Browser;
    beforeAll(async () => {
      browser = await launch();
    });
    afterAll(() => browser?.close());

    test("shows the report of a second file, and discards no model unasked", async () => {
      const page = await visit(browser, site.plain);
      async function expectReport(title) {
        const report = page.frameLocator("#report iframe");
        // Chromium need not draw a sandboxed frame until it is on screen.
        await page.locator("#report iframe").scrollIntoViewIfNeeded();
        await report.locator("canvas").first().waitFor();
        expect(await report.locator("h1").innerText()).toBe(title);
        expect(await report.locator("body").evaluate((body) => body.offsetHeight)).toBeGreaterThan(800);
        await until(async () => (await inkOf(page, "#report iframe")) > 0.005);
      }
      await page.click("#example");
      await train(page, { model: "process", iterations: 10 });
      await expectReport("Predicting condition");

      const second = picked("bumps.csv", wideFile(30));
      const [question] = await Promise.all([answer(page, false), page.setInputFiles("#file", second)]);
      expect(question).toMatch(/not been downloaded.*bumps\.csv/);
      expect(await page.isVisible("#save-model")).toBe(true);
      await Promise.all([answer(page, true), page.setInputFiles("#file", second)]);
      await page.waitForSelector("#result", { state: "hidden" });
      await train(page, { model: "process", iterations: 10 });
      await expectReport("Predicting label");

      await page.click("text=Watch the swarms");
      await page.waitForSelector("#arenas canvas");
      await page.click("text=Train a model");
      await expectReport("Predicting label");
    });

    if (name === "Chromium")
      testsOfOneBrowser((options, server = site.plain) => visit(browser, server, options));
  });
}

const chromium = findProgram("chromium", "the playground's test of the graphics card");

test.skipIf(!chromium)(
  "the playground offers a graphics card, but no software adapter, and trains on it",
  async () => {
    const browser = await launchChromium(chromium, [
      "--enable-unsafe-webgpu",
      "--use-webgpu-adapter=swiftshader",
    ]);
    onTestFinished(() => browser.close());
    const plain = await visit(browser, site.plain);
    expect(
      await plain.evaluate(async () => (await navigator.gpu.requestAdapter()).info.isFallbackAdapter),
    ).toBe(true);
    await drop(plain, "bumps.csv", wideFile(20));
    await plain.click("#model-options");
    expect([await plain.isVisible("[name=trainer]"), await plain.isVisible("[name=device]")]).toEqual([
      true,
      false,
    ]);

    // Here the page takes the software adapter for a card.
    const prepare = () =>
      Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
    const page = await visit(browser, site.plain, { prepare });
    await drop(page, "bumps.csv", wideFile(20));
    await train(page, { device: "gpu", iterations: 3 });
    const { training } = loadModel((await download(page, "#save-model")).text);
    expect(training).toMatchObject({ trainer: "pso", adapter: expect.stringContaining("swiftshader") });
  },
);

function testsOfOneBrowser(open) {
  test("trains, saves, opens and predicts as Node does, and keeps users' text as text", async () => {
    const page = await open();
    const label = `=1+${HOSTILE}`;
    const text = longFile({ label, column: `p${HOSTILE}` });
    await drop(page, "runs.csv", text);
    await train(page, { target: "state", time: "hour", ignore: "life,cost" });
    expect(await onScreen(page, "#save-model")).toBe(true);
    expect(await page.innerText("#summary")).toContain(`p${HOSTILE}`);
    expect((await download(page, "#save-report")).text).toContain("<h1>Predicting state</h1>");
    const saved = await download(page, "#save-model");
    expect(saved.name).toBe("runs.model.json");
    const model = loadModel(saved.text);
    const cases = await parseDataset(text, { schema: model.schema });
    expect(model.evaluate(cases).metrics.accuracy).toBeGreaterThan(0.8);

    await drop(page, saved.name, saved.text);
    expect(await page.isVisible("#settings")).toBe(false);
    await drop(page, "later.csv", text, "#cases-drop");
    expect(await onScreen(page, "#table td")).toBe(true);
    const expected = model.predict(cases);
    expect(expected).toContain(label);
    expect((await tableOf(page)).map((row) => row[1])).toEqual(["prediction", ...expected]);
    const csv = await download(page, "#save-predictions");
    expect(csv.name).toBe("later.predictions.csv");
    const { data } = Papa.parse(csv.text, { header: true, skipEmptyLines: true });
    expect(data.map(({ prediction }) => prediction)).toEqual(expected.map((one) => one.replace(/^=/, "'=")));

    await drop(page, "other.csv", "a,b\n1,2", "#cases-drop");
    expect(await onScreen(page, ERROR)).toBe(true);
    expect(await page.isVisible("#save-predictions")).toBe(false);
  });

  test("on a phone, offers a recording a forecast, and can detect its faults or estimate instead", async () => {
    const page = await open({ width: PHONE });
    await drop(page, "log.csv", recording());
    expect(await page.isChecked("[value=forecast]")).toBe(true);
    expect(await page.locator("#settings .fields label:visible span").allInnerTexts()).toEqual([
      "Target",
      "Horizon",
    ]);
    expect(await onScreen(page, "#start")).toBe(true);
    await train(page, { target: "load" });
    expect(await page.innerText(ERROR)).toMatch(/^“Horizon” is needed/);
    expect(await onScreen(page, ERROR)).toBe(true);
    await train(page, { horizon: "3h" });
    await page.click("#sample");
    await idle(page);
    const [, ...rows] = await tableOf(page);
    expect(rows.map(([time]) => Date.parse(time) / 3.6e6)).toEqual([204, 205, 206]);
    for (const [k, [, value]] of rows.entries())
      expect(Number(value)).toBeCloseTo(10 + Math.sin((Math.PI * k) / 6), 1);

    await train(page, { task: "regress", window: 1, model: "trees" });
    expect(await page.innerText("#model-title")).toBe("Estimating load from the other columns");
    expect(await page.innerText("#model-about")).toContain("This is no forecast");
    expect(await onScreen(page, "#model-about .caution")).toBe(true);

    await train(page, { task: "novelty", falseAlarmRate: 0.01 });
    expect(await page.innerText("#facts")).toContain("load, heat");
    await drop(page, "later.csv", recording(150), "#cases-drop");
    expect(await page.innerText(".findings")).toMatch(
      /1970-01-07T06:00\S+\s+1970-01-09T11:00\S+\s+54\s+heat/,
    );
    expect(await onScreen(page, ".findings tr:last-child td:last-child")).toBe(true);
    const [header, ...answers] = await tableOf(page);
    expect(answers.at(-1)[header.indexOf("contributors")]).toBe("heat");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE);
  });

  test("shows each error on screen in the page's words, and offers only the model of the present settings", async () => {
    const page = await open({ width: PHONE });
    await drop(page, "empty.csv", "");
    expect(await page.innerText(ERROR)).toContain("empty.csv");
    await drop(page, "bumps.csv", wideFile(20));
    await train(page, { target: "lable", model: "process", iterations: 5 });
    expect(await page.innerText(ERROR)).toMatch(/^“Target” .*"lable"/);
    expect(await onScreen(page, ERROR)).toBe(true);
    expect(await page.evaluate(() => document.activeElement.name)).toBe("target");
    expect(await page.isVisible("#summary")).toBe(false);

    // Pressing a control commits the field, which removes the error above the control.
    await page.keyboard.press("Control+A");
    await page.keyboard.type("label");
    await page.click("#model-options");
    expect(await page.isVisible("[name=iterations]")).toBe(false);
    await page.focus("[name=target]");
    await page.keyboard.press("Enter");
    await idle(page);
    expect(await page.evaluate(() => document.activeElement.id)).toBe("model-title");
    const first = await download(page, "#save-model");

    await fill(page, { iterations: "many" });
    await page.click("#model-options");
    await page.waitForSelector("#save-model", { state: "hidden" });
    await train(page);
    expect(await page.innerText(ERROR)).toMatch(/^“Iterations” must be .*"many"/);
    expect([await onScreen(page, ERROR), await onScreen(page, "[name=iterations]")]).toEqual([true, true]);
    expect(await page.isVisible("#save-model")).toBe(false);
    await page.click("#restore");
    expect(await download(page, "#save-model")).toEqual(first);
    expect(await page.inputValue("[name=iterations]")).toBe("5");
  });

  test.each([true, false])(
    "works on threads, keeps responding and stops (isolated: %s)",
    async (isolation) => {
      const page = await open({}, isolation ? site.isolated : site.plain);
      expect(await page.evaluate(() => crossOriginIsolated)).toBe(isolation);
      await drop(page, "bumps.csv", wideFile(2000));
      await fill(page, { model: "process", trainer: "pso", iterations: 1e7, threads: 2 });
      await page.click("#start");

      // The second worker is the pool's. Its replies show that it is doing part of the work.
      const helper = await until(() => page.workers()[1]);
      await helper.evaluate(() => {
        const post = postMessage;
        globalThis.replies = 0;
        globalThis.postMessage = (...message) => {
          globalThis.replies++;
          post(...message);
        };
      });
      await until(() => helper.evaluate(() => globalThis.replies > 10));

      await page.click("text=Watch the swarms");
      await page.waitForFunction(() => parseInt(document.querySelector("#standing").textContent, 10) > 40);
      await page.click("text=Train a model");
      await page.waitForSelector("#loss canvas");
      expect(await page.innerText("#settings .status")).toMatch(/loss \d/);
      const acknowledged = await page.$eval("#stop", (button) => {
        button.click();
        return button.checkVisibility() && button.textContent;
      });
      expect(acknowledged).toBe("Stopping…");
      expect(loadModel((await download(page, "#save-model")).text).training.interrupted).toBe(true);
      expect(await page.innerText("#model-about")).toContain("stopped early");
    },
  );

  test("gives the same model on one thread or two, isolated or not", async () => {
    const models = [];
    for (const [server, threads] of [
      [site.plain, 1],
      [site.plain, 2],
      [site.isolated, 2],
    ]) {
      const page = await open({}, server);
      await drop(page, "bumps.csv", wideFile(2000));
      await train(page, { model: "process", trainer: "pso", iterations: 60, threads });
      models.push((await download(page, "#save-model")).text);
    }
    expect(new Set(models).size).toBe(1);
  });

  test("reads a chosen workbook, and scores on a test file", async () => {
    const page = await open();
    const rows = Array.from({ length: 30 }, (_, i) => [i % 7, Math.sin(i), i % 7 > 2 ? "yes" : "no"]);
    const buffer = await writeXlsxFile([["a", "b", "label"], ...rows]).toBuffer();
    await page.setInputFiles("#file", { name: "runs.xlsx", mimeType: "application/zip", buffer });
    await page.waitForSelector("#summary");
    await page.setInputFiles("[name=test]", picked("new.csv", "b,a,label\n0,0,no\n0,6,yes"));
    await train(page, { target: "label" });
    const summary = await page.frameLocator("#report iframe").locator("header").innerText();
    expect(summary).toMatch(/right in 2 of 2 cases.*Scored on new\.csv/s);
  });

  test("races four swarms by evaluations, marks the leader and draws their progress", async () => {
    const page = await open({ hash: "#swarms" });
    await page.click("#play");
    await page.click("#restart");
    await page.$eval("#step", (button) => Array.from({ length: 40 }, () => button.click()));
    const scores = (await page.locator("#arenas output").allInnerTexts()).map((text) =>
      Number(text.split(" ")[1]),
    );
    for (const best of scores) expect(best).toBeLessThan(2);
    const leader = await page
      .locator("#arenas figcaption")
      .nth(scores.indexOf(Math.min(...scores)))
      .innerText();
    expect(await page.innerText("#standing")).toBe(`820 evaluations each. Leader: ${leader}.`);
    expect(await page.innerText(".leader figcaption")).toBe(leader);
    expect(await inkOf(page, "#race .u-over")).toBeGreaterThan(0.002);
    const hasOrange = await page.locator("#arenas canvas").evaluateAll((canvases) =>
      canvases.map((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.some((red, at) => at % 4 === 0 && red > 200 && data[at + 2] < 20);
      }),
    );
    expect(hasOrange).toEqual([false, false, false, true]);

    for (const [typed, used, landscape, about] of [
      ["500", "500", "Rastrigin", "dimples"],
      ["5000", "1,000", "Rosenbrock", "valley"],
    ]) {
      await page.fill("[name=swarmSize]", typed);
      await page.selectOption("[name=landscape]", { label: landscape });
      expect(await page.innerText("#about-landscape")).toContain(about);
      expect(await page.innerText("#standing")).toMatch(`${used} evaluations each.`);
    }
  });

  test("trains and predicts its example on the development server, without a reload", async () => {
    const server = await (await createServer({ ...site.config, server: LOCAL })).listen();
    onTestFinished(() => server.close());
    const page = await open({}, server);
    await page.click("#example");
    await train(page, { model: "process", iterations: 30 });
    await page.click("#sample");
    await idle(page);
    expect(await tableOf(page)).toHaveLength(13);
  });
}
