// Runs the built package under bundlers and runtimes that are too large for the test suite.
//   npx tsx scripts/check-deployments.ts FOLDER [PATTERN]
// They are installed into FOLDER on the first run. PATTERN chooses checks by name.
import { deepStrictEqual, match } from "node:assert";
import { spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import {
  IN_BROWSER,
  ON_SERVER,
  resultAt,
  resultOfScript,
  STRICT_POLICY,
  writeTables,
} from "../test/package/deployed.js";
import { CHECKOUT, run } from "../test/package/install.js";
import { findProgram } from "../test/support/programs.js";
import { freePort, startRedis } from "../test/support/redis.js";

/** Each runtime is the oldest that docs/deploy.md names. */
const TOOLS = ["next", "react", "react-dom", "webpack", "deno@2.8", "bun@1.3", "bullmq", "ioredis"];

const [folder, pattern = ""] = process.argv.slice(2);
const browser = findProgram("chromium", "every check");
if (!folder || !browser) throw new Error("Give a folder to install into, and put chromium on the path.");
const project = resolve(folder);
const bin = (name: string): string => join(project, "node_modules/.bin", name);
process.env.NEXT_TELEMETRY_DISABLED = "1";
process.env.DENO_NO_UPDATE_CHECK = "1";

async function install(): Promise<void> {
  const npm = (...args: string[]) => run("npm", ["install", "--no-audit", "--no-fund", ...args], project);
  mkdirSync(project, { recursive: true });
  if (!existsSync(join(project, "package.json"))) {
    writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
  }
  const filter = (path: string): boolean => !path.endsWith(".ts");
  cpSync(join(CHECKOUT, "test/package/consumer"), project, { recursive: true, filter });
  const packed = await run(
    "npm",
    ["pack", "--silent", "--ignore-scripts", "--pack-destination", project],
    CHECKOUT,
  );
  rmSync(join(project, "node_modules/curveswarm"), { recursive: true, force: true });
  await npm(`./${packed.trim().split("\n").at(-1)}`, ...(existsSync(bin("next")) ? [] : TOOLS));
  await writeTables(project);
}

async function webpack(target: string, entry: string, filename: string, path: string): Promise<void> {
  const compile = promisify(createRequire(join(project, "package.json"))("webpack"));
  const output = { path: join(project, path), filename, chunkFilename: `[id].${filename}` };
  const stats = await compile({
    mode: "production",
    context: project,
    target,
    entry,
    output,
    performance: false,
  });
  const { errors, warnings } = stats.toJson({ all: false, errors: true, warnings: true });
  deepStrictEqual(
    [...errors, ...warnings].map(({ message }) => message),
    [],
  );
}

async function next(bundler: string): Promise<void> {
  rmSync(join(project, ".next"), { recursive: true, force: true });
  const printed = await run(bin("next"), ["build", bundler], project);
  match(printed, /Compiled successfully/);
  const port = await freePort();
  const server = spawn(bin("next"), ["start", "-H", "127.0.0.1", "-p", `${port}`], { cwd: project });
  server.stderr.pipe(process.stderr);
  try {
    await new Promise((ready, failed) =>
      server.on("exit", failed).stdout.on("data", (text) => /Ready/.test(text) && ready(text)),
    );
    const url = `http://127.0.0.1:${port}`;
    deepStrictEqual((await resultAt(browser, url)).result, IN_BROWSER);
    deepStrictEqual(await (await fetch(`${url}/api`)).json(), ON_SERVER);
  } finally {
    server.kill();
  }
}

async function throughRedis(program: string, args: string[]): Promise<void> {
  const redis = await startRedis();
  try {
    deepStrictEqual(await run(program, [...args, redis.url], project), "3\n");
  } finally {
    await redis.remove();
  }
}

function runtime(name: string, program: string, flags: string[]): Record<string, () => Promise<void>> {
  const start = (line: string) => run(program, [...flags, ...line.split(" ")], project);
  const command = (line: string) => start(`node_modules/curveswarm/dist/cli/main.js ${line}`);
  return {
    [`${name}, the library`]: async () =>
      deepStrictEqual(JSON.parse(await start("server-main.js")), ON_SERVER),
    [`${name}, the command`]: async () => {
      await run(process.execPath, [join(CHECKOUT, "examples/simulate-pumps.js"), "pumps.csv"], project);
      await command("train pumps.csv --target condition --threads 2 --out pumps.json --report pumps.html");
      match(await command("predict pumps.json pumps.csv"), /pump-2,leak,/);
      writeFileSync(join(project, "space.json"), JSON.stringify({ x: { choices: [5, 3, 4] } }));
      rmSync(join(project, "run.json"), { force: true });
      const found = await command(
        "minimize --space space.json --max-evaluations 3 --checkpoint run.json --json -- echo {x}",
      );
      deepStrictEqual(JSON.parse(found).value, 3);
    },
    [`${name}, Redis`]: () => throughRedis(program, [...flags, "cluster-job.js"]),
  };
}

const CHECKS: Record<string, () => Promise<void>> = {
  "webpack, browser": async () => {
    await webpack("web", "./browser-main.js", "main.js", "public");
    const outcome = await resultOfScript(browser, project, "main.js", STRICT_POLICY);
    deepStrictEqual(outcome, { result: IN_BROWSER, problems: [] });
  },
  "webpack, Node": async () => {
    await webpack("node", "./server-main.js", "server.cjs", "built");
    deepStrictEqual(JSON.parse(await run(process.execPath, ["built/server.cjs"], project)), ON_SERVER);
  },
  "webpack, Redis": async () => {
    await webpack("node", "./cluster-job.js", "cluster.cjs", "built");
    await throughRedis(process.execPath, ["built/cluster.cjs"]);
  },
  "Next.js, Turbopack": () => next("--turbopack"),
  "Next.js, webpack": () => next("--webpack"),
  ...runtime("Deno", bin("deno"), ["run", "--allow-all"]),
  ...runtime("Bun", bin("bun"), []),
  ...runtime(`Node ${process.version}`, process.execPath, []),
};

await install();
for (const [name, check] of Object.entries(CHECKS)) {
  if (!new RegExp(pattern).test(name)) continue;
  try {
    await check();
    console.log(`ok      ${name}`);
  } catch (error) {
    process.exitCode = 1;
    console.log(`FAILED  ${name}\n${error}`);
  }
}
