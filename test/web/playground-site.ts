// Serves the playground to browser tests, and uses it as a person would.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, preview } from "vite";
import { expect, onTestFinished } from "vitest";
import { watchedPage } from "../support/chromium.js";

export const LOCAL = { host: "127.0.0.1", port: 0 };

/** Builds the site. Like any static host, the `plain` server sends no special headers. */
export async function serveSite() {
  const folder = mkdtempSync(join(tmpdir(), "curveswarm-"));
  const config = {
    root: "web",
    logLevel: "error",
    cacheDir: join(folder, "cache"),
    build: { outDir: join(folder, "site") },
  };
  await build(config);
  const isolated = await preview({ ...config, preview: LOCAL });
  const plain = await preview({ ...config, configFile: false, preview: LOCAL });
  async function close() {
    await Promise.all([isolated.close(), plain.close()]);
    rmSync(folder, { recursive: true });
  }
  return { config, isolated, plain, close };
}

/** Whatever a test does, the page may only fetch its own files, and may log no problem. */
export async function visit(browser, server, { hash = "", width = 1100, prepare = undefined } = {}) {
  const [url] = server.resolvedUrls.local;
  const { page, problems, requests } = await watchedPage(browser, width);
  onTestFinished(async () => {
    await page.close();
    expect(requests.filter((request) => !request.replace("blob:", "").startsWith(`GET ${url}`))).toEqual([]);
    // Chromium itself says this when it is asked for a graphics card and has none.
    expect(problems.filter((problem) => problem !== "No available adapters.")).toEqual([]);
  });
  if (prepare) await page.addInitScript(prepare);
  await page.goto(url + hash);
  return page;
}

/** Waits until no job runs. The page follows a click in its next task. */
export async function idle(page) {
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
  await page.waitForFunction(() => !document.querySelector("[data-jobs]:not([hidden])"));
}

export async function drop(page, name, text, zone = "#drop") {
  await page.evaluate(
    async (file) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([file.text], file.name));
      const started = new Promise((resolve) => {
        const observer = new MutationObserver(resolve);
        for (const status of document.querySelectorAll("[data-jobs]"))
          observer.observe(status, { attributes: true });
      });
      const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
      document.querySelector(file.zone).dispatchEvent(event);
      await started;
    },
    { name, text, zone },
  );
  await idle(page);
}

export async function fill(page, { task, ...fields }) {
  if (task) await page.check(`[name=task][value=${task}]`);
  for (const [name, value] of Object.entries(fields)) {
    const field = page.locator(`#settings [name=${name}]`);
    await field.evaluate((control) => control.closest("details")?.setAttribute("open", ""));
    if (["model", "trainer", "device"].includes(name)) await field.selectOption(value);
    else await field.fill(`${value}`);
  }
}

export async function train(page, fields = {}) {
  await fill(page, fields);
  await page.click("#start");
  await idle(page);
}

export async function download(page, id) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(id)]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
}

/** Answers the next question of the page, and gives its text. */
export function answer(page, yes) {
  const others = page.listeners("dialog");
  page.removeAllListeners("dialog");
  return new Promise((resolve) =>
    page.once("dialog", async (dialog) => {
      for (const listener of others) page.on("dialog", listener);
      await (yes ? dialog.accept() : dialog.dismiss());
      resolve(dialog.message());
    }),
  );
}

/** Whether all of an element is drawn within the window, without scrolling to it. */
export function onScreen(page, selector) {
  return page.$eval(selector, (element) => {
    const { top, bottom, left, right, height } = element.getBoundingClientRect();
    return height > 0 && top >= 0 && left >= 0 && bottom <= innerHeight + 1 && right <= innerWidth;
  });
}

/** The fraction of dark pixels in a screenshot of an element. An empty frame has none. */
export async function inkOf(page, selector) {
  const picture = await page.locator(selector).screenshot();
  return page.evaluate(async (base64) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
    await image.decode();
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    return data.filter((red, at) => at % 4 === 0 && red < 128).length / (data.length / 4);
  }, picture.toString("base64"));
}

export function tableOf(page) {
  return page.$$eval("#table tr", (rows) =>
    rows.map((row) => [...row.cells].map((cell) => cell.textContent)),
  );
}
