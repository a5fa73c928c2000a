import { OptionError } from "../../common/errors.js";
import { listOf, quote } from "../../common/text.js";
import { findNamed, nameFinder } from "../../data/names.js";
import type { Names } from "../options.js";
import type { Field } from "../table/field.js";
import { type ColumnRun, findRuns } from "../table/runs.js";
import type { Table } from "../table/table.js";

/** Finds the columns that a name stands for: a column, a position in a file without a header, or a run. */
export class Selector {
  readonly #table: Table;
  readonly #findField: (name: string) => Field | undefined;
  #runs: ColumnRun[] | undefined;

  constructor(table: Table) {
    this.#table = table;
    this.#findField = nameFinder(table.fields);
  }

  /** The columns named, and the names that match none. */
  find(names: Names = []): { fields: Field[]; unknown: string[] } {
    const split = (name: string): string[] => name.split(",").map((part) => part.trim());
    const singles = [names].flat().flatMap((name) => (this.#named(name) ? [name] : split(name)));
    return {
      fields: [...new Set(singles.flatMap((name) => this.#named(name) ?? []))],
      unknown: singles.filter((name) => !this.#named(name)),
    };
  }

  /** The columns that an option names, all of which must exist. */
  select(option: string, names: Names | undefined): Field[] {
    const { fields, unknown } = this.find(names);
    if (unknown.length > 0) throw this.unknown(option, unknown[0]);
    return fields;
  }

  isRun(name: string): boolean {
    return (this.#named(name)?.length ?? 0) > 1;
  }

  /** The error for an option that names nothing. `channels` are names that a layout has added. */
  unknown(option: string, name: string, channels: { name: string }[] = []): OptionError {
    const { fields, curves, headerless } = this.#table;
    const runs = this.#allRuns();
    const inRuns = new Set(runs.flatMap((run) => run.fields));
    const known = [...fields.filter((field) => !inRuns.has(field)), ...runs, ...curves, ...channels];
    const choices = headerless
      ? `It has no header, so give a position from 1 to ${fields.length}`
      : `It has ${listOf([...new Set(known.map((one) => quote(one.name)))], 40)}`;
    return new OptionError(option, `names ${quote(name)}, which is not in ${this.#table.name}. ${choices}.`);
  }

  #named(name: string): Field[] | undefined {
    const { fields, headerless } = this.#table;
    const field = this.#findField(name) ?? (headerless ? fields[Number(name) - 1] : undefined);
    return field ? [field] : findNamed(this.#allRuns(), name)?.fields;
  }

  #allRuns(): ColumnRun[] {
    this.#runs ??= findRuns(this.#table.fields);
    return this.#runs;
  }
}
