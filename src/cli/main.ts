#!/usr/bin/env node
import { readdirSync, readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { InputError, messageOf, OptionError } from "../common/errors.js";

const { version, description } = JSON.parse(
  readFileSync(new URL("../../package.json", import.meta.url), "utf8"),
);
const program = new Command("curveswarm").description(description).version(version).exitOverride();

// Each file in commands/ exports `register`. Only the one named is loaded, to start quickly.
const commands = readdirSync(new URL("commands/", import.meta.url)).filter((file) => file.endsWith(".js"));
const named = commands.filter((file) => file === `${process.argv[2]}.js`);
for (const file of named.length > 0 ? named : commands)
  (await import(`./commands/${file}`)).register(program);

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    process.stderr.write(`error: ${describe(error)}\n`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}

function describe(error: unknown): string {
  if (error instanceof OptionError) {
    const flag = error.option.split(".")[0].replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    return `--${flag} ${error.problem}`;
  }
  return process.env.CURVESWARM_DEBUG && error instanceof Error ? String(error.stack) : messageOf(error);
}
