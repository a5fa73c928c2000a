import type { Command } from "commander";
import { printable } from "../../common/printable.js";
import { counted, listOf } from "../../common/text.js";
import {
  type ChannelSummary,
  type ColumnSummary,
  describeDataset,
  describeRecording,
  type Summary,
  seasonsInWords,
  spanInWords,
  targetInWords,
} from "../../data/describe.js";
import { readPath } from "../../node/data-files.js";
import { addReadingFlags, readingOptions } from "../reading.js";

/** Longer lists are cut; --json has them whole. */
const MOST_ROWS = 100;

const LAYOUTS = {
  table: "a table, one case in each row",
  wide: "wide, one case with its curves in each row",
  long: "long, several rows for each case",
  columns: "one case in each column",
  folder: "one case in each file",
  recording: "a long recording",
};

export function register(program: Command): void {
  const command = program
    .command("inspect")
    .description("show what a data file holds, and how it was understood")
    .argument("<file>", "a data file, a folder, or - for standard input")
    .option("--json", "print the same as JSON");
  addReadingFlags(command, "training").action(async (file: string, flags: { json?: boolean }) => {
    const read = await readPath(file, readingOptions(flags));
    const summary = "units" in read ? describeRecording(read) : describeDataset(read);
    process.stdout.write(`${flags.json ? JSON.stringify(summary, null, 2) : inWords(summary)}\n`);
  });
}

function inWords(summary: Summary): string {
  const { file, format, layout, cases, groups, channels, columns, target, classes, notes } = summary;
  const facts = [
    ["File", `${file} (${format})`],
    ["Layout", LAYOUTS[layout ?? "table"]],
    [
      summary.windows ? `Windows of ${summary.windows.window}` : layout === "recording" ? "Units" : "Cases",
      cases.toLocaleString("en") + (groups ? `, in ${counted(groups, "group")}` : ""),
    ],
    [
      "Target",
      targetInWords(summary) ?? "none found: name a column with --target, or a second file with --targets",
    ],
  ];
  if (summary.calendar) {
    const { periods, absent } = summary.calendar;
    facts.push(["Calendar", periods + (absent ? `; ${counted(absent, "period")} without a row` : "")]);
  }
  const { forecast } = summary;
  if (forecast) {
    facts.push(
      [
        "Series",
        `${summary.windows?.units.toLocaleString("en")}, of ${spanInWords(forecast.length.min, forecast.length.max)} rows`,
      ],
      ["Seasons", seasonsInWords(forecast.seasons)],
      ["Known in advance", listOf(forecast.known, 30) || "nothing"],
    );
  }
  const counts = classes?.map(({ label, cases }) => `${label} (${cases})`);
  if (counts) facts.push(["Classes", listOf(counts, 30)]);
  const curves = [...channels, ...(target?.curve ? [target.curve] : [])];
  const blocks = [
    aligned(facts),
    curves.length > 0 && forecast?.windowGiven !== false
      ? aligned([["Channel", "Length", "Time range", "Gaps"], ...curves.map(channelRow)])
      : [],
    aligned([["Column", "Role", ""], ...columns.map(columnRow)]),
    notes.map(printable),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function channelRow({ name, length, time, gaps }: ChannelSummary): string[] {
  const unit = time.unit ? ` (${time.unit}s)` : "";
  return [name, spanInWords(length.min, length.max), spanInWords(time.start, time.end) + unit, `${gaps}`];
}

function columnRow({ name, role, detail, missing }: ColumnSummary): string[] {
  const input = role === "number" || role === "category" || role === "curve";
  return [name, input ? `input, ${role}` : role, detail ?? (missing ? `${missing} missing` : "")];
}

function aligned(rows: string[][]): string[] {
  const shown = rows.slice(0, MOST_ROWS).map((row) => row.map(printable));
  const widths = shown[0].map((_, c) => Math.max(...shown.map((row) => row[c].length)));
  const lines = shown.map((row) =>
    row
      .map((cell, c) => cell.padEnd(widths[c]))
      .join("  ")
      .trimEnd(),
  );
  return rows.length > MOST_ROWS ? [...lines, `… and ${rows.length - MOST_ROWS} more`] : lines;
}
