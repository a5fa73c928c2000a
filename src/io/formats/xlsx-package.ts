import { Uint8ArrayReader, ZipReader } from "@zip.js/zip.js/lib/zip-core.js";
import { Parser } from "saxen";
import { checkUnpacked } from "../../data/limits.js";
import type { ReadOptions } from "../options.js";
import { reportReading } from "../progress.js";
import type { Input } from "./input.js";

export type Attributes = Record<string, string | undefined>;

/** Names of elements come without their prefix. Values of attributes are as written, until given to `decode`. */
export interface XmlHandlers {
  open(name: string, attributes: () => Attributes, decode: (text: string) => string): void;
  close?(name: string): void;
  text?(text: string): void;
}

/** The XML parts of a workbook (ECMA-376 part 2), each unpacked as a stream. */
export interface Package {
  paths: string[];
  /** Does nothing for a part that is absent. */
  parse(path: string | undefined, handlers: XmlHandlers): Promise<void>;
  /** The parts that a part refers to, or that the package does if `path` is "". */
  relations(path: string): Promise<{ id?: string; type: string; path: string }[]>;
}

export async function openPackage(input: Input, options: ReadOptions): Promise<Package> {
  const zip = new ZipReader(new Uint8ArrayReader(input.read(0, input.size)), {
    useWebWorkers: false,
    checkSignature: true,
    // Some programs write headers that disagree with the directory, and spreadsheets open their files.
    strictness: "tolerant",
  });
  const entries = await zip.getEntries();
  const byPath = new Map(entries.map((entry) => [entry.filename.replaceAll("\\", "/").toLowerCase(), entry]));
  const total = entries.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0);
  let [declared, unpacked] = [0, 0];

  const parse: Package["parse"] = async (path, { open, close, text }) => {
    const entry = byPath.get(path?.toLowerCase() ?? "");
    if (!entry || entry.directory) return;
    // The zip library stops at an entry's declared size.
    declared += entry.uncompressedSize;
    checkUnpacked(declared, input.size, input.name, "Delete its unused rows and columns, or save it as CSV.");
    const parser = new Parser();
    parser.on("openTag", (name, attributes, decode) => open(localName(name), attributes, decode));
    if (close) parser.on("closeTag", (name) => close(localName(name)));
    if (text) parser.on("text", (raw, decode) => text(decode(raw)));
    if (text) parser.on("cdata", text);
    const decoder = new TextDecoder();
    const write = async (bytes: Uint8Array): Promise<void> => {
      parser.write(decoder.decode(bytes, { stream: true }));
      unpacked += bytes.length;
      await reportReading(options, 0.5 * Math.min(1, unpacked / total));
    };
    await entry.getData(new WritableStream({ write }));
    parser.end();
  };

  const relations: Package["relations"] = async (path) => {
    const found: Awaited<ReturnType<Package["relations"]>> = [];
    const cut = path.lastIndexOf("/") + 1;
    await parse(`${path.slice(0, cut)}_rels/${path.slice(cut)}.rels`, {
      open(name, attributes, decode) {
        const { Id, Type = "", Target = "", TargetMode } = attributes();
        if (name !== "Relationship" || TargetMode === "External") return;
        const { pathname } = new URL(decode(Target), `file:///${path}`);
        found.push({
          id: Id,
          type: Type.slice(Type.lastIndexOf("/") + 1),
          path: decodeURIComponent(pathname.slice(1)),
        });
      },
    });
    return found;
  };
  return { paths: [...byPath.keys()], parse, relations };
}

function localName(name: string): string {
  const colon = name.indexOf(":");
  return colon < 0 ? name : name.slice(colon + 1);
}
