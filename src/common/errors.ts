/** The caller's data, file or usage is at fault. The message is one sentence or two, meant for a person. */
export class InputError extends Error {
  override name = "InputError";
}

/** A bad option. The command line shows `problem` under the option's flag. */
export class OptionError extends InputError {
  constructor(
    readonly option: string,
    readonly problem: string,
  ) {
    super(`Option "${option}" ${problem}`);
  }
}

/** The text of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
