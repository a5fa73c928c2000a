#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { InputError, messageOf, OptionError, spellOptionsAs } from "../common/errors.js";
import { printable } from "../common/printable.js";
import { quote } from "../common/text.js";
import { enableThreads } from "../threads/enable.js";
import { guardOutput, isOutputFailure } from "./output.js";
import { relaunchIfLimited } from "./relaunch.js";

await relaunchIfLimited();
guardOutput();
enableThreads();
spellOptionsAs(asFlag);

const { version, description } = JSON.parse(
  readFileSync(new URL("../../package.json", import.meta.url), "utf8"),
);
const program = new Command("curveswarm").description(description).version(version).exitOverride();

const COMMANDS: Record<string, () => Promise<{ register(program: Command): void }>> = {
  train: () => import("./commands/train.js"),
  predict: () => import("./commands/predict.js"),
  evaluate: () => import("./commands/evaluate.js"),
  inspect: () => import("./commands/inspect.js"),
  compare: () => import("./commands/compare.js"),
  reproduce: () => import("./commands/reproduce.js"),
  export: () => import("./commands/export.js"),
  minimize: () => import("./commands/minimize.js"),
  worker: () => import("./commands/worker.js"),
};
// Only the command that is named is loaded, to start quickly.
const named = process.argv[2];
const others = named === "--version" ? [] : Object.values(COMMANDS);
for (const load of Object.hasOwn(COMMANDS, named) ? [COMMANDS[named]] : others) {
  (await load()).register(program);
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    if (error.exitCode !== 0) process.exitCode = 2;
  } else if (!isOutputFailure(error)) {
    process.stderr.write(`error: ${describe(error)}\n`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}

function asFlag(name: string, value: string | number | boolean = true): string {
  const flag = name.split(".")[0].replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  if (typeof value === "boolean") return value ? `--${flag}` : `--no-${flag}`;
  return `--${flag} ${/^[\w.-]+$/.test(`${value}`) ? value : quote(`${value}`)}`;
}

function describe(error: unknown): string {
  if (error instanceof OptionError) return `${asFlag(error.option)} ${printable(error.problem)}`;
  return process.env.CURVESWARM_DEBUG && error instanceof Error
    ? String(error.stack)
    : printable(messageOf(error));
}
