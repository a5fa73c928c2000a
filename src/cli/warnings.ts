import { printable } from "../common/printable.js";

export function printWarning(warning: string): void {
  process.stderr.write(`warning: ${printable(warning)}\n`);
}
