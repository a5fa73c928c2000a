// Finds the scripts and executables that a command names. Its data and settings are left out.
import { basename, delimiter, dirname, join, normalize, resolve } from "node:path";
import { OUTPUT, type ProgramFiles } from "../optimize/evaluators/program.js";
import { PLACEHOLDER } from "./command-text.js";
import { fileDigests, isExecutable, stampOf, startsAsCode } from "./file-digest.js";
import { statusOf } from "./files.js";

type Space = Readonly<Record<string, { choices?: readonly unknown[] }>>;

/** Interpreters and launchers differ between machines and updates, while what they run stays the same. */
const INTERPRETER =
  /^((ba|da|z|k|c|tc|fi)?sh|pwsh|powershell|cmd|[gmn]?awk|python|pypy|py|node|nodejs|tsx|deno|bun|perl|ruby|php|lua|luajit|tclsh|R|Rscript|julia|octave|matlab|java|dotnet)[\d.]*(\.exe)?$/;
const LAUNCHER =
  /^(env|nice|nohup|time|timeout|taskset|stdbuf|echo|mpirun|mpiexec|srun|ssh|docker|podman|apptainer|singularity|uv|poetry|conda|npm|npx|go|cargo|make)(\.exe)?$/;
const SOURCE =
  /\.((ba|z|k|c)?sh|awk|py[cwz]?|ipynb|[cm]?[jt]s|pl|rb|php|lua|tcl|r|jl|m|wls?|jar|java|go|rs|c|cc|cpp|cu|f|f90|ps1|bat|cmd|exe|dll)$/i;
/** A word inside an argument, as in `sh -c "./simulate >out"` or `--script=cost.py`. */
const WORD = /[>;|&\n]+|("[^"]*"|'[^']*'|[^\s"'`;|&()<>=,])+/g;
/** The most files that choices may spell in one word, since each is looked at for every trial. */
const MOST_SPELLINGS = 1000;

/** A word's files, and whether the command is seen to run them. */
type Named = { paths: string[]; isRun: boolean };

/**
 * Reads a command's files as they are at the moment. One that the command is not seen to run is an output
 * if a trial creates it, or if trials change it twice before any succeeds without touching it.
 */
export function commandFiles(command: readonly string[]): {
  (space?: Space): ProgramFiles;
  /** Call it before a trial, and what it returns afterwards. */
  watch(): (succeeded: boolean) => void;
} {
  const digestOf = fileDigests();
  const digest = (paths: string[]): string | null => paths.map(digestOf).join("") || null;
  const stamp = (paths: string[]): string => paths.map(stampOf).join();
  /** Each file before the first trial. It keeps that digest until it proves to be an input or an output. */
  const first = new Map<string, { stamp: string; digest: string | null; isInput?: boolean }>();
  const held = (name: string): string | null =>
    (!first.get(name)?.isInput && first.get(name)?.digest) || null;
  let lastSpace: Space | undefined;
  const files = (space?: Space): ProgramFiles => {
    lastSpace = space;
    const named = Array.from(namedFiles(command, space));
    return Object.fromEntries(named.map(([name, { paths }]) => [name, held(name) ?? digest(paths)]));
  };
  const watch = (): ((succeeded: boolean) => void) => {
    const before = new Map<string, string>();
    for (const [name, { paths, isRun }] of namedFiles(command, lastSpace)) {
      before.set(name, stamp(paths));
      if (!first.has(name)) first.set(name, { stamp: stamp(paths), digest: digest(paths), isInput: isRun });
    }
    return (succeeded) => {
      for (const [name, { paths }] of namedFiles(command, lastSpace)) {
        const seen = first.get(name) ?? { stamp: "", digest: null };
        if (seen.isInput || seen.digest === OUTPUT || paths.length === 0) continue;
        if (stamp(paths) === before.get(name)) seen.isInput = succeeded;
        else if (!seen.digest || seen.stamp !== before.get(name)) seen.digest = OUTPUT;
        first.set(name, seen);
      }
    };
  };
  return Object.assign(files, { watch });
}

/** Each word that names code, from any folder named before it, or on PATH until the program is found. */
function namedFiles([program, ...args]: readonly string[], space: Space = {}): Map<string, Named> {
  const words = [program, ...args.flatMap(wordsOf)];
  const outputs = words.filter((_, k) => /^(>+|-o|--out(put)?)$/.test(words[k - 1])).map(normalize);
  const folders = new Set([resolve()]);
  const found = new Map<string, Named>();
  let [awaitsScript, startsCommand] = [false, true];
  for (const [k, text] of words.entries()) {
    const module = words[k - 1] === "-m" ? text.replaceAll(".", "/") : undefined;
    const texts = [expand(text), ...(module ? [`${module}.py`, `${module}/__main__.py`] : [])];
    const isScript: boolean = awaitsScript;
    for (const word of texts.flatMap((one) => spellings(one, space))) {
      const [key, isInterpreter] = [normalize(word), isInstalled(INTERPRETER, word)];
      awaitsScript ||= isInterpreter && startsCommand;
      if (isInterpreter || isInstalled(LAUNCHER, word) || outputs.includes(key)) continue;
      const places = [...new Set(Array.from(folders, (folder) => resolve(folder, word)))];
      for (const place of places) if (statusOf(place)?.isDirectory()) folders.add(place);
      const isBare = basename(word) === word;
      const here = k === 0 && isBare ? [] : places.filter(stampOf);
      const paths = here.length === 0 && isBare && startsCommand ? onPath(word, k === 0) : here;
      const isRun = paths.length > 0 && (k === 0 || isScript);
      // A whole line of shell is no file's name, and may hold secrets.
      const isSource = SOURCE.test(word) && (paths.length > 0 || /^[\w./\\-]+$/.test(word));
      const isCommand = startsCommand && !isBare && paths.some(isExecutable);
      if (!isRun && !isSource && !isCommand && !paths.some(startsAsCode)) continue;
      found.set(key, { paths, isRun: found.get(key)?.isRun ?? isRun });
      awaitsScript = startsCommand = false;
    }
    // An interpreter that is given code as text, or a module, has no script after it.
    if (isScript && (module || /[\s;|&(<>]/.test(text))) awaitsScript = false;
    if (/^[;|&\n]+$/.test(text)) startsCommand = true;
  }
  // Folders differ between machines, so a file goes by its base name unless another has the same.
  const bases = Array.from(found.keys(), (word) => basename(word));
  const isUnique = (base: string): boolean => bases.indexOf(base) === bases.lastIndexOf(base);
  return new Map(Array.from(found, ([word, named], k) => [isUnique(bases[k]) ? bases[k] : word, named]));
}

/** A text, and then the words in it. */
function wordsOf(text: string): string[] {
  const inner = (text.replace(/\$\(pwd\)|`pwd`/g, ".").match(WORD) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"),
  );
  return [text, ...inner.filter((word) => word.length < text.length).flatMap(wordsOf)];
}

/** Fills in "~" and variables. One that the command sets, as `cd` sets PWD, stands for any folder that it names. */
function expand(word: string): string {
  return word.replace(
    /^~\B|\$\{?(\w+)\}?/g,
    (_, name = "HOME") => (name !== "PWD" && process.env[name]) || ".",
  );
}

/** Whether a word names one of these installed tools, rather than a user's file of that name. */
function isInstalled(tools: RegExp, word: string): boolean {
  return tools.test(word.replace(/^(.*[/\\])?(bin|Scripts)[/\\]/, ""));
}

/** The executable that a bare name starts. The system's tools count only as the program: "sort" may be a mere word. */
function onPath(name: string, isProgram: boolean): string[] {
  const windows = process.platform === "win32";
  const found = [...(windows ? ["."] : []), ...(process.env.PATH ?? "").split(delimiter)]
    .flatMap((folder) => (windows ? [name, `${name}.exe`] : [name]).map((file) => join(folder, file)))
    .find((path) => (windows ? stampOf(path) : isExecutable(path)));
  return found && (isProgram || !/^(\/usr)?\/s?bin$/.test(dirname(found))) ? [found] : [];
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
