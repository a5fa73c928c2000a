import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { build, createServer, type PreviewServer, preview } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import writeXlsxFile from "write-excel-file/node";
import { loadModel, parseDataset } from "../../src/index.js";
import { bumps, HOSTILE, longFile } from "../report/samples.js";
import { launchChromium, watchedPage } from "../support/chromium.js";
import { until } from "../support/processes.js";
import { findProgram } from "../support/programs.js";

const program = findProgram("chromium", "the playground's tests");
const LOCAL = { host: "127.0.0.1", port: 0 };

function wideFile(count) {
  const { curves, targets } = bumps(count, 1);
  const header = ["label", ...curves[0].map((_, t) => `x${t}`)];
  return [header, ...curves.map((curve, i) => [targets[i], ...curve.map((value) => value.toFixed(3))])].join(
    "\n",
  );
}

describe.skipIf(!program)("the playground", () => {
  const folder = mkdtempSync(join(tmpdir(), "curveswarm-"));
  const config = {
    root: "web",
    logLevel: "error",
    cacheDir: join(folder, "cache"),
    build: { outDir: join(folder, "site") },
  };
  let browser: Browser;
  let isolated: PreviewServer;
  /** Like any static host, it sends no special headers. */
  let plain: PreviewServer;

  beforeAll(async () => {
    await build(config);
    isolated = await preview({ ...config, preview: LOCAL });
    plain = await preview({ ...config, configFile: false, preview: LOCAL });
    browser = await launchChromium(program);
  });
  afterAll(async () => {
    await Promise.all([browser?.close(), isolated?.close(), plain?.close()]);
    rmSync(folder, { recursive: true });
  });

  /** Whatever a test does, the page may only fetch its own files, and may log no problem. */
  async function visit(server, hash = "") {
    const [url] = server.resolvedUrls.local;
    const { page, problems, requests } = await watchedPage(browser);
    onTestFinished(async () => {
      await page.close();
      expect(requests.filter((request) => !request.startsWith(`GET ${url}`))).toEqual([]);
      expect(problems).toEqual([]);
    });
    await page.goto(url + hash);
    return page;
  }

  async function drop(page, name, text) {
    const dataTransfer = await page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([file.text], file.name));
        return transfer;
      },
      { name, text },
    );
    await page.dispatchEvent("#drop", "drop", { dataTransfer });
    await page.waitForSelector("#progress", { state: "hidden" });
  }

  async function start(page, fields) {
    await page.evaluate(() => document.querySelector("details").setAttribute("open", ""));
    for (const [name, value] of Object.entries(fields)) {
      const field = page.locator(`#settings [name=${name}]`);
      await (["model", "trainer", "task"].includes(name)
        ? field.selectOption(value)
        : field.fill(`${value}`));
    }
    await page.click("#start");
  }

  async function download(page, id) {
    await page.waitForSelector("#start:enabled");
    const [file] = await Promise.all([page.waitForEvent("download"), page.click(id)]);
    return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
  }

  test("takes a dropped file to a report and a model that works in Node", async () => {
    const page = await visit(plain);
    const text = longFile({ label: HOSTILE, column: `p${HOSTILE}` });
    await drop(page, "runs.csv", text);
    await start(page, { target: "state", time: "hour", ignore: "life,cost" });
    const report = page.frameLocator("#report");
    await report.locator("canvas").first().waitFor();
    expect(await report.locator("h1").innerText()).toBe("Predicting state");
    expect(await report.locator(".legend li").allInnerTexts()).toContain(HOSTILE);
    expect(await page.innerText("#summary")).toContain(`p${HOSTILE}`);
    expect((await download(page, "#save-report")).text).toContain("<h1>Predicting state</h1>");

    const saved = await download(page, "#save-model");
    expect(saved.name).toBe("runs.model.json");
    const model = loadModel(saved.text);
    expect(
      model.evaluate(await parseDataset(text, { schema: model.data.schema })).metrics.accuracy,
    ).toBeGreaterThan(0.8);
  });

  test.each([
    [{ target: "load", window: "1d", horizon: "3h" }, "Forecasting load"],
    [{ task: "novelty", window: "6" }, "Detecting faults"],
  ])("asks for a recording's window, and then takes %j", async (fields, title) => {
    const page = await visit(plain);
    const rows = Array.from({ length: 200 }, (_, k) => [
      new Date(3.6e6 * k).toISOString(),
      Math.sin(k),
      Math.cos(k / 3),
    ]);
    await drop(page, "log.csv", ["timestamp,load,heat", ...rows].join("\n"));
    expect(await page.innerText("#error")).toMatch(/window.* is needed/);
    await start(page, fields);
    const report = page.frameLocator("#report");
    await report.locator("canvas").first().waitFor();
    expect(await report.locator("h1").innerText()).toBe(title);
  });

  test.each([true, false])("works on threads and keeps responding (isolated: %s)", async (isolation) => {
    const page = await visit(isolation ? isolated : plain);
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(isolation);
    await drop(page, "bumps.csv", wideFile(2000));
    await start(page, { model: "process", trainer: "pso", iterations: 1e7, threads: 2 });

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
    await page.waitForFunction(() => /\b([2-9]|\d\d)/.test(document.querySelector("#iteration").textContent));
    await page.click("text=Train a model");
    expect(await page.innerText("#status")).toMatch(/loss \d/);
    await page.click("#stop");
    expect(loadModel((await download(page, "#save-model")).text).training.interrupted).toBe(true);
  });

  test("gives the same model on one thread or two, isolated or not", async () => {
    const models = [];
    for (const [server, threads] of [
      [plain, 1],
      [plain, 2],
      [isolated, 2],
    ]) {
      const page = await visit(server);
      await drop(page, "bumps.csv", wideFile(2000));
      await start(page, { model: "process", trainer: "pso", iterations: 60, threads });
      models.push((await download(page, "#save-model")).text);
    }
    expect(new Set(models).size).toBe(1);
  });

  test("reads a chosen workbook, and scores on a test file", async () => {
    const page = await visit(plain);
    const rows = Array.from({ length: 30 }, (_, i) => [i % 7, Math.sin(i), i % 7 > 2 ? "yes" : "no"]);
    const buffer = await writeXlsxFile([["a", "b", "label"], ...rows]).toBuffer();
    await page.setInputFiles("#file", { name: "runs.xlsx", mimeType: "application/zip", buffer });
    await page.setInputFiles("[name=test]", {
      name: "new.csv",
      mimeType: "text/csv",
      buffer: Buffer.from("b,a,label\n0,0,no\n0,6,yes"),
    });
    await start(page, { target: "label" });
    const summary = await page.frameLocator("#report").locator("header").innerText();
    expect(summary).toMatch(/right in 2 of 2 cases.*Scored on new\.csv/s);
  });

  test("names what is wrong, and points at the field that mends it", async () => {
    const page = await visit(plain);
    await drop(page, "empty.csv", "");
    expect(await page.innerText("#error")).toContain("empty.csv");
    await drop(page, "bumps.csv", wideFile(10));
    expect(await page.isHidden("#error")).toBe(true);
    await start(page, { target: "lable" });
    await page.waitForSelector("#start:enabled");
    expect(await page.innerText("#error")).toContain('"lable"');
    expect(await page.evaluate(() => document.activeElement.name)).toBe("target");
  });

  test("flies four swarms towards the corn, the quantum one on both its chains", async () => {
    const page = await visit(plain, "#swarms");
    await page.click("#play");
    await page.click("#restart");
    await page.$eval("#step", (button) => Array.from({ length: 60 }, () => button.click()));
    const scores = (await page.locator("#arenas output").allInnerTexts()).map((text) => text.split(" "));
    expect(scores.map((words) => words[3])).toEqual(["1220", "1220", "1220", "2440"]);
    for (const [, best] of scores) expect(Number(best)).toBeLessThan(2);
    const hasOrange = await page.locator("#arenas canvas").evaluateAll((canvases) =>
      canvases.map((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.some((red, at) => at % 4 === 0 && red > 200 && data[at + 2] < 20);
      }),
    );
    expect(hasOrange).toEqual([false, false, false, true]);
  });

  test("trains its example on the development server, without a reload", async () => {
    const server = await (await createServer({ ...config, server: LOCAL })).listen();
    onTestFinished(() => server.close());
    const page = await visit(server);
    await page.click("#example");
    await start(page, { model: "process", iterations: 30 });
    expect(await page.frameLocator("#report").locator("h1").innerText()).toBe("Predicting condition");
  });
});
