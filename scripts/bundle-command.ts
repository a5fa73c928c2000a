// Joins the command's hundreds of compiled modules into a few, which Node loads in half the time.
import { mkdir, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const { outputFiles } = await build({
  entryPoints: ["dist/cli/main.js"],
  outdir: "dist/cli",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  packages: "external",
  allowOverwrite: true,
  write: false,
});
await rm("dist/cli", { recursive: true });
await mkdir("dist/cli");
for (const { path, contents } of outputFiles)
  await writeFile(path, contents, { mode: path.endsWith("main.js") ? 0o755 : 0o644 });
