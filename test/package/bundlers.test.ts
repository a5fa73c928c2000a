// esbuild stands for bundlers that leave addresses alone. scripts/check-deployments.ts runs the larger ones.
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { findProgram } from "../support/programs.js";
import { startRedis } from "../support/redis.js";
import { IN_BROWSER, ON_SERVER, resultOfScript, STRICT_POLICY, writeTables } from "./deployed.js";
import { CHECKOUT, run } from "./install.js";

const browserPath = findProgram("chromium", "running esbuild's bundles");
const redisPath = findProgram("redis-server", "running a bundled cluster");
const project = mkdtempSync(join(tmpdir(), "curveswarm-bundles-"));

beforeAll(async () => {
  cpSync(new URL("consumer", import.meta.url), project, { recursive: true });
  writeFileSync(join(project, "package.json"), JSON.stringify({ type: "module" }));
  const installed = join(project, "node_modules/curveswarm");
  mkdirSync(installed, { recursive: true });
  for (const name of ["dist", "package.json"])
    cpSync(join(CHECKOUT, name), join(installed, name), { recursive: true });
  for (const name of ["bullmq", "ioredis"]) {
    symlinkSync(join(CHECKOUT, "node_modules", name), join(project, "node_modules", name));
  }
  await writeTables(project);
});
afterAll(() => rmSync(project, { recursive: true, force: true }));

async function bundle(options) {
  const nodePaths = [join(CHECKOUT, "node_modules")];
  const { warnings } = await build({
    absWorkingDir: project,
    bundle: true,
    minify: true,
    nodePaths,
    ...options,
  });
  expect(warnings).toEqual([]);
}

describe.each([
  ["esm", "mjs"],
  ["cjs", "cjs"],
])("for Node, as %s", (format, extension) => {
  async function output(entry, ...args) {
    const outfile = `built/${entry}.${extension}`;
    await bundle({ entryPoints: [`${entry}.js`], platform: "node", format, outfile });
    return JSON.parse(await run(process.execPath, [outfile, ...args], project));
  }

  test("one file reads, trains on threads, and runs modules and programs", async () => {
    expect(await output("server-main")).toEqual(ON_SERVER);
  });

  test.runIf(redisPath)("a search and its worker find the Redis libraries beside the bundle", async () => {
    const redis = await startRedis();
    onTestFinished(redis.remove);
    expect(await output("cluster-job", redis.url)).toBe(3);
  });
});

describe.runIf(browserPath)("for browsers", () => {
  const open = (script, policy) => resultOfScript(browserPath, project, script, policy);

  beforeAll(() => bundle({ entryPoints: ["browser-main.js"], outfile: "public/plain.js" }));

  test("one file keeps its threads", async () => {
    const outcome = await open("plain.js", `${STRICT_POLICY}; worker-src blob:`);
    expect(outcome).toEqual({ result: IN_BROWSER, problems: [] });
  });

  test("where `blob:` is forbidden, it does the same on one thread", async () => {
    const { result } = await open("plain.js", STRICT_POLICY);
    expect(result).toEqual({ ...IN_BROWSER, workerAnswered: false });
  });

  test("with the worker as a second entry point, it needs no `blob:`", async () => {
    const entryPoints = { main: "browser-main.js", worker: "curveswarm/worker" };
    await bundle({ entryPoints, conditions: ["production"], format: "esm", outdir: "public/strict" });
    expect(await open("strict/main.js", STRICT_POLICY)).toEqual({ result: IN_BROWSER, problems: [] });
  });
});
