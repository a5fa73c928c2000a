// Trials as CSV, and back.
import type { TrialRecord } from "../optimize/options.js";
import { type Choice, type Parameter, SearchSpace, type Space } from "../optimize/space.js";
import { csvLine } from "./csv.js";

const OUTCOME_COLUMNS = ["cost", "feasible", "inequalities", "equalities", "error"];

export function columnOf(name: string): string {
  return OUTCOME_COLUMNS.includes(name) ? `x.${name}` : name;
}

export function headerLine(space: Space): string {
  const names = Object.keys(space).map(columnOf);
  return csvLine(["trial", ...names, ...OUTCOME_COLUMNS]);
}

export function trialLine(trial: TrialRecord, space: Space): string {
  const x = trial.x as Record<string, Choice>;
  const values = Object.keys(space).map((name) => (Object.hasOwn(x, name) ? String(x[name]) : ""));
  if ("error" in trial) return csvLine([trial.number, ...values, "", false, "", "", trial.error]);
  const constraints = [trial.inequalities, trial.equalities].map((list) =>
    list ? JSON.stringify(list) : "",
  );
  return csvLine([trial.number, ...values, trial.cost, trial.feasible, ...constraints, ""]);
}

/** The trials of a text that `headerLine` and `trialLine` wrote, without the values of their constraints. */
export async function parseTrials(text: string, space: Space): Promise<TrialRecord[]> {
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
      const [cost, feasible, , , error] = cells.slice(readers.length);
      const outcome = cost === "" ? { error } : { cost: Number(cost) };
      return { number: Number(number), x, feasible: feasible === "true", ...outcome };
    });
}
