// Compiles each src/kernels/assembly/NAME.ts to its own WebAssembly module, embedded as base64 in
// src/kernels/generated/NAME.ts. Code that several kernels share lives in subfolders of assembly/.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const SOURCES = "src/kernels/assembly";
const OUTPUT = "src/kernels/generated";
const FLAGS = "-O3 --noAssert --runtime stub --importMemory --noExportMemory --enable simd".split(" ");

mkdirSync(OUTPUT, { recursive: true });
const files = readdirSync(SOURCES, { recursive: true, encoding: "utf8" }).filter((f) => f.endsWith(".ts"));
const kernels = readdirSync(SOURCES).filter((file) => file.endsWith(".ts"));
const shared = files.filter((file) => !kernels.includes(file)).sort();

for (const kernel of kernels) {
  const hash = createHash("sha256").update(FLAGS.join(" "));
  for (const file of [kernel, ...shared]) hash.update(readFileSync(`${SOURCES}/${file}`));
  const header = `// Generated from ${SOURCES}/${kernel}, sha256 ${hash.digest("hex")}\n`;
  const path = `${OUTPUT}/${kernel}`;
  if (existsSync(path) && readFileSync(path, "utf8").startsWith(header)) continue;

  const { default: asc } = await import("assemblyscript/asc");
  const { error } = await asc.main([`${SOURCES}/${kernel}`, "--outFile", "kernel.wasm", ...FLAGS], {
    stderr: process.stderr,
    writeFile: (_name, binary) =>
      writeFileSync(
        path,
        `${header}export const binary: string = "${Buffer.from(binary).toString("base64")}";\n`,
      ),
  });
  if (error) throw error;
}
