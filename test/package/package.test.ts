import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { publint } from "publint";
import { build, createLogger, createServer, preview } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launchChromium, watchedPage } from "../support/chromium.js";
import { findProgram } from "../support/programs.js";
import { CHECKOUT, INSTALL_TIMEOUT, installInto, repositoryIn, run, tarballIn } from "./install.js";

const STRICT = "--strict --noUncheckedIndexedAccess --exactOptionalPropertyTypes --target es2022".split(" ");
const browserPath = findProgram("chromium", "running the Vite app");

const readme = readFileSync(join(CHECKOUT, "README.md"), "utf8");
const blocksOf = (language) =>
  [...readme.matchAll(/^```(\w*)\n(.*?)^```/gms)]
    .filter((block) => block[1] === language)
    .map((block) => block[2]);

const root = mkdtempSync(join(tmpdir(), "curveswarm-package-"));
const projectOf = (origin) => join(root, `from-${origin}`);
let tarball: string;

beforeAll(async () => {
  tarball = await tarballIn(join(root, "packed"));
  await installInto(projectOf("tarball"), tarball);
}, INSTALL_TIMEOUT);
afterAll(() => rmSync(root, { recursive: true, force: true }));

test("publint has nothing to say", async () => {
  const pack = { tarball: new Uint8Array(readFileSync(tarball)).buffer };
  expect((await publint({ pack, strict: true })).messages).toEqual([]);
});

describe.each(["tarball", "git"])("installed from %s", (origin) => {
  const project = projectOf(origin);
  const compile = (file, flags) =>
    run(join(CHECKOUT, "node_modules/.bin/tsc"), [file, ...STRICT, ...flags], project);
  const output = async (file) => JSON.parse(await run(process.execPath, [file], project));

  if (origin === "git") {
    beforeAll(async () => installInto(project, await repositoryIn(join(root, "cloned"))), INSTALL_TIMEOUT);
  }

  test("the README's commands and programs run", { timeout: INSTALL_TIMEOUT }, async () => {
    const examples = join(CHECKOUT, "examples");
    for (const name of readdirSync(examples).filter((name) => name.startsWith("simulate-"))) {
      await run(process.execPath, [join(examples, name)], project);
    }
    const commands = blocksOf("sh").flatMap((block) => block.match(/^curveswarm (.*\\\n)*.*/gm) ?? []);
    const printed = [];
    for (const line of commands) {
      printed.push(await run("sh", ["-c", `PATH="$PWD/node_modules/.bin:$PATH"; ${line}`], project));
    }
    expect(printed.join("")).toContain("pump-2,leak,");
    expect(blocksOf("js")).not.toEqual([]);
    for (const program of blocksOf("js")) {
      expect(await run(process.execPath, ["--input-type=module", "--eval", program], project)).toMatch(/\d/);
    }
  });

  test("the command trains a model and predicts with it", async () => {
    const command = (line) => run(join(project, "node_modules/.bin/curveswarm"), line.split(" "), project);
    await run(process.execPath, [join(CHECKOUT, "examples/simulate-pumps.js"), "pumps.csv"], project);
    const trained = await command(
      "train pumps.csv --target condition --seed 1 --threads 2 --out pumps.json --json",
    );
    expect(JSON.parse(trained).metrics.accuracy).toBeGreaterThan(0.9);
    expect(await command("predict pumps.json pumps.csv")).toContain("pump-2,leak,");
  });

  test("strict TypeScript uses the main entry point without Node's types", async () => {
    await compile("portable.ts", [
      "--module",
      "esnext",
      "--moduleResolution",
      "bundler",
      "--lib",
      "es2022,dom",
    ]);
    expect(await output("portable.js")).toEqual({
      kind: "b",
      predictions: ["low", "high"],
      runs: 1,
      exported: true,
    });
  });

  test("strict TypeScript uses all three entry points without the DOM's types", async () => {
    const nodeTypes = ["--types", "node", "--typeRoots", join(CHECKOUT, "node_modules/@types")];
    await compile("server.ts", ["--module", "nodenext", "--lib", "es2022", ...nodeTypes]);
    expect(await output("server.js")).toEqual([expect.closeTo(21.1, 2)]);
  });

  test("neither the Redis libraries nor any types of Node come with it", () => {
    const installed = readdirSync(join(project, "node_modules"));
    expect(installed.filter((name) => ["bullmq", "ioredis", "@types"].includes(name))).toEqual([]);
  });
});

describe("a Vite app with no configuration", () => {
  const warnings = [];
  const note = (message) => warnings.push(message);
  const customLogger = { ...createLogger("silent"), warn: note, warnOnce: note, error: note };
  const config = { root: projectOf("tarball"), configFile: false, logLevel: "warn", customLogger } as const;
  const listening = { host: "127.0.0.1", port: 0 };

  beforeAll(() => build(config).then(() => {}));

  test("builds without polyfills or warnings", () => {
    expect(warnings).toEqual([]);
    expect(readdirSync(join(config.root, "dist/assets")).join()).not.toContain("browser-external");
  });

  test.skipIf(!browserPath).each([
    ["built", () => preview({ ...config, preview: listening })],
    ["served for development", async () => (await createServer({ ...config, server: listening })).listen()],
  ])("runs when %s", async (_, serve) => {
    const server = await serve();
    onTestFinished(() => server.close());
    const browser = await launchChromium(browserPath);
    onTestFinished(() => browser.close());
    const { page, problems } = await watchedPage(browser);
    const failure = new Promise((_, reject) => page.on("pageerror", reject));
    await page.goto(server.resolvedUrls.local[0]);
    const result = await Promise.race([page.waitForFunction("globalThis.result"), failure]);
    expect(await result.jsonValue()).toEqual({
      predictions: Array(3).fill(["slow", "fast"]),
      sameOnThreads: true,
      workerAnswered: true,
      onnx: { labels: ["fast", "slow"] },
      report: true,
      minimum: 3,
    });
    expect([...warnings, ...problems]).toEqual([]);
  });
});
