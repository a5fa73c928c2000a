import { OptionError } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import type { Column } from "../../data/dataset.js";
import { findAllNamed, findNamed, nameKey } from "../../data/names.js";
import type { DataSource, Role } from "../../data/source.js";
import { targetNames } from "../../data/targets.js";
import type { Names, ReadOptions } from "../options.js";
import type { CurvePlan, TablePlan } from "../plan.js";
import { type Field, isWordAt } from "../table/field.js";
import { type ColumnRun, findRuns } from "../table/runs.js";
import type { Table } from "../table/table.js";
import { namesSensor } from "../vocabulary.js";
import { Selector } from "./selector.js";
import { holdsCurves } from "./sensors.js";

/** A plan in the making. It gives columns their roles as the options and a model's plan say, and the rest stay free. */
export class Roles {
  readonly plan: TablePlan = { layout: "table", id: [], curves: [], inputs: [] };
  readonly selector: Selector;
  /** Columns that have no role yet, in the file's order. */
  readonly free: Set<Field>;
  targets: Field[];
  ids: Field[];
  times: Field[];
  group: Field | undefined;
  /** The id and time tell all rows apart, so that no other column needs to. */
  keysSettled = false;
  /** Columns that the user or the schema made plain inputs, with their kind. */
  readonly kinds = new Map<Field, Column["kind"]>();
  /** Names given as the target, or to ignore, that only the layout can resolve: channels. */
  readonly #channelNames: { target: string[]; ignore: string[] } = { target: [], ignore: [] };
  readonly #given: [position: number, role: Role][] = [];

  constructor(
    readonly table: Table,
    readonly options: ReadOptions,
  ) {
    const { target, id, time, group, ignore, numeric, categorical, schema } = options;
    const { fields, headerless, declared } = table;
    const selector = new Selector(table);
    this.selector = selector;
    this.free = new Set(fields.filter((field) => !field.unnamed || headerless || !table.isEmpty(field)));

    const ignored = selector.find(ignore ?? schema?.reading?.ignore);
    for (const field of ignored.fields) this.give(field, "unused", "ignored");
    if (ignore) this.#channelNames.ignore = ignored.unknown;

    const chosen = (option: string, names: Names | undefined, trained: Names | undefined): Field[] =>
      names === undefined ? this.#present(trained) : selector.select(option, names);
    const trained = schema?.target && schema.target.kind !== "curve" ? targetNames(schema.target) : undefined;
    const inputs = schema ? [...schema.channels, ...schema.columns] : [];
    const known = this.#present(trained ?? declared.targets).filter(({ name }) => !findNamed(inputs, name));
    this.targets = target === undefined ? known : this.#targetsNamed(target || []);
    this.ids = chosen("id", id, schema?.reading?.id);
    this.times = chosen("time", time, schema?.reading?.time);
    [this.group] = chosen("group", group, schema?.reading?.group ?? declared.group);
    const clash = this.targets.find((field) =>
      [...ignored.fields, ...this.ids, ...this.times].includes(field),
    );
    if (clash)
      throw new OptionError("target", `names ${quote(clash.name)}, which is given another role too.`);
    this.reserve([...this.targets, ...this.ids, ...this.times]);
    if (this.group && this.free.has(this.group)) this.give(this.group, "group");

    for (const { name, kind } of schema?.columns ?? []) {
      for (const field of this.#present(name)) this.kinds.set(field, kind);
      // A model's input may also be named as the id, to echo it.
      const echoed = findNamed(this.ids, name);
      if (echoed) this.plan.inputs.push({ column: echoed.index, kind });
    }
    for (const field of selector.select("numeric", numeric)) this.kinds.set(field, "number");
    for (const field of selector.select("categorical", categorical)) this.kinds.set(field, "category");
  }

  /** Free columns whose role may be guessed: those that are not known to be inputs. */
  get open(): Field[] {
    const { schema, known } = this.options;
    const inputs = [...(schema?.channels ?? []), ...findAllNamed(this.table.fields, known || []).found];
    const channels = new Set(inputs.map(({ name }) => nameKey(name)));
    return [...this.free].filter((field) => !this.kinds.has(field) && !channels.has(nameKey(field.name)));
  }

  /** Whether a target is still to be guessed. */
  get wantsTarget(): boolean {
    const { target, schema, remainingLife } = this.options;
    return target === undefined && this.targets.length === 0 && !schema && !remainingLife && !this.detects;
  }

  /** Whether the file is a detector's, which needs no target. */
  get detects(): boolean {
    const { task, schema } = this.options;
    return task === "novelty" || (schema !== undefined && !schema.target);
  }

  /** The names of the channels that the user gave as the target. Only a forecast has several. */
  get targetChannels(): string[] {
    return this.#channelNames.target;
  }

  /** The runs of numbers among the free columns. A curve that the model knows may be shorter than usual. */
  runs(): ColumnRun[] {
    const { table } = this;
    const { schema, layout, task } = this.options;
    if (layout === "table") return [];
    const known = [
      ...(schema?.channels ?? []),
      ...(schema?.target?.kind === "curve" ? [schema.target.channel] : []),
    ];
    const isCurve = (stem: string): boolean => layout === "wide" || findNamed(known, stem) !== undefined;
    const holdsText = (field: Field): boolean =>
      field.categorical === true || (isWordAt(field, 0) && isWordAt(field, table.size - 1));
    const unstated = [...this.free].filter((field) => !this.kinds.has(field));
    // R and pandas number a label's column along with the readings: V1…V60, and the class in V61.
    const ends = [unstated.find(({ unnamed }) => !unnamed), unstated.at(-1)];
    const isLabel = (field: Field): boolean =>
      ends.includes(field) && holdsText(field) && table.tally(field).numbers === 0;
    return findRuns(
      unstated.filter((field) => !isLabel(field)),
      isCurve,
    )
      .filter(({ fields }) => fields.length > 1 && fields.filter(holdsText).length <= fields.length / 2)
      .filter(
        ({ name, fields }) =>
          task !== "novelty" || isCurve(name) || !namesSensor(name) || holdsCurves(table, fields),
      );
  }

  /** The layout's channels without those to ignore. Refuses names that were neither a column's nor theirs. */
  resolve(channels: CurvePlan[]): CurvePlan[] {
    const [, ignored] = (["target", "ignore"] as const).map((option) =>
      this.#channelNames[option].map((name) => {
        const channel = findNamed(channels, name);
        if (!channel) throw this.selector.unknown(option, name, channels);
        return channel;
      }),
    );
    return channels.filter((channel) => !ignored.includes(channel));
  }

  /** Takes columns out of the free ones, ahead of giving them their role. */
  reserve(fields: Field[]): void {
    for (const field of fields) this.free.delete(field);
  }

  give(field: Field, role: Role["role"], detail?: string): void {
    this.free.delete(field);
    this.#given.push([field.index, { name: field.name, role, detail }]);
  }

  /** Records a curve, which takes up `fields` if it is a run of columns. */
  giveCurve(name: string, role: Role["role"], fields: Field[] = []): void {
    this.reserve(fields);
    const [first, last] = [fields[0], fields[fields.length - 1]];
    const detail = first && `${fields.length} columns, ${first.name} … ${last.name}`;
    this.#given.push([first?.index ?? -1, { name, role, detail }]);
  }

  /** Completes the plan, and says how the file was understood. Columns still without a role were not needed. */
  finish(layout: TablePlan["layout"]): DataSource {
    const { table, ids, group, plan, options } = this;
    Object.assign(plan, { layout, id: ids.map(({ index }) => index), group: group?.index });
    for (const field of this.free) this.give(field, "unused", "not an input of the model");
    const { time, stacked, timeOrigin } = plan;
    const nameOf = (column: number): string => table.fields[column].name;
    const reading = {
      id: ids.length > 0 ? plan.id.map(nameOf) : undefined,
      group: group?.name,
      // Positions would point at other columns in a file that lacks the label.
      ignore: options.ignore && !table.headerless ? [options.ignore].flat() : undefined,
      layout,
      time: time?.columns.map(nameOf).join(","),
      channel: stacked && nameOf(stacked.channel),
      value: stacked && nameOf(stacked.value),
      timeOrigin,
      dateOrder: time?.dateOrder,
    };
    const roles = this.#given.sort(([a], [b]) => a - b).map(([, role]) => role);
    return { name: table.name, format: table.format, reading, roles, notes: table.notes };
  }

  #targetsNamed(names: Names): Field[] {
    const given = [names].flat();
    // A run that is named as the target is one curve, not many numbers.
    const isCurve = given.length === 1 && this.selector.isRun(given[0]) && this.options.layout !== "table";
    const { fields, unknown } = isCurve ? { fields: [], unknown: given } : this.selector.find(given);
    const forecastsChannels = this.options.horizon !== undefined && fields.length === 0;
    if (unknown.length > 0 && unknown.length + fields.length > 1 && !forecastsChannels)
      throw this.selector.unknown("target", unknown[0]);
    this.#channelNames.target = unknown;
    return fields;
  }

  /** The columns that a schema names, if the file has them all. */
  #present(names: Names | undefined): Field[] {
    const { fields, unknown } = this.selector.find(names);
    return unknown.length === 0 && fields.every((field) => this.free.has(field)) ? fields : [];
  }
}
