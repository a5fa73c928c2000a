// Finds the scripts and executables that a command names. Its data, settings and outputs are left out.
import { basename, delimiter, dirname, join, normalize } from "node:path";
import type { ProgramFiles } from "../optimize/evaluators/program.js";
import { PLACEHOLDER } from "./command-text.js";
import { fileDigests, firstBytes, regularFile } from "./file-digest.js";

type Space = Readonly<Record<string, { choices?: readonly unknown[] }>>;

/** Shells, interpreters and launchers differ between machines and updates, while what they run stays the same. */
const SHELL = /^((ba|da|z|k|c|tc|fi)?sh|pwsh|powershell|cmd)(\.exe)?$/;
const INTERPRETER =
  /^([gmn]?awk|python|pypy|py|node|nodejs|tsx|deno|bun|perl|ruby|php|lua|luajit|tclsh|R|Rscript|julia|octave|matlab|java|dotnet)[\d.]*(\.exe)?$/;
const LAUNCHER =
  /^(env|nice|nohup|time|timeout|taskset|stdbuf|echo|mpirun|mpiexec|srun|ssh|docker|podman|apptainer|singularity|uv|poetry|conda|npm|npx|go|cargo|make)(\.exe)?$/;
const CODE_EXTENSION =
  /\.((ba|z|k|c)?sh|awk|py[cwz]?|ipynb|[cm]?[jt]s|pl|rb|php|lua|tcl|r|jl|m|wls?|jar|java|go|rs|c|cc|cpp|cu|f|f90|ps1|bat|cmd|exe|dll)$/i;
/** The first bytes of a script with "#!", and of ELF, Mach-O and WebAssembly files. */
const CODE_MAGIC = /^(2321|7f454c46|c[ef]faedfe|cafebabe|0061736d)/;
/** What stands before a file that the command writes, such as a program that each trial compiles. */
const BEFORE_OUTPUT = /^(>+|-o|--?(out|output|save|export|write)([-_](file|path|to))?)$/;
const SYSTEM_FOLDER = /^(\/usr)?\/s?bin\/?$/;
/** A word inside an argument, as in `sh -c "./simulate >out"` or `--script=cost.py`. */
const WORD = />+|"([^"]*)"|'([^']*)'|[^\s"'`;|&()<>=,]+/g;
/** The most files that choices may spell in one word, since each is looked at after every trial. */
const MOST_SPELLINGS = 1000;

interface Candidate {
  path: string;
  /** Its name or its place in the command shows it to be code, whatever it holds. */
  isCode: boolean;
}

/** Returns a function that reads the command's files as they are at that moment. */
export function commandFiles(command: readonly string[]): (space?: Space) => ProgramFiles {
  const digestOf = fileDigests();
  let last: { space?: Space; candidates: [string, Candidate][] } | undefined;
  return (space) => {
    if (!last || last.space !== space) last = { space, candidates: byName(candidatesOf(command, space)) };
    const code = last.candidates.filter(([, { path, isCode }]) => isCode || startsAsCode(path));
    return Object.fromEntries(code.map(([name, { path }]) => [name, digestOf(path)]));
  };
}

function startsAsCode(path: string): boolean {
  return regularFile(path) !== undefined && CODE_MAGIC.test(firstBytes(path, 4).toString("hex"));
}

/** Folders differ between machines, so a file goes by its base name unless another has the same. */
function byName(candidates: Candidate[]): [string, Candidate][] {
  const byPath = new Map<string, Candidate>();
  for (const candidate of candidates) {
    if (!byPath.get(candidate.path)?.isCode) byPath.set(candidate.path, candidate);
  }
  const uses = new Map<string, number>();
  for (const path of byPath.keys()) uses.set(basename(path), (uses.get(basename(path)) ?? 0) + 1);
  return Array.from(byPath, ([path, candidate]) => [
    uses.get(basename(path)) === 1 ? basename(path) : path,
    candidate,
  ]);
}

function candidatesOf([program, ...args]: readonly string[], space: Space = {}): Candidate[] {
  const spell = (word: string): string[] => spellings(word, space);
  const words = [program, ...args.flatMap(wordsOf)];
  const outputs = new Set(
    words.filter((_, k) => BEFORE_OUTPUT.test(words[k - 1] ?? "")).map((word) => normalize(word)),
  );
  const inputs = [...new Set([...args, ...words.slice(1)])]
    .filter((word) => !outputs.has(normalize(word)))
    .flatMap(spell)
    .filter((word) => !isRunner(word));

  const programs = spell(program)
    .filter((word) => !isRunner(word))
    .flatMap((word) => (basename(word) === word ? onPath(word) : [word]));
  const run = [...programs, ...scriptsOf([program, ...args]).flatMap(spell)].filter((path) =>
    regularFile(path),
  );
  // A launcher or shell looks on PATH too. The system's tools are skipped, as "sort" may be a mere word.
  const launches = isRunner(program) && !INTERPRETER.test(basename(program));
  const locate = (word: string): string => {
    const [found] = launches && !regularFile(word) ? onPath(word) : [];
    return found === undefined || SYSTEM_FOLDER.test(dirname(found)) ? word : found;
  };
  return [
    ...run.map((path) => ({ path: normalize(path), isCode: true })),
    ...inputs.map((word) => ({
      path: normalize(locate(word)),
      // A whole line of shell is no file's name, and may hold secrets.
      isCode: CODE_EXTENSION.test(word) && (/^[\w./\\-]+$/.test(word) || regularFile(word) !== undefined),
    })),
  ];
}

function wordsOf(text: string): string[] {
  return Array.from(text.matchAll(WORD)).flatMap(([word, double, single]) => {
    const quoted = double ?? single;
    return quoted === undefined ? [word] : [quoted, ...wordsOf(quoted)];
  });
}

/** What a shell or interpreter is given to run: its first argument that is no flag, or the module after -m. */
function scriptsOf(command: readonly string[]): string[] {
  const runner = command.findIndex((word) => SHELL.test(basename(word)) || INTERPRETER.test(basename(word)));
  const at = command.findIndex((word, k) => k > runner && !word.startsWith("-"));
  if (!isRunner(command[0]) || runner < 0 || at < 0) return [];
  const module = command[at].replaceAll(".", "/");
  return command[at - 1] === "-m" ? [`${module}.py`, `${module}/__main__.py`] : [command[at]];
}

/** Whether a word names an installed shell, interpreter or launcher, rather than a user's file of that name. */
function isRunner(word: string): boolean {
  const name = basename(word);
  const installed = name === word || /^(bin|Scripts)$/.test(basename(dirname(word)));
  return installed && [SHELL, INTERPRETER, LAUNCHER].some((names) => names.test(name));
}

/** The executable that the system would start for a bare name, if there is one. */
function onPath(name: string): string[] {
  if (basename(name) !== name) return [];
  const windows = process.platform === "win32";
  const folders = [...(windows ? ["."] : []), ...(process.env.PATH ?? "").split(delimiter)];
  const found = folders
    .flatMap((folder) => (windows ? [name, `${name}.exe`] : [name]).map((file) => join(folder, file)))
    .find((path) => (regularFile(path)?.mode ?? 0) & (windows ? 0o777 : 0o111));
  return found === undefined ? [] : [found];
}

/** A word with each choice of its parameters. One with a number in it names no fixed file, and has none. */
function spellings(word: string, space: Space): string[] {
  let spelt = [word];
  for (const [placeholder, name] of new Map(Array.from(word.matchAll(PLACEHOLDER), ([a, b]) => [a, b]))) {
    const choices = space[name]?.choices ?? [];
    if (spelt.length * choices.length > MOST_SPELLINGS) return [];
    spelt = spelt.flatMap((text) => choices.map((choice) => text.split(placeholder).join(String(choice))));
  }
  return spelt;
}
