import { join } from "node:path";
import { expect, test } from "vitest";
import { minimize } from "../../dist/index.js";
import { commandObjective } from "../../dist/node/index.js";
import { scratch } from "../support/cli.js";
import { isRunning, linesOf, until } from "../support/processes.js";

const space = { x: { min: -5, max: 5 } };
const tryOnce = (command, options = {}) =>
  minimize(commandObjective(command), { space, maxEvaluations: 1, ...options });

test("a program gives the result of the same function, on any number of jobs", async () => {
  const options = { space, seed: 1, maxEvaluations: 70 };
  const expected = await minimize(({ x }) => Math.abs(x - 1), options);
  const command = ["awk", 'BEGIN { d = {x} - 1; printf "%.17g\\n", d < 0 ? -d : d }'];
  for (const concurrency of [1, 16]) {
    expect(await minimize(commandObjective(command), { ...options, concurrency })).toEqual(expected);
  }
});

test("jobs overlap", async () => {
  const waitForAll =
    'touch "$0/{trial}"; until [ -e "$0/1" -a -e "$0/2" -a -e "$0/3" ]; do sleep 0.01; done; echo 1';
  const options = { method: "pso", maxEvaluations: 3, concurrency: 3, timeout: 60 };
  expect(await tryOnce(["sh", "-c", waitForAll, scratch()], options)).toMatchObject({
    failures: 0,
    value: 1,
  });
});

test("no shell reads the arguments", async () => {
  const text = "$(echo hi); * 'a' \"b\"";
  const command = ["awk", "BEGIN { print length(ARGV[1]) }", "{text}"];
  expect((await tryOnce(command, { space: { text: { choices: [text] } } })).value).toBe(text.length);
});

test.each([
  ["echo 1; echo 'No licence.' >&2; exit 3", "The command exited with status 3: No licence."],
  [
    "printf 'TypeError: bad\\n  at f\\nNode.js v20\\n' >&2; exit 1",
    "The command exited with status 1: TypeError: bad",
  ],
  ["echo 1; kill -9 $$", "The command was ended by SIGKILL."],
  ["cat", "The command printed nothing. Its last line must be the cost."],
])("%s fails its trial", async (script, firstError) => {
  expect(await tryOnce(["sh", "-c", script])).toMatchObject({ failures: 1, firstError });
});

test("the cost is found after more output than is kept", async () => {
  expect((await tryOnce(["sh", "-c", "yes | head -c 20000000 | tee /dev/null; echo 4"])).value).toBe(4);
});

test("a command that cannot start ends the search", async () => {
  await expect(tryOnce(["./absent"])).rejects.toThrow('Cannot start "./absent": no such file or directory.');
  await expect(tryOnce(["echo 1"])).rejects.toThrow("No shell is used");
  await expect(tryOnce([join(scratch({ plain: "" }), "plain")])).rejects.toThrow("permission denied");
  expect(() => commandObjective("echo 1")).toThrow("a list of a program and its arguments");
});

test("a time-out ends grandchildren, also those that ignore SIGTERM or leave the group", async () => {
  const ids = join(scratch(), "ids");
  const leaver = process.platform === "linux" ? "setsid" : "";
  const script = `trap '' TERM; sleep 100 & echo $! >> $0; ${leaver} sleep 100 & echo $! >> $0; wait`;
  expect((await tryOnce(["sh", "-c", script, ids], { timeout: 1 })).firstError).toBe("Timed out after 1 s.");
  expect(linesOf(ids)).toHaveLength(2);
  await until(() => !linesOf(ids).some(isRunning));
});

test("a child left in the background neither delays the result nor survives it", async () => {
  const { value } = await tryOnce(["sh", "-c", "sleep 1000 & echo $!"]);
  expect(value).toBeGreaterThan(1);
  await until(() => !isRunning(value));
});

test("a trial cut short by the signal is not counted", async () => {
  const options = { signal: AbortSignal.timeout(100), maxEvaluations: 9, concurrency: 3 };
  expect(await tryOnce(["sleep", "1000"], options)).toMatchObject({ evaluations: 0, stopReason: "signal" });
});
