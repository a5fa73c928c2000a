// Peers are optional. One that is absent is named on standard output and gives `undefined`.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const ONE_THREAD = {
  OMP_NUM_THREADS: "1",
  OPENBLAS_NUM_THREADS: "1",
  MKL_NUM_THREADS: "1",
  NUMBA_NUM_THREADS: "1",
};

export interface PythonPeer {
  /** The environment variable that names its interpreter, which is otherwise `python3`. */
  variable: string;
  /** The modules that it must be able to import. */
  modules: string[];
  /** A file in bench/ that reads JSON on standard input and prints JSON as its last line. */
  script: string;
}

/** Runs a Python peer on `input`, with its numerical libraries held to one thread. */
export function runPython<Output>(
  { variable, modules, script }: PythonPeer,
  input: unknown,
): Output | undefined {
  const python = process.env[variable] ?? "python3";
  const found = `import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))`;
  if (spawnSync(python, ["-c", found, ...modules]).status !== 0) {
    console.log(`\nMissing peer: ${modules.join(", ")}. Set ${variable} to a Python that has it.`);
    return undefined;
  }
  const { status, stdout, stderr } = spawnSync(
    python,
    [fileURLToPath(new URL(`../${script}`, import.meta.url))],
    {
      input: JSON.stringify(input),
      encoding: "utf8",
      env: { ...process.env, ...ONE_THREAD },
      maxBuffer: 1 << 28,
    },
  );
  if (status !== 0) throw new Error(`bench/${script} failed:\n${stderr}`);
  return JSON.parse(stdout.trim().split("\n").at(-1) ?? "");
}

/** Loads one of the packages in bench/package.json. */
export function loadPeer<Exports>(name: string): Exports | undefined {
  const require = createRequire(import.meta.url);
  try {
    require.resolve(name);
  } catch {
    console.log(`\nMissing peer: ${name}. Run "npm install --prefix bench".`);
    return undefined;
  }
  return require(name);
}
