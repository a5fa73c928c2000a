// Bundles the script and the styles that every report carries into src/report/generated/assets.ts.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

function bundle(entry: string): string {
  const options = { bundle: true, minify: true, write: false, legalComments: "none" } as const;
  return buildSync({ ...options, entryPoints: [`src/report/browser/${entry}`] }).outputFiles?.[0].text ?? "";
}

const licence = readFileSync("node_modules/uplot/LICENSE", "utf8");
const script = `/*! Charts by uPlot.\n\n${licence}*/\n${bundle("main.ts")}`;

mkdirSync("src/report/generated", { recursive: true });
writeFileSync(
  "src/report/generated/assets.ts",
  `export const script: string = ${JSON.stringify(script)};\n` +
    `export const styles: string = ${JSON.stringify(bundle("report.css"))};\n`,
);
