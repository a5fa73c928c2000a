import { extname } from "node:path";
import { type Command, Option } from "commander";
import { OptionError } from "../../common/errors.js";
import { brief, counted, listOf, quote } from "../../common/text.js";
import { exportJs, exportOnnx } from "../../export/export-model.js";
import type { OnnxLayout } from "../../export/onnx/layout.js";
import { checkOutputs, writeAtomically } from "../../node/files.js";
import { readModel } from "../../node/models.js";
import { toList, toNumber } from "../arguments.js";
import { printWarning } from "../warnings.js";

type Format = "js" | "onnx";

interface Flags {
  format?: Format;
  out: string;
  grid?: number[];
}

const FORMAT_BY_ENDING: Record<string, Format | undefined> = { ".js": "js", ".mjs": "js", ".onnx": "onnx" };

export function register(program: Command): void {
  program
    .command("export")
    .description("write a model as a JavaScript module or an ONNX file, to run without curveswarm")
    .argument("<model>", "a saved model")
    .addOption(new Option("--format <format>", "by default, from the name of --out").choices(["js", "onnx"]))
    .requiredOption("--out <file>", "the file to write")
    .option("--grid <times>", "onnx: the times at which curves will be given, such as 0,0.5,1", (text) =>
      toList(text).map(toNumber),
    )
    .action(run);
}

async function run(path: string, { out, grid, format = formatOf(out) }: Flags): Promise<void> {
  if (grid && format === "js")
    throw new OptionError("grid", "applies only to onnx: a module takes curves on any times.");
  checkOutputs([out], [path]);
  const model = await readModel(path);
  if (format === "js") {
    writeAtomically(out, await exportJs(model, { onWarning: printWarning }));
    console.error(`Wrote ${out}, a module that exports predict and predictInDetail.`);
  } else {
    const { bytes, layout } = await exportOnnx(model, { grid, onWarning: printWarning });
    writeAtomically(out, bytes);
    console.error(
      [`Wrote ${out}. Each of its tensors has one row per case.`, ...describe(layout)].join("\n"),
    );
  }
}

function formatOf(out: string): Format {
  const format = FORMAT_BY_ENDING[extname(out).toLowerCase()];
  if (format) return format;
  throw new OptionError(
    "format",
    `must be given as js or onnx, since "${out}" does not end in .js, .mjs or .onnx.`,
  );
}

function describe({ channels, numbers, categories, age, output }: OnnxLayout): string[] {
  const names = (list: unknown[]): string => listOf(list.map((name) => quote(`${name}`)));
  const input = channels.map(({ name, times }) => describeCurve(name, times));
  if (numbers.length > 0) input.push(names(numbers));
  const lines: string[] = [];
  if (input.length > 0) lines.push(`input (float64): ${input.join(", then ")}`);
  if (categories.length > 0) lines.push(`categories (string): ${names(categories)}`);
  if (age) lines.push("age (float64): the time of the window's last row, or NaN to have it estimated");
  if ("inputs" in output) {
    lines.push(
      'prediction (string): "normal" or "novel"',
      "novelty and score (float64): how unusual the case is",
      `contributions (float64): ${names(output.inputs)}`,
    );
  } else if ("labels" in output) {
    lines.push("prediction (string): the class", `probabilities (float32): ${names(output.labels)}`);
  } else {
    const predicted = "times" in output ? describeCurve(output.target, output.times) : names(output.targets);
    lines.push(`prediction, and lower and upper where the model has intervals (float64): ${predicted}`);
  }
  return [...lines.map((line) => `  ${line}`), 'Its metadata lists every column and time, under "layout".'];
}

function describeCurve(name: string, times: number[]): string {
  const [first, last] = [times[0], times[times.length - 1]].map(brief);
  const span = times.length > 1 ? ` from ${first} to ${last}` : "";
  return `${quote(name)} at ${counted(times.length, "time")}${span}`;
}
