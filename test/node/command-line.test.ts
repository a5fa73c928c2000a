// Windows is not at hand, so its command lines are read here by the rules that Microsoft documents.
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratch } from "../support/cli.js";

const platform = Object.getOwnPropertyDescriptor(process, "platform");
Object.defineProperty(process, "platform", { value: "win32" });
const { commandLine } = await import("../../src/node/command-line.js");
Object.defineProperty(process, "platform", platform);

const files = { "simulate.CMD": "@python simulate.py %*", "solver.EXE": "MZ" };

/** cmd.exe's pass over a line: outside quotes, a caret escapes the next character and & | < > are code. */
function withoutCarets(line) {
  let [text, quoted] = ["", false];
  for (let k = 0; k < line.length; k++) {
    if (line[k] === '"') quoted = !quoted;
    else if (!quoted && "&|<>".includes(line[k])) throw new Error(`${line[k]} is run as code in ${line}`);
    else if (!quoted && line[k] === "^") k++;
    text += line[k];
  }
  return text;
}

/** The C runtime's arguments, where each is quoted: backslashes are halved before a quote, and an odd one escapes it. */
function argumentsOf(line) {
  return [...line.matchAll(/"((?:[^"\\]|\\.)*)"/g)].map(([, text]) =>
    text.replace(/(\\+)("|$)/g, (_, slashes, end) => "\\".repeat(slashes.length >> 1) + end),
  );
}

test("a .cmd program on the path passes on any arguments as they were", () => {
  const PATH = scratch(files);
  const unit = fc.constantFrom(...'a1 \t"\\&|<>^%!()=,;*é', "%PATH%");
  fc.assert(
    fc.property(fc.array(fc.string({ unit }).filter((text) => !/\\\\("|$)/.test(text))), (given) => {
      const { program, args, windowsVerbatimArguments } = commandLine(["simulate", ...given], { PATH });
      expect([program, windowsVerbatimArguments]).toEqual(["cmd.exe", true]);
      expect(args.slice(0, -1)).toEqual(["/d", "/s", "/v:off", "/c"]);
      // An empty substring of %cd% after each percent sign keeps it from opening a variable's name.
      const pieces = args.at(-1).slice(1, -1).split("%%cd:~,%");
      expect(pieces.join("")).not.toContain("%");
      // The line is read once to start the file, and again where the file says %*.
      const line = withoutCarets(withoutCarets(pieces.join("%")));
      expect(argumentsOf(line)).toEqual([join(PATH, "simulate.CMD"), ...given]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each(["a\nb", "a\rb", "a\\\\", 'a\\\\"&b'])("%j, which would not arrive whole, is refused", (text) => {
  expect(() => commandLine(["simulate", text], { PATH: scratch(files) })).toThrow("cannot hold");
});

test.each(["solver", "absent"])("%s, which is no batch file, is started without cmd.exe", (program) => {
  expect(commandLine([program, "a\n&b"], { PATH: scratch(files) })).toEqual({ program, args: ["a\n&b"] });
});
