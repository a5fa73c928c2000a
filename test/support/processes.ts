import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { vi } from "vitest";
import { MAIN } from "./cli.js";

/** Waits until `condition` gives something truthy. */
export const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 20 });

export const linesOf = (path) =>
  existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];

/** A zombie has ended, though in a container nobody may ever reap it. */
export function isRunning(id) {
  try {
    process.kill(Number(id), 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${id}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** Starts the built command, and kills it when the test of `context` ends. */
export function launch(context, args, options = {}) {
  const child = spawn(process.execPath, [MAIN, ...args], options);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].on("data", (text) => {
      output[name] += text;
    });
  }
  context.onTestFinished(() => void child.kill("SIGKILL"));
  return {
    output,
    ended: once(child, "close").then(([status]) => ({ status, ...output })),
    kill: (signal) => child.kill(signal),
    says: (text) => until(() => output.stderr.includes(text)),
  };
}
