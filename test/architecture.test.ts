import { readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";
import { parseSync, Visitor } from "vite";
import { expect, test } from "vitest";

const WORKER = "threads/worker.ts";

const root = new URL("../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root), "utf8");
const aliases = JSON.parse(read("package.json")).imports;

/** Each folder's row in CONTRIBUTING.md's table, from 0 at the top. */
const rows = new Map(
  read("CONTRIBUTING.md")
    .match(/^\| In `src\/` \|.*\n.*\n((?:\|.*\n)+)/m)[1]
    .split("\n")
    .flatMap((line, row) =>
      [...(line.split("|")[1] ?? "").matchAll(/`([\w.]+)\/?`/g)].map(([, name]) => [name, row]),
    ),
);
const folderOf = (file) => file.split("/")[0];

/** The source files that a specifier can mean: one, one for each platform, or none for another package. */
function resolve(specifier, importer) {
  const paths = specifier.startsWith(".")
    ? [posix.join(posix.dirname(importer), specifier)]
    : Object.values(aliases[specifier] ?? {}).map((path) => posix.relative("dist", path));
  return paths.map((path) => path.replace(/(\.js)?$/, ".ts"));
}

/** A file's imports, static, dynamic and of types, and whether it starts a worker. */
function scan(file) {
  const found = { imports: [], startsWorker: false };
  const add = ({ type, source, importKind, exportKind }) => {
    const typesOnly = type === "TSImportType" || importKind === "type" || exportKind === "type";
    if (typeof source?.value !== "string") return;
    for (const target of resolve(source.value, file)) found.imports.push({ target, typesOnly });
  };
  new Visitor({
    ImportDeclaration: add,
    ImportExpression: add,
    ExportAllDeclaration: add,
    ExportNamedDeclaration: add,
    TSImportType: add,
    NewExpression: ({ callee }) => {
      found.startsWorker ||= callee.name === "Worker";
    },
  }).visit(parseSync(file, read(`src/${file}`)).program);
  return found;
}

const modules = new Map(
  readdirSync(new URL("src", root), { recursive: true })
    .map((path) => path.replaceAll(sep, "/"))
    .filter((file) => file.endsWith(".ts"))
    .sort()
    .map((file) => [file, scan(file)]),
);

/** The shortest chain of imports from `start` to each file that it leads to, itself included if on a cycle. */
function chainsFrom(start, follows = () => true) {
  const chains = new Map();
  const queue = [[start]];
  for (const chain of queue) {
    for (const { target } of modules.get(chain.at(-1)).imports.filter(follows)) {
      if (chains.has(target) || !modules.has(target)) continue;
      chains.set(target, [...chain, target]);
      queue.push(chains.get(target));
    }
  }
  return chains;
}

test("CONTRIBUTING.md's table lists exactly what is in src/", () => {
  expect([...rows.keys()].sort()).toEqual([...new Set([...modules.keys()].map(folderOf))].sort());
});

test("imports point down that table", () => {
  const upward = [...modules].flatMap(([file, { imports }]) =>
    imports
      .filter(({ target }) => {
        const [from, to] = [file, target].map(folderOf);
        return from !== to && !(rows.get(from) < rows.get(to));
      })
      .map(({ target }) => `${file} → ${target}`),
  );
  expect([...new Set(upward)]).toEqual([]);
});

test("no imports form a cycle, of types either", () => {
  const cycles = [...modules.keys()].flatMap((file) => {
    const cycle = chainsFrom(file).get(file);
    return cycle ? [[[...new Set(cycle)].sort().join(), cycle.join(" → ")]] : [];
  });
  // Every file on a cycle finds it, so cycles through the same files count once.
  expect([...new Map(cycles).values()]).toEqual([]);
});

// `next build` deadlocks on a worker that can start itself.
test("the worker's imports do not lead back to `new Worker`", () => {
  const chainsToWorkers = (start) =>
    [...chainsFrom(start, ({ typesOnly }) => !typesOnly)]
      .filter(([file]) => modules.get(file).startsWorker)
      .map(([, chain]) => chain.join(" → "));
  expect(chainsToWorkers("index.ts")).not.toEqual([]);
  expect(chainsToWorkers(WORKER)).toEqual([]);
});
