// Bundles the entry files of threads and processes as text. Bundlers disagree on how to find and copy such
// files, but all of them keep a string.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { build, type Plugin } from "esbuild";
import { licencesOf } from "../licences.js";

type Platform = "node" | "browser";

const ENTRIES: [entry: string, platform: Platform, output: string][] = [
  ["src/threads/worker.ts", "node", "src/threads/generated/worker-node.ts"],
  ["src/threads/worker.ts", "browser", "src/threads/generated/worker-browser.ts"],
  ["src/node/module-worker.ts", "node", "src/node/generated/module-worker.ts"],
  ["src/node/watchdog-process.ts", "node", "src/node/generated/watchdog-process.ts"],
  ["src/cluster/queue-worker.ts", "node", "src/cluster/generated/queue-worker.ts"],
];

const { imports, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));

/** package.json's `imports` name files of dist/, which is built later. */
function fromSources(platform: Platform): Plugin {
  return {
    name: "from-sources",
    setup: ({ onResolve }) =>
      onResolve({ filter: /^#/ }, ({ path }) => {
        const built = imports[path]?.[platform] ?? imports[path]?.default;
        return built && { path: resolve(built.replace("dist", "src").replace(/js$/, "ts")) };
      }),
  };
}

for (const [entry, platform, output] of ENTRIES) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    platform,
    format: "iife",
    target: "es2023",
    external: Object.keys(peerDependencies),
    plugins: [fromSources(platform)],
    minifyWhitespace: true,
    minifySyntax: true,
    // Pages are downloaded, while a server's stack traces are read.
    minifyIdentifiers: platform === "browser",
    lineLimit: 200,
    legalComments: "none",
    metafile: true,
    write: false,
  });
  const [{ text }] = outputFiles;
  // Under --input-type=module the text is run as a module, which has no `require` of its own.
  const code = platform === "node" ? `((require) => {${text}})(process.getBuiltinModule);` : text;
  mkdirSync(dirname(output), { recursive: true });
  writeFileSync(
    output,
    `/*! ${licencesOf(Object.values(metafile.outputs)[0])}*/\n` +
      `export const code: string = ${JSON.stringify(`${code}\n//# sourceURL=curveswarm/${entry}`)};\n`,
  );
}
