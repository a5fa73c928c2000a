// Compiles each src/kernels/assembly/NAME.ts to its own WebAssembly module, embedded as base64 in
// src/kernels/generated/NAME.ts. Code that several kernels share lives in subfolders of assembly/.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const SOURCES = "src/kernels/assembly";
const OUTPUT = "src/kernels/generated";
const FLAGS = "-O3 --noAssert --runtime stub --importMemory --noExportMemory --enable simd".split(" ");

/** A module takes either private memory or shared, so those that threads run together are compiled for both. */
const ALSO_SHARED = ["algebra.ts"];
const SHARED_FLAGS = "--enable threads --sharedMemory --maximumMemory 32767".split(" ");

async function compile(kernel: string, flags: string[]): Promise<string> {
  const { default: asc } = await import("assemblyscript/asc");
  let base64 = "";
  const { error } = await asc.main([`${SOURCES}/${kernel}`, "--outFile", "kernel.wasm", ...flags], {
    stderr: process.stderr,
    writeFile(_name, binary) {
      base64 = Buffer.from(binary).toString("base64");
    },
  });
  if (error) throw error;
  return base64;
}

mkdirSync(OUTPUT, { recursive: true });
const files = readdirSync(SOURCES, { recursive: true, encoding: "utf8" }).filter((f) => f.endsWith(".ts"));
const kernels = readdirSync(SOURCES).filter((file) => file.endsWith(".ts"));
const shared = files.filter((file) => !kernels.includes(file)).sort();

for (const kernel of kernels) {
  const builds = Object.entries({
    binary: FLAGS,
    ...(ALSO_SHARED.includes(kernel) && { sharedBinary: [...FLAGS, ...SHARED_FLAGS] }),
  });
  const hash = createHash("sha256").update(builds.flatMap(([, flags]) => flags).join(" "));
  for (const file of [kernel, ...shared]) hash.update(readFileSync(`${SOURCES}/${file}`));
  const header = `// Generated from ${SOURCES}/${kernel}, sha256 ${hash.digest("hex")}\n`;
  const path = `${OUTPUT}/${kernel}`;
  if (existsSync(path) && readFileSync(path, "utf8").startsWith(header)) continue;

  let text = header;
  for (const [name, flags] of builds)
    text += `export const ${name}: string = "${await compile(kernel, flags)}";\n`;
  writeFileSync(path, text);
}
