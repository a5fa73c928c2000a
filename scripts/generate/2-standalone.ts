// Bundles the library's prediction path, kernels included, as the text that exported modules begin with.
import { mkdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { licencesOf } from "../licences.js";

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

const [output] = Object.values(metafile.outputs);
const { imports } = output;
if (imports.length > 0) throw new Error(`An exported module would import ${imports[0].path}.`);

mkdirSync(OUTPUT, { recursive: true });
writeFileSync(
  `${OUTPUT}/standalone.ts`,
  `export const code: string = ${JSON.stringify(outputFiles[0].text)};\n` +
    `export const licences: string = ${JSON.stringify(licencesOf(output))};\n`,
);
