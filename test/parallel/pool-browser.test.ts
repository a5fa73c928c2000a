import { fileURLToPath } from "node:url";
import { build, preview } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../support/chromium.js";
import { scratch } from "../support/cli.js";
import { findProgram } from "../support/programs.js";

const executablePath = findProgram("chromium", "the thread pool's browser test");
const built = (path) => JSON.stringify(fileURLToPath(new URL(`../../dist/${path}`, import.meta.url)));

// It runs the folds of a cross-validation on the caller alone, on a worker alone, and on both.
const APP = `
  import { train } from ${built("index.js")};
  import { withPool } from ${built("parallel/pool.js")};
  import { foldTask } from ${built("training/fold-task.js")};
  import { studyOf } from ${built("training/train.js")};
  const rows = Array.from({ length: 40 }, (_, k) => ({ a: Math.sin(k), b: Math.cos(3 * k) }));
  const options = { model: "feedforward", iterations: 20, seed: 1, threads: 1 };
  const text = (outputs) => JSON.stringify(outputs);
  const shared = [];
  const claimAll = async (pool) => {
    while (pool.claim() < 2) await new Promise((resolve) => setTimeout(resolve, 5));
    return pool.claim();
  };
  const study = studyOf({ rows, targets: rows.map(({ a, b }) => a * b) }, options);
  globalThis.outcome = study.then(({ job, folds }) => withPool(foldTask, job, { threads: 2 }, async (pool) => ({
    threads: await claimAll(pool),
    sharesMemory: crossOriginIsolated,
    caller: text(await Promise.all(folds.map((fold) => pool.run(0, fold)))),
    worker: text(await Promise.all(folds.map((fold) => pool.run(1, fold)))),
  })).then((outcome) => withPool(foldTask, job, { threads: 2 }, async (pool) => ({
    ...outcome,
    both: text(await pool.each(folds, (output, k) => (shared[k] = output)).then(() => shared)),
  }))));
  // The default model is large enough here to divide its sliding neurons and its algebra.
  globalThis.defaultModel = async () => {
    const curves = Array.from({ length: 320 }, (_, i) => Array.from({ length: 500 }, (_, k) => Math.sin(i + k * k * (1 + i % 2))));
    const fit = (threads) => train({ curves, targets: curves.map((_, i) => "ab"[i % 2]) }, { seed: 1, threads });
    const [one, two] = [await fit(1), await fit(2)];
    return { threads: [one, two].map(({ training }) => training.threads), isSame: text(one) === text(two) };
  };`;

const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

test.runIf(executablePath)("a page bundled by Vite shares work with a worker, isolated or not", async () => {
  const root = scratch({ "index.html": '<script type="module" src="./app.js"></script>', "app.js": APP });
  const config = { root, configFile: false, logLevel: "error" };
  await build(config);
  const browser = await launchChromium(executablePath);
  onTestFinished(() => browser.close());
  for (const headers of [{}, ISOLATION]) {
    const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0, headers } });
    onTestFinished(() => server.close());
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    const { caller, ...rest } = await page.evaluate(() => globalThis.outcome);
    expect(JSON.parse(caller)).toHaveLength(5);
    expect(rest).toEqual({
      threads: 2,
      sharesMemory: headers === ISOLATION,
      worker: caller,
      both: caller,
    });
    expect(await page.evaluate(() => globalThis.defaultModel())).toEqual({ threads: [1, 2], isSame: true });
  }
});
