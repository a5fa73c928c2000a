import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, preview } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../../support/chromium.js";
import { scratch } from "../../support/cli.js";
import { findProgram } from "../../support/programs.js";

const executablePath = findProgram("chromium", "the GPU's browser test");
const SWIFTSHADER = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"];
const source = (path) => JSON.stringify(fileURLToPath(new URL(`../../../${path}`, import.meta.url)));

const APP = `
  import fc from ${source("node_modules/fast-check/lib/fast-check.js")};
  import { gpuAdapter, train } from ${source("dist/index.js")};
  import { GpuSession } from ${source("dist/kernels/gpu/session.js")};
  import { problem, problems, worstError } from ${source("test/kernels/gpu/problems.ts")};
  import { plane } from ${source("test/training/cases.ts")};
  const options = { hidden: 0, trainer: "pso", swarmSize: 10, iterations: 30, race: true, folds: 2, seed: 1, device: "gpu" };
  globalThis.app = {
    gpuAdapter,
    async errors() {
      const errors = [];
      for (const { job, swarm, points, naive } of fc.sample(problems, { seed: 3, numRuns: 8 }).map(problem)) {
        const kernel = await new GpuSession().kernelFor(job);
        errors.push(worstError(await kernel.losses(points), swarm.map(naive)));
        kernel.close();
      }
      return errors;
    },
    train: () => train(plane(1500), options).then(
      (model) => ({ adapter: model.training.adapter, prediction: model.predict({ rows: [{ x: 1, z: -1 }] })[0] }),
      ({ name, message }) => ({ name, message }),
    ),
  };`;

test.runIf(executablePath)(
  "a bundled page trains on Chromium's adapter, or says that it has none",
  async () => {
    const root = scratch({ "index.html": '<script type="module" src="./app.js"></script>', "app.js": APP });
    const config = { root, configFile: false, logLevel: "error" };
    await build(config);
    const assets = join(root, "dist/assets");
    expect(
      readdirSync(assets).filter((name) => readFileSync(join(assets, name)).includes("dawn.node")),
    ).toEqual([]);
    const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
    onTestFinished(() => server.close());
    const pageIn = async (browser) => {
      onTestFinished(() => browser.close());
      const page = await browser.newPage();
      await page.goto(server.resolvedUrls.local[0]);
      return page;
    };

    const page = await pageIn(await launchChromium(executablePath, SWIFTSHADER));
    const adapter = await page.evaluate(() => app.gpuAdapter());
    expect(adapter).toEqual({ name: expect.stringMatching(/swiftshader.* \(software\)$/), software: true });
    expect(Math.max(...(await page.evaluate(() => app.errors())))).toBeLessThan(1e-5);
    expect(await page.evaluate(() => app.train())).toEqual({
      adapter: adapter.name,
      prediction: expect.closeTo(5, 0),
    });

    const without = await pageIn(await launchChromium(executablePath));
    expect(await without.evaluate(() => app.gpuAdapter())).toBeUndefined();
    expect(await without.evaluate(() => app.train())).toEqual({
      name: "DeviceError",
      message: expect.stringMatching(/^No GPU adapter/),
    });
  },
);
