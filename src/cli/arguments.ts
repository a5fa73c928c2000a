import { InvalidArgumentError } from "commander";

/** Reads a flag's number. Its range is the library's to check. */
export function toNumber(text: string): number {
  const value = Number(text);
  if (text.trim() === "" || !Number.isFinite(value)) throw new InvalidArgumentError("It must be a number.");
  return value;
}

/** Reads a comma-separated flag, which may also be repeated. */
export function toList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map((item) => item.trim())];
}
