import { normalizeSpawnCommand } from "tinyexec";

export interface CommandLine {
  program: string;
  args: readonly string[];
  windowsVerbatimArguments?: boolean;
}

/** How cmd.exe's last argument opens if the program was found to be a batch file. */
const BATCH_FILE = /^""[^"]+\.(cmd|bat)"/i;
/** cmd.exe stops reading at a line break, and tinyexec miscounts several backslashes before a quote. */
const UNQUOTABLE = /[\r\n]|\\\\("|$)/;

/**
 * What to spawn for a command. Windows can run a .cmd or .bat file only through cmd.exe, which would read its
 * arguments as code unless they are escaped (Node's manual, "Spawning .bat and .cmd files on Windows").
 */
export function commandLine([program, ...args]: readonly string[], env: NodeJS.ProcessEnv): CommandLine {
  const line = normalizeSpawnCommand(program, args, { env });
  const { windowsVerbatimArguments } = line.options;
  if (!windowsVerbatimArguments || !BATCH_FILE.test(line.args.at(-1) ?? "")) return { program, args };
  if (args.some((text) => UNQUOTABLE.test(text))) {
    throw new Error(
      "a batch file's argument cannot hold a line break, or two backslashes at its end or before a quote",
    );
  }
  return { program: line.command, args: line.args, windowsVerbatimArguments };
}
