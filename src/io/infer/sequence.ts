// A recording that is read as a table keeps its units and times, so that its rows need not be shuffled.
import { InputError } from "../../common/errors.js";
import type { TablePlan } from "../plan.js";
import { chooseLayout } from "./layout.js";
import { takeKeys } from "./long.js";
import { Roles } from "./roles.js";

/** Finds the id and time that the file would have as a recording. They are no inputs of a detector. */
export function takeSequence(roles: Roles): void {
  const { table, options, plan } = roles;
  const { layout, schema } = options;
  const isRecording = layout === "table" || (schema?.reading?.layout === "table" && !schema.target);
  if (!isRecording || table.headerless) return;
  const sequence = findSequence(roles);
  plan.sequence = sequence;
  if (!sequence || options.task !== "novelty" || schema) return;
  const open = (columns: number[] = []): typeof table.fields =>
    table.fieldsAt(columns).filter((field) => roles.open.includes(field));
  for (const field of open(sequence.time?.columns)) roles.give(field, "time");
  if (roles.ids.length === 0) roles.ids = open(sequence.id);
  roles.reserve(roles.ids);
}

function findSequence({ table, options: { id, time, dateOrder } }: Roles): TablePlan["sequence"] {
  const notes = table.notes.length;
  try {
    const probe = new Roles(table, { id, time, dateOrder, target: false });
    chooseLayout(probe, false);
    if (probe.times.length === 0) return undefined;
    takeKeys(probe);
    return { id: probe.ids.map(({ index }) => index), time: probe.plan.time };
  } catch (error) {
    // A table needs no times, so unreadable ones are no fault.
    if (error instanceof InputError) return undefined;
    throw error;
  } finally {
    table.notes.length = notes;
  }
}
