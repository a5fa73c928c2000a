import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import * as v from "valibot";
import { InputError, messageOf, OptionError } from "../common/errors.js";
import { wholeNumber } from "../common/options.js";
import { checkOutputs, readBytes, writeAtomically } from "../node/files.js";
import { type Checkpoint, readCheckpoint } from "../optimize/checkpoint.js";
import type { MinimizeResult } from "../optimize/minimize.js";
import type { TrialRecord } from "../optimize/options.js";
import type { SearchPlan } from "../optimize/plan.js";
import type { SavedSearch } from "../optimize/search.js";
import type { Space } from "../optimize/space.js";
import { lockFile } from "./file-lock.js";
import { LogFile, type LogMark } from "./log-file.js";
import { frontCsv } from "./trial-csv.js";

export interface SearchPaths {
  checkpoint?: string;
  log?: string;
  report?: string;
  front?: string;
}

/** The library's checkpoint, with what the command needs beside it. */
interface CheckpointFile extends Checkpoint {
  /** Names the search's jobs in Redis. */
  search?: string;
  log?: LogMark;
}

const additions = v.object({
  search: v.optional(v.string()),
  log: v.optional(v.object({ bytes: wholeNumber(0), hash: v.string(), next: v.string() })),
});

/** The files that a `minimize` command writes, any of which may be absent, kept in step. */
export class SearchFiles {
  readonly search: string;
  readonly #objectives: number;
  readonly #plan?: SearchPlan;
  readonly #log?: LogFile;
  /** Kept only for a report. */
  #trials?: TrialRecord[];

  private constructor(
    private readonly paths: SearchPaths,
    private readonly space: Space,
    /** Frees the checkpoint and the log for another search. */
    readonly close: () => void,
    objectives = 1,
    readonly saved?: CheckpointFile,
  ) {
    this.search = saved?.search ?? randomUUID();
    this.#plan = saved && (readCheckpoint(saved) as SavedSearch).plan;
    this.#objectives = this.#plan ? (this.#plan.objectives ?? 1) : objectives;
    if (paths.front !== undefined && this.#objectives === 1)
      throw new OptionError("front", "needs --objectives.");
    // The log's columns keep their order, even if the space file has since been rearranged.
    const names = this.#plan?.names ?? [];
    const columns = Object.entries(space).sort(([a], [b]) => names.indexOf(a) - names.indexOf(b));
    if (paths.log !== undefined)
      this.#log = new LogFile(paths.log, Object.fromEntries(columns), saved?.log, this.#objectives);
  }

  /** Checks that no output would overwrite one of `inputs`, takes the locks, and reads what an earlier run left. */
  static async open(
    { checkpoint, log, report, front, objectives }: SearchPaths & { objectives?: number },
    space: Space,
    inputs: string[],
  ): Promise<SearchFiles> {
    // A resumed search's report finds the earlier trials in the log.
    if (checkpoint !== undefined && report !== undefined) log ??= `${checkpoint}.csv`;
    checkOutputs([checkpoint, log, report, front], inputs);
    const locks: (() => void)[] = [];
    const close = (): void => {
      for (const release of locks) release();
    };
    try {
      for (const path of [checkpoint, log]) if (path !== undefined) locks.push(await lockFile(path));
      const files = new SearchFiles(
        { checkpoint, log, report, front },
        space,
        close,
        objectives,
        await readSaved(checkpoint),
      );
      if (report !== undefined) files.#trials = (await files.#log?.trials()) ?? [];
      return files;
    } catch (error) {
      close();
      throw error;
    }
  }

  /** Takes a finished trial, which the next `save` writes. */
  add(trial: TrialRecord): void {
    this.#log?.add(trial);
    this.#trials?.push({ ...trial, residuals: undefined });
  }

  save(take: () => Checkpoint): void {
    if (this.paths.checkpoint !== undefined) {
      const saved: CheckpointFile = {
        ...take(),
        search: this.search,
        log: this.#log?.mark ?? this.saved?.log,
      };
      writeAtomically(this.paths.checkpoint, JSON.stringify(saved));
    }
    this.#log?.flush();
  }

  writeFront({ front = [] }: MinimizeResult): void {
    if (this.paths.front !== undefined)
      writeAtomically(this.paths.front, frontCsv(front, this.space, this.#objectives));
  }

  async writeReport(result: MinimizeResult, maximizeFlag?: boolean): Promise<void> {
    const { paths, space } = this;
    if (paths.report === undefined) return;
    const maximize = this.#plan?.maximize ?? maximizeFlag;
    const { minimizeReport } = await import("../report/index.js");
    writeAtomically(
      paths.report,
      await minimizeReport(result, { trials: this.#trials ?? [], space, maximize }),
    );
  }
}

async function readSaved(path?: string): Promise<CheckpointFile | undefined> {
  if (path === undefined || !existsSync(path)) return undefined;
  const text = new TextDecoder().decode(await readBytes(path));
  // An empty file, as mktemp makes, holds nothing to lose.
  if (text === "") return undefined;
  try {
    readCheckpoint(text);
    const saved = JSON.parse(text);
    if (!v.is(additions, saved)) throw new Error("The checkpoint was edited or damaged.");
    return saved as CheckpointFile;
  } catch (error) {
    throw new InputError(`Cannot resume from "${path}". ${messageOf(error)}`);
  }
}
