import { readFileSync } from "node:fs";
import { TextReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js/lib/zip-core.js";
import { readTable } from "../../src/io/formats/formats.js";
import { inputOf } from "../../src/io/formats/input.js";
import type { ReadOptions } from "../../src/io/options.js";

/** A file that write.py, beside it, made with the format's own tools. */
export const fixture = (name: string) =>
  readFileSync(new URL(`../fixtures/formats/${name}`, import.meta.url));

/** Each column's cells, before any role is given to it. */
export async function cellsOf(
  name: string,
  content: Uint8Array | string = fixture(name),
  options: ReadOptions = {},
) {
  const table = await readTable(inputOf(name, Buffer.from(content)), options);
  return Object.fromEntries(table.fields.map((field) => [field.name, table.labels(field)]));
}

export async function zip(files: Record<string, string>) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), {
    useWebWorkers: false,
    lastModDate: new Date(2024, 0, 1),
  });
  for (const [path, text] of Object.entries(files)) await writer.add(path, new TextReader(text));
  return writer.close();
}

/** The parts of the smallest workbook that holds these rows. Style 1 is a date. */
export function partsOf(rows: string, after = "") {
  return {
    "xl/workbook.xml": '<workbook><sheets><sheet name="S" r:id="a"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels":
      '<Relationships><Relationship Id="a" Type="x/worksheet" Target="/xl/s.xml"/><Relationship Id="b" Type="x/styles" Target="t.xml"/></Relationships>',
    "xl/t.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    "xl/s.xml": `<worksheet><sheetData>${rows}</sheetData>${after}</worksheet>`,
  };
}

export const sheetOf = (rows: string, after = "") => zip(partsOf(rows, after));
