// Times reading, training and predicting in Chromium, beside the same work in Node.
//
//   npx tsx bench/browser.ts
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, preview } from "vite";
import { launchChromium } from "../test/support/chromium.js";
import { findProgram } from "../test/support/programs.js";
import { measure, type Timings } from "./browser/work.js";
import { printTable } from "./support/table.js";

const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

async function inChromium(program: string, outDir: string): Promise<[string, Timings][]> {
  const root = fileURLToPath(new URL("browser", import.meta.url));
  const config = { root, logLevel: "error", build: { outDir }, worker: { format: "es" } } as const;
  await build(config);
  const browser = await launchChromium(program);
  const columns: [string, Timings][] = [];
  for (const [name, headers] of Object.entries({ Chromium: {}, "Chromium, isolated": ISOLATION })) {
    const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0, headers } });
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls?.local[0] ?? "");
    columns.push([name, await page.evaluate<Timings>("measure()")]);
    await page.close();
    await server.close();
  }
  await browser.close();
  return columns;
}

const program = findProgram("chromium", "the browser benchmark");
if (program) {
  const folder = mkdtempSync(join(tmpdir(), "curveswarm-"));
  const columns: [string, Timings][] = [["Node", await measure()], ...(await inChromium(program, folder))];
  rmSync(folder, { recursive: true });
  printTable(
    "In a browser (milliseconds, warm)",
    ["work", ...columns.map(([name]) => name)],
    Object.keys(columns[0][1]).map((work) => [work, ...columns.map(([, timings]) => timings[work])]),
  );
}
