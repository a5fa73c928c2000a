// Trials as CSV, and back.

import { csvLine } from "../common/csv.js";
import type { Point } from "../optimize/evaluators/evaluator.js";
import type { TrialRecord } from "../optimize/options.js";
import type { FrontPoint } from "../optimize/pareto/front.js";
import { type Choice, type Parameter, SearchSpace, type Space } from "../optimize/space.js";

const OTHER_COLUMNS = ["feasible", "inequalities", "equalities", "error"];

export function costColumns(objectives: number): string[] {
  return objectives === 1 ? ["cost"] : Array.from({ length: objectives }, (_, k) => `cost_${k + 1}`);
}

export function columnOf(name: string, objectives = 1): string {
  return [...costColumns(objectives), ...OTHER_COLUMNS].includes(name) ? `x.${name}` : name;
}

export function headerLine(space: Space, objectives = 1): string {
  const names = Object.keys(space).map((name) => columnOf(name, objectives));
  return csvLine(["trial", ...names, ...costColumns(objectives), ...OTHER_COLUMNS]);
}

export function trialLine(trial: TrialRecord, space: Space, objectives = 1): string {
  const start = [trial.number, ...cellsOf(trial.x, space)];
  if ("error" in trial) return csvLine([...start, ...Array(objectives).fill(""), false, "", "", trial.error]);
  const constraints = [trial.inequalities, trial.equalities].map((list) =>
    list ? JSON.stringify(list) : "",
  );
  return csvLine([...start, ...(trial.values ?? [trial.cost]), trial.feasible, ...constraints, ""]);
}

/** A Pareto front, under the log's column names. */
export function frontCsv(front: readonly FrontPoint[], space: Space, objectives: number): string {
  const header = [
    ...Object.keys(space).map((name) => columnOf(name, objectives)),
    ...costColumns(objectives),
  ];
  return [header, ...front.map(({ x, values }) => [...cellsOf(x, space), ...values])].map(csvLine).join("");
}

function cellsOf(point: Point, space: Space): string[] {
  const x = point as Record<string, Choice>;
  return Object.keys(space).map((name) => (Object.hasOwn(x, name) ? String(x[name]) : ""));
}

/** The trials of a text that `headerLine` and `trialLine` wrote, without the values of their constraints. */
export async function parseTrials(text: string, space: Space, objectives = 1): Promise<TrialRecord[]> {
  const { default: Papa } = await import("papaparse");
  const parse = (csv: string): string[][] =>
    Papa.parse<string[]>(csv, { delimiter: ",", newline: "\n" }).data;
  const readerOf = (parameter: Parameter): ((cell: string) => Choice) => {
    if (!("choices" in parameter)) return Number;
    const [cells] = parse(csvLine(parameter.choices.map(String)));
    return (cell) => parameter.choices[cells.indexOf(cell)];
  };
  const readers = Object.entries(space).map(([name, parameter]) => ({ name, read: readerOf(parameter) }));
  const points = new SearchSpace({ space });
  return parse(text)
    .slice(1, -1)
    .map(([number, ...cells]) => {
      const x = points.activePart(
        Object.fromEntries(readers.map(({ name, read }, k) => [name, read(cells[k])])),
      );
      const costs = cells.slice(readers.length, readers.length + objectives);
      const [feasible, , , error] = cells.slice(readers.length + objectives);
      const values = costs.map(Number);
      const outcome = costs[0] === "" ? { error } : { cost: values[0], ...(objectives > 1 && { values }) };
      return { number: Number(number), x, feasible: feasible === "true", ...outcome };
    });
}
