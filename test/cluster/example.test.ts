import { execFile, spawn } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { crossValidate, minimize } from "../../dist/index.js";
import { readDataset } from "../../dist/node/index.js";
import { space } from "../../examples/cluster/space.js";
import { scratch } from "../support/cli.js";
import { findProgram } from "../support/programs.js";
import { startRedis } from "../support/redis.js";

const node = (...args) => promisify(execFile)(process.execPath, args);

test.runIf(findProgram("redis-server", "the cluster example"))(
  "workers find the settings that one machine finds",
  async () => {
    const server = await startRedis();
    onTestFinished(server.remove);
    const file = join(scratch(), "pumps.csv");
    await node("examples/simulate-pumps.js", file);
    for (let k = 0; k < 2; k++) {
      const worker = spawn(process.execPath, ["examples/cluster/worker.js", server.url, file, "condition"]);
      onTestFinished(() => void worker.kill("SIGKILL"));
    }
    const { stdout } = await node("examples/cluster/search.js", server.url, "10");

    const data = await readDataset(file, { target: "condition" });
    const error = async (settings) =>
      1 - (await crossValidate(data, { model: "process", ...settings, seed: 1 })).metrics.accuracy;
    const { x, value } = await minimize(error, { space, seed: 1, maxEvaluations: 10 });
    expect(JSON.parse(stdout)).toEqual({ settings: x, heldOutError: value });
    // Guessing among the three conditions is wrong two times in three.
    expect(value).toBeLessThan(0.15);
  },
);
