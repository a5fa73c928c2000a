import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { curveswarm, MAIN, scratch } from "../support/cli.js";

const canRelaunch =
  process.platform === "linux" && process.allowedNodeEnvironmentFlags.has("--disable-wasm-trap-handler");

test.runIf(canRelaunch).each([2, 8, 32])(
  "under ulimit -v of %d GB, the command runs as usual",
  (gigabytes) => {
    const rows = Array.from({ length: 30 }, (_, i) => `${(i % 2) + Math.sin(i) / 4},${"pq"[i % 2]}`);
    const cwd = scratch({ "cases.csv": ["size,kind", ...rows].join("\n") });
    const limited = (line) => {
      const script = `ulimit -v ${gigabytes * 2 ** 20}; "$0" "$1" ${line}`;
      return spawnSync("bash", ["-c", script, process.execPath, MAIN], { cwd, encoding: "utf8" });
    };
    expect(limited("train cases.csv --target kind --threads 8 --out model.json").status).toBe(0);
    const { stdout } = curveswarm(["predict", "model.json", "cases.csv"], { cwd });
    expect(limited("predict model.json <(cat cases.csv)")).toMatchObject({ status: 0, stdout });
    expect(limited("predict model.json absent.csv").status).toBe(2);
  },
);
