import { OptionError } from "../../common/errors.js";
import type { Channel, Column, Reading, Role, Source } from "../dataset.js";
import { findNamed, listOf, nameFinder, nameKey, quote } from "../names.js";
import type { Names, ReadOptions } from "../options.js";
import { findRuns, type Run } from "../table/runs.js";
import type { Field, Table } from "../table/table.js";
import { targetNames } from "../targets.js";

/** Hands out a table's columns, first as the options and the schema say, and records what each became. */
export class Roles {
  /** Columns that have no role yet, in the file's order. */
  readonly free: Set<Field>;
  /** Curves that the format marked, and that are not ignored. */
  readonly curves: Channel[];
  /** Names given as the target or to ignore that are no column's. A long file may have them as channels. */
  readonly unresolved: { target: string[]; ignore: string[] } = { target: [], ignore: [] };
  readonly targets: Field[];
  readonly ids: Field[];
  readonly times: Field[];
  group: Field | undefined;
  /** Columns that the user or the schema made plain inputs, with their kind. */
  readonly kinds = new Map<Field, Column["kind"]>();
  readonly #given: [position: number, role: Role][] = [];
  readonly #find: (name: string) => Field | undefined;

  constructor(
    readonly table: Table,
    readonly options: ReadOptions,
  ) {
    const { target, id, time, group, ignore, numeric, categorical, schema } = options;
    this.#find = nameFinder(table.fields);
    this.free = new Set(
      table.fields.filter((field) => !field.unnamed || table.headerless || !table.isEmpty(field)),
    );
    for (const field of this.select("ignore", ignore, this.unresolved.ignore))
      this.give(field, "unused", "ignored");
    const ignored = this.unresolved.ignore.map((name) => findNamed(table.curves, name));
    this.curves = table.curves.filter((curve) => !ignored.includes(curve));
    this.unresolved.ignore = this.unresolved.ignore.filter((_, k) => !ignored[k]);

    const trained = schema?.target && schema.target.kind !== "curve" ? targetNames(schema.target) : undefined;
    this.targets = target === undefined ? this.#present(trained) : this.#targetsNamed(target || []);
    this.ids = id === undefined ? this.#present(schema?.reading?.id) : this.select("id", id);
    this.times = time === undefined ? this.#present(schema?.reading?.time) : this.select("time", time);
    [this.group] = group === undefined ? this.#present(schema?.reading?.group) : this.select("group", group);
    for (const field of [...this.targets, ...this.ids, ...this.times]) this.free.delete(field);
    if (this.group && this.free.has(this.group)) this.give(this.group, "group");
    const clash = this.targets.find((field) => this.ids.includes(field) || this.times.includes(field));
    if (clash)
      throw new OptionError("target", `names ${quote(clash.name)}, which is also given as the id or time.`);

    for (const field of table.fields) if (field.categorical) this.kinds.set(field, "category");
    for (const { name, kind } of schema?.columns ?? [])
      for (const field of this.#present([name])) this.kinds.set(field, kind);
    for (const field of this.select("numeric", numeric)) this.kinds.set(field, "number");
    for (const field of this.select("categorical", categorical)) this.kinds.set(field, "category");
  }

  /** Free columns whose role may be guessed: those that are not known to be inputs. */
  get open(): Field[] {
    const channels = new Set(this.options.schema?.channels.map(({ name }) => nameKey(name)));
    const isChannel = (field: Field): boolean => channels.size > 0 && channels.has(nameKey(field.name));
    return [...this.free].filter(
      (field) => (field.categorical && !this.options.schema) || (!this.kinds.has(field) && !isChannel(field)),
    );
  }

  /** Whether a target is still to be guessed. */
  get wantsTarget(): boolean {
    return this.options.target === undefined && this.targets.length === 0 && !this.options.schema;
  }

  /** The runs among the free columns. A curve that the model knows may be shorter than usual. */
  runs(): Run[] {
    const { schema, layout } = this.options;
    if (layout === "table") return [];
    const known = [
      ...(schema?.channels ?? []),
      ...(schema?.target?.kind === "curve" ? [schema.target.channel] : []),
    ];
    const plain = [...this.free].filter((field) => !this.kinds.has(field));
    return findRuns(plain, (stem) => layout === "wide" || findNamed(known, stem) !== undefined).filter(
      (run) => {
        const worded = run.fields.filter(
          (field) =>
            field.texts.length > 0 &&
            this.table.isWord(field.texts.length - 1, field) &&
            this.table.isWord(0, field),
        );
        return run.fields.length > 1 && worded.length <= run.fields.length / 2;
      },
    );
  }

  /** The columns that an option names. Unknown names go to `unknown`, or are refused. */
  select(option: string, names: Names | undefined, unknown?: string[]): Field[] {
    return [names ?? []].flat().flatMap((name): Field[] => {
      const fields = this.#named(name);
      if (fields) return fields;
      if (name.includes(","))
        return this.select(
          option,
          name.split(",").map((part) => part.trim()),
          unknown,
        );
      if (!unknown) throw this.unknown(option, name);
      unknown.push(name);
      return [];
    });
  }

  /** The error for an option that names no column. */
  unknown(option: string, name: string, channels: string[] = []): OptionError {
    const { fields, curves, headerless } = this.table;
    const runs = findRuns(fields);
    const inRuns = new Set(runs.flatMap((run) => run.fields));
    const names = [...fields.filter((field) => !inRuns.has(field)), ...runs, ...curves].map(
      (one) => one.name,
    );
    const choices = headerless
      ? `It has no header, so give a position from 1 to ${fields.length}`
      : `It has ${listOf([...names, ...channels].map(quote), 40)}`;
    return new OptionError(option, `names ${quote(name)}, which is not in ${this.table.name}. ${choices}.`);
  }

  /** Refuses what is left of `unresolved`, now that the `channels` are known. */
  checkResolved(channels: { name: string }[] = []): void {
    for (const [option, names] of Object.entries(this.unresolved)) {
      const name = names.find((one) => !findNamed(channels, one));
      if (name !== undefined)
        throw this.unknown(option, name, this.table.curves.length > 0 ? [] : channels.map((one) => one.name));
    }
  }

  give(field: Field, role: Role["role"], detail?: string): void {
    this.free.delete(field);
    this.#given.push([field.index, { name: field.name, role, detail }]);
  }

  /** Records a curve, which takes up `fields` if it is a run of columns. */
  giveCurve(name: string, role: Role["role"], fields: Field[] = []): void {
    for (const field of fields) this.free.delete(field);
    const detail =
      fields.length > 0
        ? `${fields.length} columns, ${fields[0].name} … ${fields[fields.length - 1].name}`
        : undefined;
    this.#given.push([fields[0]?.index ?? -1, { name, role, detail }]);
  }

  /** How the file was understood. Columns still without a role were not needed. */
  source(reading: Reading): Source {
    for (const field of this.free) this.give(field, "unused", "not an input of the model");
    const { name, format, notes } = this.table;
    const roles = this.#given.sort(([a], [b]) => a - b).map(([, role]) => role);
    const id = this.ids.length > 0 ? this.ids.map((field) => field.name) : undefined;
    return { name, format, reading: { id, group: this.group?.name, ...reading }, roles, notes };
  }

  #named(name: string): Field[] | undefined {
    const { fields, headerless } = this.table;
    const field = this.#find(name) ?? (headerless ? fields[Number(name) - 1] : undefined);
    return field ? [field] : findNamed(findRuns(fields), name)?.fields;
  }

  /** A run that is named as the target is one curve, not many numbers, so it is left for the layout. */
  #targetsNamed(names: Names): Field[] {
    const [only, ...others] = [names].flat();
    if (
      only !== undefined &&
      others.length === 0 &&
      (this.#named(only)?.length ?? 0) > 1 &&
      this.options.layout !== "table"
    ) {
      this.unresolved.target.push(only);
      return [];
    }
    const fields = [...new Set(this.select("target", names, this.unresolved.target))];
    const ignored = fields.find((field) => !this.free.has(field));
    if (ignored) throw new OptionError("target", `names ${quote(ignored.name)}, which is also ignored.`);
    return fields;
  }

  /** The columns that a schema names, if the file has them all. */
  #present(names: Names | undefined): Field[] {
    const unknown: string[] = [];
    const fields = this.select("schema", names, unknown);
    return unknown.length === 0 && fields.every((field) => this.free.has(field)) ? fields : [];
  }
}
