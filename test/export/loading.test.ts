import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";

test("importing the library loads neither exporter", async () => {
  const { metafile } = await build({
    entryPoints: [fileURLToPath(new URL("../../dist/index.js", import.meta.url))],
    bundle: true,
    format: "esm",
    packages: "external",
    metafile: true,
    write: false,
  });
  const [{ entryPoint }] = Object.values(metafile.outputs);
  const loaded = new Set([entryPoint]);
  for (const file of loaded) {
    for (const { path, kind } of metafile.inputs[file]?.imports ?? [])
      if (kind === "import-statement") loaded.add(path);
  }
  const exporters = [...loaded].filter((path) =>
    /\/export\/|onnx|protobuf/.test(path.replace(/^.*dist/, "")),
  );
  expect(exporters).toEqual(["dist/export/index.js", "dist/export/export-model.js"]);
});
