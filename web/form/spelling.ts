import { quote } from "../../src/common/text.js";
import type { TaskOption } from "../../src/data/targets.js";
import { type Fields, PREDICTING_FIELDS, READING_FIELDS, TASK_LABELS, TRAINING_FIELDS } from "./fields.js";

const FIELDS: Fields = { ...READING_FIELDS, ...TRAINING_FIELDS, ...PREDICTING_FIELDS };

/** An option as the page names it: by the label of its field, and of the choice in it. */
export function asField(name: string, value?: string | number | boolean): string {
  if (name === "task") return value === undefined ? "The task" : `“${TASK_LABELS[value as TaskOption]}”`;
  const checkbox = Object.values(FIELDS).find(({ sets }) => sets?.[0] === name && sets[1] === value);
  if (typeof value === "boolean" && checkbox) return `“${checkbox.label}”`;
  const { label = name, type } = FIELDS[name] ?? {};
  if (value === undefined || value === true) return `“${label}”`;
  return `“${label}” set to ${(typeof type === "object" && type[`${value}`]) || quote(`${value}`)}`;
}
