import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import * as v from "valibot";
import { InputError, messageOf } from "../common/errors.js";
import { wholeNumber } from "../common/options.js";
import { readBytes, writeAtomically } from "../node/files.js";
import { type Checkpoint, readCheckpoint } from "../optimize/checkpoint.js";
import type { TrialRecord } from "../optimize/options.js";
import { type LogMark, TrialLog } from "./trial-log.js";

/** The library's checkpoint, with what the command needs beside it. */
export interface SavedSearch extends Checkpoint {
  /** Names the search's jobs in Redis. */
  search?: string;
  log?: LogMark;
}

const additions = v.object({
  search: v.optional(v.string()),
  log: v.optional(v.object({ bytes: wholeNumber(0), hash: v.string(), next: v.string() })),
});

/** The checkpoint and the log of a `minimize` command, either of which may be absent, kept in step. */
export class SearchFiles {
  readonly search: string;

  private constructor(
    private readonly checkpoint: string | undefined,
    readonly saved: SavedSearch | undefined,
    private readonly log: TrialLog | undefined,
  ) {
    this.search = saved?.search ?? randomUUID();
  }

  static async open(paths: { checkpoint?: string; log?: string }, names: string[]): Promise<SearchFiles> {
    const { checkpoint, log } = paths;
    const saved =
      checkpoint !== undefined && existsSync(checkpoint) ? await readSaved(checkpoint) : undefined;
    return new SearchFiles(
      checkpoint,
      saved,
      log === undefined ? undefined : new TrialLog(log, names, saved?.log),
    );
  }

  /** Takes a finished trial, which the next `save` writes. */
  add(trial: TrialRecord): void {
    this.log?.add(trial);
  }

  save(take: () => Checkpoint): void {
    if (this.checkpoint !== undefined) {
      const saved: SavedSearch = { ...take(), search: this.search, log: this.log?.mark ?? this.saved?.log };
      writeAtomically(this.checkpoint, JSON.stringify(saved));
    }
    this.log?.flush();
  }
}

async function readSaved(path: string): Promise<SavedSearch | undefined> {
  const text = new TextDecoder().decode(await readBytes(path));
  // An empty file, as mktemp makes, holds nothing to lose.
  if (text === "") return undefined;
  try {
    readCheckpoint(text);
    const saved = JSON.parse(text);
    if (!v.is(additions, saved)) throw new Error("The checkpoint was edited or damaged.");
    return saved as SavedSearch;
  } catch (error) {
    throw new InputError(`Cannot resume from "${path}". ${messageOf(error)}`);
  }
}
