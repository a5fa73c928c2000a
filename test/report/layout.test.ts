import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { table } from "../../src/report/blocks.js";
import { charts } from "../../src/report/chart.js";
import { renderPage } from "../../src/report/page.js";
import { browsers, printed } from "../support/browsers.js";
import { watchedPage } from "../support/chromium.js";
import { scratch } from "../support/cli.js";
import { findProgram } from "../support/programs.js";

const poppler = findProgram("pdftotext", "the tests of printed reports");
const [PHONE, DESKTOP] = [360, 1280];
const BLUE = [0x00, 0x72, 0xb2];
const LONG = "scaled_exponential_linear_unit";

const chartOf = (x, y, axis = {}) => ({
  title: "Sales",
  x: { label: "time", ...axis },
  y: { label: "sales" },
  layers: [{ mark: "line", series: 0, x, y }],
});
const pageOf = (...body) =>
  renderPage({ kind: "Test", title: "Test", summary: "", sections: [{ title: "All", body }] });

/** Charts of each size over several sheets, and a table far wider than any. */
const rising = chartOf([0, 1], [0, 1]);
const CELLS = [0, 1, 2].map((row) => Array.from({ length: 24 }, (_, k) => `${695_000 + 100 * row + k}`));
const CHARTS = 15;
const WIDE = pageOf(
  charts([rising]),
  charts(Array(7).fill(rising)),
  table(
    ["Name", ...CELLS[0].map((_, k) => (k === 3 ? LONG.repeat(2) : `x${k}`))],
    CELLS.map((cells) => [LONG.repeat(2), ...cells]),
  ),
  table(["W".repeat(19), "M".repeat(19)], []),
  charts(Array(7).fill(rising), "small"),
);
/** Puts a square of a colour that no report uses in two opposite corners of each drawing. */
const CORNERS = `.u-wrap::before, .u-wrap::after { content: ""; position: absolute; z-index: 1; width: 9px; height: 9px }
.u-wrap::before { left: 0; top: 0; background: #0f0 }
.u-wrap::after { right: 0; bottom: 0; background: #f0f }`;

/** For each sheet of a PDF file, a function that counts the patches of a colour. */
function sheetsOf(pdf) {
  const folder = scratch({});
  execFileSync("pdftoppm", ["-r", "96", "-", join(folder, "sheet")], { input: pdf });
  return readdirSync(folder).map((name) => {
    const file = readFileSync(join(folder, name));
    const [header, width] = file.toString("latin1", 0, 30).match(/^P6\s(\d+) \d+\s255\s/);
    const pixels = file.subarray(header.length);
    return (colour) => {
      const has = (at) => colour.every((level, k) => Math.abs(pixels[at + k] - level) < 30);
      const earlier = [-1, -width - 1, -width, -width + 1].map((offset) => 3 * offset);
      let count = 0;
      for (let at = 0; at < pixels.length; at += 3)
        if (has(at) && !earlier.some((by) => has(at + by))) count++;
      return count;
    };
  });
}

for (const { name, launch } of browsers("the tests of reports' layout")) {
  describe.skipIf(!launch)(`in ${name}`, () => {
    let browser: Browser;
    beforeAll(async () => {
      browser = await launch();
    });
    afterAll(() => browser?.close());

    async function open(text, width) {
      const { page, problems } = await watchedPage(browser, width);
      await page.goto(`file://${join(scratch({ "report.html": text }), "report.html")}`);
      expect(problems).toEqual([]);
      return page;
    }

    test.skipIf(!poppler).each([
      ["A4", DESKTOP],
      ["Letter", PHONE],
    ])("printed to %s from a screen of %s pixels, charts and tables are whole", async (paper, width) => {
      const page = await open(WIDE, width);
      await page.addStyleTag({ content: CORNERS });
      const layout = () =>
        page.locator("canvas, table").evaluateAll((all) => all.map((one) => one.clientWidth));
      const onScreen = await layout();
      const pdf = await printed(page, paper);

      const sheets = sheetsOf(pdf);
      const [starts, ends] = [
        [0, 255, 0],
        [255, 0, 255],
      ].map((colour) => sheets.map((count) => count(colour)));
      expect(ends).toEqual(starts);
      expect(ends.reduce((a, b) => a + b)).toBe(CHARTS);
      for (const [k, count] of sheets.entries()) expect(count(BLUE)).toBeGreaterThanOrEqual(ends[k]);
      const words = execFileSync("pdftotext", ["-", "-"], { input: pdf, encoding: "utf8" }).split(/\s+/);
      expect(words.filter((word) => word.startsWith("695")).sort()).toEqual(CELLS.flat());
      await expect.poll(layout).toEqual(onScreen);
    });

    test.skipIf(!poppler)("a table that fits on one sheet is not divided between two", async () => {
      const rows = (name) => Array.from({ length: 25 }, () => [name, "1"]);
      const page = await open(
        pageOf(table(["a", "b"], rows("one")), table(["a", "b"], rows("two"))),
        DESKTOP,
      );
      const text = execFileSync("pdftotext", ["-", "-"], {
        input: await printed(page, "A4"),
        encoding: "utf8",
      });
      const counts = text.split("\f").map((sheet) => sheet.match(/two/g)?.length ?? 0);
      expect(counts.filter(Boolean)).toEqual([25]);
    });

    test("on a phone, every cell is shown once and within the screen", async () => {
      const page = await open(WIDE, PHONE);
      expect((await page.locator("td").allInnerTexts()).sort()).toEqual(CELLS.flat());
      const clipped = (all) =>
        all.filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.outerHTML.slice(0, 80));
      expect(await page.locator("html, .table, th, td").evaluateAll(clipped)).toEqual([]);
    });

    test("on a phone, a long time breaks only after its date", async () => {
      const time = "2015-03-15T06:00:00+01:00";
      const page = await open(pageOf(table(["Unit", "Start", "End"], [["a", time, time]])), PHONE);
      const linesOf = (cell) => {
        const lines = new Map();
        const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
        for (let node = walker.nextNode(); node; node = walker.nextNode())
          for (const [k, letter] of [...node.data].entries()) {
            const range = new Range();
            range.setStart(node, k);
            range.setEnd(node, k + 1);
            const { top } = range.getBoundingClientRect();
            lines.set(top, (lines.get(top) ?? "") + letter);
          }
        return [...lines.values()];
      };
      expect(await page.locator("td").first().evaluate(linesOf)).toEqual(["2015-03-15", "T06:00:00+01:00"]);
    });

    test("a line of one point shows, and pointing at it gives its date", async () => {
      const day = Date.parse("2016-01-04") / 1000;
      const page = await open(pageOf(charts([chartOf([day], [1234.5], { dates: true })])), PHONE);
      await page.locator(".u-over").hover();
      await expect.poll(() => page.locator(".readout").textContent()).toBe("2016-01-04, 1234.5");
      const isDrawn = (canvas, colour) =>
        canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.join().includes(colour);
      expect(await page.locator("canvas").evaluate(isDrawn, `,${BLUE},255,`)).toBe(true);
    });
  });
}
