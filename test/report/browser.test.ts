import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchChromium, watchedPage } from "../support/chromium.js";
import { curveswarm, scratch } from "../support/cli.js";
import { findProgram } from "../support/programs.js";
import { HOSTILE, longFile } from "./samples.js";

const program = findProgram("chromium", "the reports' browser tests");
const PHONE = 360;

describe.skipIf(!program)("in Chromium, on a phone's screen", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium(program);
  });
  afterAll(() => browser?.close());

  /** Runs a command with --report, checks what every report must satisfy, and gives the open page. */
  async function open([command, ...args], files) {
    const cwd = scratch(files);
    const { status, stderr } = curveswarm([command, "--report", "report.html", "--seed", "1", ...args], {
      cwd,
    });
    expect(status, stderr).toBe(0);
    const { page, problems, requests } = await watchedPage(browser, PHONE);
    const url = pathToFileURL(join(cwd, "report.html")).href;
    await page.goto(url);
    expect(await page.locator(".plot").count()).toBeGreaterThan(0);
    expect(await page.locator(".plot").evaluateAll(plotsWithoutData)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE);
    expect(await page.locator("img").count()).toBe(0);
    expect(await page.innerText("body")).not.toMatch(/NaN|undefined|Infinity|\[object/);
    expect(requests).toEqual([`GET ${url}`]);
    expect(problems).toEqual([]);
    return page;
  }

  const RUNS = { "runs.csv": longFile() };
  const TRAIN = ["train", "runs.csv", "--time", "hour", "--folds", "2"];

  test.each([
    [
      "classes, by the default model",
      ["--target", "state", "--ignore", "life,cost"],
      "Which classes it confuses",
    ],
    [
      "a number, by a swarm",
      ["--target", "life", "--model", "process", "--trainer", "qpso", "--iterations", "20"],
      "Convergence",
    ],
    ["two numbers", ["--target", "life,cost", "--model", "feedforward"], "Baseline RMS error"],
    ["a curve", ["--target", "heat", "--model", "process"], "Error along the curve"],
  ])("a report on %s draws every chart offline", async (_, flags, text) => {
    const page = await open([...TRAIN, ...flags], RUNS);
    expect(await page.innerText("main")).toContain(text);
  });

  test("hostile names and labels stay text", async () => {
    const [time, channel, column, target] = ["t", "c", "p", "y"].map((prefix) => prefix + HOSTILE);
    const page = await open(["train", "runs.csv", "--time", time, "--target", target, "--model", "process"], {
      "runs.csv": longFile({ time, channel, column, target, label: HOSTILE }),
    });
    expect(await page.title()).toBe(`Predicting ${target}`);
    expect(await page.locator(".legend li").allInnerTexts()).toContain(HOSTILE);
    expect(await page.locator(".confusion tbody th").allInnerTexts()).toContain(HOSTILE);
    expect(await page.locator(".bars dt").allInnerTexts()).toEqual(expect.arrayContaining([channel, column]));
  });

  test("a comparison's report draws, and pointing at a chart shows a value", async () => {
    const flags = ["--target", "state", "--runs", "2", "--max-evaluations", "200"];
    const page = await open(["compare", ...TRAIN.slice(1), ...flags], RUNS);
    const chart = page.locator("figure", { hasText: "All trainers" });
    await chart.locator(".u-over").scrollIntoViewIfNeeded();
    const { x, y, height } = await chart.locator(".u-over").boundingBox();
    const seen = [];
    for (let down = 1; down < height; down += 20) {
      await page.mouse.move(x + 2, y + down);
      seen.push(await chart.locator(".readout").textContent());
    }
    expect(seen).toContainEqual(expect.stringMatching(/^(backpropagation|L-BFGS): \d+, [\d.]+$/));
  });

  test("a search's report shows each parameter, with hostile choices as text", async () => {
    const space = { rate: { min: 1e-4, max: 1, log: true }, kind: { choices: [HOSTILE] } };
    const page = await open(
      ["minimize", "--space", "space.json", "--max-evaluations", "12", "--", "echo", "{rate}"],
      {
        "space.json": JSON.stringify(space),
      },
    );
    expect(await page.locator("td").allInnerTexts()).toContain(HOSTILE);
    expect(await page.locator("figcaption b").allInnerTexts()).toEqual([
      "Best cost so far",
      "Every evaluation",
      "rate",
      "kind",
    ]);
  });
});

/** Axes and grids are grey, so a canvas without colour or near-black has had no data drawn on it. */
function plotsWithoutData(plots) {
  const isBare = (plot) => {
    const canvas = plot.querySelector("canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const isData = (at) => data[at + 3] > 60 && (Math.abs(data[at] - data[at + 1]) > 60 || data[at + 2] < 70);
    return !data.some((_, at) => at % 4 === 0 && isData(at));
  };
  return plots.filter(isBare).map((plot) => plot.ariaLabel);
}
