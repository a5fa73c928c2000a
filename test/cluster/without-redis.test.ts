import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseAddress } from "../../src/cluster/address.js";
import { admission } from "../../src/cluster/admission.js";
import { curveswarm, scratch } from "../support/cli.js";
import { freePort } from "../support/redis.js";

const SPACE = { "space.json": '{ "x": { "min": 0, "max": 1 } }' };
const COMMANDS = [["minimize", "--space", "space.json", "--max-evaluations", "1"], ["worker"]];

test.each(COMMANDS)("%s says that nothing listens", async (...command) => {
  const port = await freePort();
  const args = [...command, "--redis", `redis://:hush@127.0.0.1:${port}`, "--", "echo", "{x}"];
  expect(curveswarm(args, { cwd: scratch(SPACE) })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(
      `error: Cannot use Redis at redis://127.0.0.1:${port}: the connection was refused. Is redis-server running?\n`,
    ),
  });
});

test("without the optional packages one machine works, and --redis names them", async () => {
  const cwd = scratch(SPACE);
  for (const name of ["dist", "package.json"]) cpSync(name, join(cwd, name), { recursive: true });
  mkdirSync(join(cwd, "node_modules"));
  for (const name of readdirSync("node_modules").filter((name) => !["bullmq", "ioredis"].includes(name))) {
    symlinkSync(resolve("node_modules", name), join(cwd, "node_modules", name));
  }
  const run = (args) =>
    spawnSync(process.execPath, ["dist/cli/main.js", ...args, "--", "echo", "{x}"], {
      cwd,
      encoding: "utf8",
    });
  expect(run(COMMANDS[0]).status).toBe(0);
  for (const command of COMMANDS) {
    const refused = run([...command, "--redis", `redis://127.0.0.1:${await freePort()}`]);
    expect(refused).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("npm install bullmq ioredis"),
    });
  }
});

describe("an address", () => {
  test("gives any password back, and leaves it out of its name", () => {
    fc.assert(
      fc.property(fc.string({ minLength: 1, unit: "grapheme" }), (password) => {
        expect(parseAddress(`rediss://me:${encodeURIComponent(password)}@example.test/3`)).toEqual({
          name: "rediss://example.test:6379/3",
          options: {
            host: "example.test",
            port: 6379,
            db: 3,
            username: "me",
            password,
            tls: { servername: "example.test" },
          },
        });
      }),
    );
  });

  test.each([
    "hush",
    "http://:hush@a",
    "redis://:hush/@a",
    "redis://me:1#hush@a",
    "redis://:hush%@a",
    "redis://a?password=hush",
  ])("%s is refused without being quoted", (url) => {
    expect(() => parseAddress(url)).toThrow(/^Option "redis" must look like (?!.*hush)/);
  });
});

describe("a worker's admission", () => {
  const job = (kind) => ({ version: 1, number: 1, x: { kind } });

  test("lets any text be an argument, but only plain text be part of a script", () => {
    expect(admission(["sim", "{kind}", "--kind={kind}"])(job("a; b"))).toEqual(job("a; b"));
    const script = ["sh", "-c", "sim {kind}"];
    for (const plain of [-1e21, "adam-w", null]) expect(admission(script)(job(plain))).toEqual(job(plain));
    expect(() => admission(script)(job("a; b"))).toThrow("could be read as code");
    expect(admission(script, { kind: { choices: ["a; b"] } })(job("a; b"))).toEqual(job("a; b"));
  });

  test("lets a job choose the program only from the worker's own space", () => {
    expect(() => admission(["./{kind}"])).toThrow('"space" is required');
    expect(() => admission(["./{kind}"], { kind: { choices: ["a"] } })(job("b"))).toThrow(
      "outside the space",
    );
  });

  test("refuses arbitrary JSON", () => {
    fc.assert(
      fc.property(
        fc.jsonValue(),
        (data) => void expect(() => admission()(data)).toThrow("not a curveswarm trial"),
      ),
    );
  });
});
