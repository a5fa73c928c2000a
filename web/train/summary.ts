import { counted, listOf } from "../../src/common/text.js";
import { type Summary, targetInWords } from "../../src/data/describe.js";
import { create } from "../dom.js";

const ROLES: [heading: string, roles: string[]][] = [
  ["Plain inputs", ["number", "category"]],
  ["Id", ["id"]],
  ["Groups", ["group"]],
  ["Not used", ["unused"]],
];

/** How the file was understood, a line for each kind of column. */
export function describe(summary: Summary): HTMLElement[] {
  const { cases, channels, columns, windows, notes } = summary;
  const lines: [string, string[]][] = [
    ["Cases", [windows ? `${counted(cases, "window")} of ${windows.window}` : cases.toLocaleString("en")]],
    ["Curves", channels.map(({ name, length }) => `${name} (up to ${counted(length.max, "reading")})`)],
    ...ROLES.map(([heading, roles]): [string, string[]] => [
      heading,
      columns.filter(({ role }) => roles.includes(role)).map(({ name }) => name),
    ]),
    ["To predict", [targetInWords(summary) ?? "not clear from the file, so name it below"]],
  ];
  const facts = lines
    .filter(([, items]) => items.length > 0)
    .map(([heading, items]) => create("div", create("b", `${heading}: `), listOf(items)));
  return [create("p", ...facts), ...notes.map((note) => create("p", note))];
}
