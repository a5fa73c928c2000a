import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";
import { expect, test } from "vitest";
import { windowEntries } from "../src/data/windows/plan.js";
import { minimizeSchema } from "../src/optimize/option-schemas.js";
import { trainSchema } from "../src/training/resolve.js";

const root = new URL("../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root), "utf8");
const exists = (path) => existsSync(new URL(path, root));
const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

const manual = readdirSync(new URL("docs", root), { recursive: true })
  .map((path) => `docs/${path.replaceAll(sep, "/")}`)
  .filter((path) => path.endsWith(".md"));
const pages = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", ...manual];

const proseOf = (page) => read(page).replace(/^ *```[\s\S]*?^ *```/gm, "");

/** A page's links to files of the project, as paths from the root with any anchor. */
const linksOf = (page) =>
  captures(proseOf(page), /\]\(((?!https?:)[^)\s]+)\)/g).map((link) => {
    const [path, anchor] = link.split("#");
    return { link, anchor, file: path ? posix.join(posix.dirname(page), path) : page };
  });

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  captures(proseOf(page), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

/** The fields that an interface declares itself. */
const fieldsOf = (file, name) =>
  captures(read(file).match(new RegExp(`^export interface ${name} [^]*?^}`, "m"))[0], /^ {2}(\w+)\??:/gm);

test.each([
  ["train", Object.keys(trainSchema.entries)],
  ["minimize", Object.keys(minimizeSchema.entries)],
  [
    "read",
    [
      ...fieldsOf("src/node/data-files.ts", "FileOptions"),
      ...fieldsOf("src/io/options.ts", "ReadOptions"),
      ...fieldsOf("src/common/progress.ts", "Watch"),
      ...Object.keys(windowEntries),
    ],
  ],
])("the options table lists exactly the options of %s", (owner, options) => {
  const listed = read("docs/options.md")
    .split("\n")
    .map((line) => line.split("|"))
    .filter(([, , owners]) => owners?.match(/\w+/g)?.includes(owner))
    .flatMap(([, names]) => captures(names, /`(\w+)`/g));
  expect(listed.sort()).toEqual(options.sort());
});

test.each(pages)("the links and source paths in %s resolve", (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !exists(file) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken.map(({ link }) => link)).toEqual([]);
  const paths = captures(read(page), /(?<![\w/.])((?:src|test|bench|scripts|examples)\/[\w/.-]*[\w/])/g);
  expect(paths.filter((path) => !exists(path))).toEqual([]);
});

test("the README links to every page of the manual", () => {
  const linked = linksOf("README.md").map(({ file }) => file);
  expect(manual.filter((page) => !linked.includes(page))).toEqual([]);
});

test("each function that the page on the papers names is in the file beside it", () => {
  const places = [...read("docs/papers.md").matchAll(/`[\w.]*?(#?\w+)` in `([\w/-]+\.ts)`/g)];
  expect(places.length).toBeGreaterThan(15);
  const missing = places.filter(
    ([, name, file]) => !exists(`src/${file}`) || !read(`src/${file}`).includes(name),
  );
  expect(missing.map(([text]) => text)).toEqual([]);
});
