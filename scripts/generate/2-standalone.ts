// Bundles the library's prediction path, kernels included, as the text that exported modules begin with.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const OUTPUT = "src/export/generated";

const { outputFiles, metafile } = await build({
  entryPoints: ["src/export/standalone.ts"],
  bundle: true,
  format: "iife",
  globalName: "curveswarm",
  target: "es2022",
  minify: true,
  legalComments: "none",
  metafile: true,
  write: false,
});

const [{ inputs, imports }] = Object.values(metafile.outputs);
if (imports.length > 0) throw new Error(`An exported module would import ${imports[0].path}.`);

const packages = Object.entries(inputs)
  .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
  .map(([path]) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? ".");
const licences = [...new Set(packages)].sort().map(licenceOf);

mkdirSync(OUTPUT, { recursive: true });
writeFileSync(
  `${OUTPUT}/standalone.ts`,
  `export const code: string = ${JSON.stringify(outputFiles[0].text)};\n` +
    `export const licences: string = ${JSON.stringify(licences.join("\n"))};\n`,
);

function licenceOf(folder: string): string {
  const { name } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name}\n\n${readFileSync(`${folder}/${file}`, "utf8").trim()}\n`;
}
