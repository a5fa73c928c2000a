import { readdirSync, readFileSync } from "node:fs";
import type { Metafile } from "esbuild";

/** The name and licence of each package that has code in a bundle. */
export function licencesOf({ inputs }: Metafile["outputs"][string]): string {
  const packages = Object.entries(inputs)
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .map(([path]) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? ".");
  return [...new Set(packages)].sort().map(licenceOf).join("\n");
}

function licenceOf(folder: string): string {
  const { name } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name}\n\n${readFileSync(`${folder}/${file}`, "utf8").trim()}\n`;
}
