import { InputError, OptionError } from "../../common/errors.js";
import { listNames, quote } from "../../common/text.js";
import { checkLimit } from "../../data/limits.js";
import { findNamed } from "../../data/names.js";
import type { ReadOptions } from "../options.js";
import type { Row } from "../table/cells.js";
import type { Table } from "../table/table.js";
import { foreignZipError } from "./foreign.js";
import { decoding, type Input } from "./input.js";
import { fillGrid } from "./rows.js";
import { type CellContext, readNumberKinds, readSharedTexts } from "./xlsx-cells.js";
import { openPackage, type Package } from "./xlsx-package.js";
import { readSheet, type Sheet } from "./xlsx-sheet.js";

/** A worksheet as the workbook lists it. Sheets that hold only a chart are not among them. */
interface Tab {
  name: string;
  path: string;
  hidden: boolean;
}

/** A sheet this many times smaller than the largest is taken for a cover or notes. */
const SMALLER = 4;

export async function read(input: Input, options: ReadOptions): Promise<Table> {
  checkLimit("workbookBytes", input.size, input.name);
  const { format, sheet } = await decoding(input, ".xlsx workbook", options, async () => {
    const workbook = await openPackage(input, options);
    const { tabs, context } = await readWorkbook(workbook, input.name);
    const sheets: (Sheet & Tab)[] = [];
    for (const tab of wantedTabs(tabs, input.name, options.sheet))
      sheets.push({ ...tab, ...(await readSheet(workbook, tab.path, context, input.name)) });
    const sheet = largestSheet(sheets, input.name);
    return { sheet, format: tabs.length > 1 ? `sheet ${quote(sheet.name)} of a workbook` : "workbook" };
  });
  const { rows, width } = sheet;
  const rowAt = (i: number): Row => {
    const { cells, line } = rows[i];
    return cells.length === width
      ? rows[i]
      : { cells: cells.concat(new Array(width - cells.length).fill("")), line };
  };
  return fillGrid({ name: input.name, format, unit: "row" }, rows.length, rowAt, options);
}

async function readWorkbook(workbook: Package, file: string): Promise<{ tabs: Tab[]; context: CellContext }> {
  const main =
    (await workbook.relations("")).find(({ type }) => type === "officeDocument")?.path ?? "xl/workbook.xml";
  const parts = await workbook.relations(main);
  const sheetPaths = new Map(
    parts.filter(({ type }) => type === "worksheet").map(({ id, path }) => [id, path]),
  );
  if (sheetPaths.size === 0 || !main.endsWith(".xml")) throw foreignZipError(file, workbook.paths);
  const tabs: Tab[] = [];
  let date1904 = false;
  await workbook.parse(main, {
    open(element, attributes, decode) {
      const { name = "", state = "visible", ...rest } = attributes();
      if (element === "workbookPr") date1904 ||= rest.date1904 === "1" || rest.date1904 === "true";
      const path =
        element === "sheet" &&
        sheetPaths.get(rest[Object.keys(rest).find((key) => key.endsWith(":id")) ?? ""]);
      if (path) tabs.push({ name: decode(name), path, hidden: state !== "visible" });
    },
  });
  const pathOf = (wanted: string): string | undefined => parts.find(({ type }) => type === wanted)?.path;
  const texts = await readSharedTexts(workbook, pathOf("sharedStrings"));
  return { tabs, context: { texts, kinds: await readNumberKinds(workbook, pathOf("styles")), date1904 } };
}

/** The sheet that is asked for, by name or by its position among the visible ones, or else all those. */
function wantedTabs(tabs: Tab[], file: string, wanted: string | undefined): Tab[] {
  const visible = tabs.filter(({ hidden }) => !hidden);
  if (wanted === undefined) return visible;
  const tab = findNamed(tabs, wanted) ?? visible[Number(wanted) - 1];
  if (tab) return [tab];
  throw new OptionError("sheet", `names ${quote(wanted)}, but ${file} has only ${listNames(tabs)}.`);
}

function largestSheet<S extends Sheet & Tab>(sheets: S[], file: string): S {
  const largest = sheets.reduce((most, { filled }) => Math.max(most, filled), 0);
  const candidates = sheets.filter(({ filled }) => filled * SMALLER > largest);
  if (candidates.length === 0) throw new InputError(`${file} is empty.`);
  if (candidates.length === 1) return candidates[0];
  throw new OptionError("sheet", `must say which sheet of ${file} to read: one of ${listNames(candidates)}.`);
}
