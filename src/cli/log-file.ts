import { createHash, type Hash } from "node:crypto";
import { readFileSync, truncateSync } from "node:fs";
import { InputError } from "../common/errors.js";
import { appendTo, fileError, isStream, statusOf } from "../node/files.js";
import type { TrialRecord } from "../optimize/options.js";
import type { Space } from "../optimize/space.js";
import { headerLine, parseTrials, trialLine } from "./trial-csv.js";

/** What a checkpoint remembers of its log: enough to know it again, and to finish a write cut by a kill. */
export interface LogMark {
  /** The length and SHA-256 of what was in the file. */
  bytes: number;
  hash: string;
  /** What was about to be added. */
  next: string;
}

/**
 * A CSV file with one row per trial, which is only ever added to. A row goes into the checkpoint before it
 * goes into the file, so the two agree after a kill at any moment.
 */
export class LogFile {
  readonly #hash: Hash = createHash("sha256");
  #bytes = 0;
  #next = "";

  /** Starts a log, or takes up the one that `mark` describes. Any other file is refused. */
  constructor(
    private readonly path: string,
    private readonly space: Space,
    mark?: LogMark,
    private readonly objectives = 1,
  ) {
    const content = this.#read();
    // An empty log is a new one, unless it is its very first row that was not written.
    if (content.length === 0 && mark?.bytes !== 0) return;
    const refusal = (why: string): InputError =>
      new InputError(`The log "${path}" ${why}. Give --log another name, or remove that file.`);
    if (!mark) throw refusal("already exists");
    this.#count(content.subarray(0, mark.bytes));
    const [begun, next] = [content.subarray(mark.bytes), Buffer.from(mark.next)];
    if (this.mark.hash !== mark.hash || !begun.equals(next.subarray(0, begun.length))) {
      throw refusal("is not as the checkpoint left it");
    }
    this.#count(begun);
    if (next.length > begun.length) this.#append(next.subarray(begun.length));
  }

  get mark(): LogMark {
    return { bytes: this.#bytes, hash: this.#hash.copy().digest("hex"), next: this.#next };
  }

  /** Makes a trial's row, which `flush` writes. */
  add(trial: TrialRecord): void {
    this.#next =
      (this.#bytes === 0 ? headerLine(this.space, this.objectives) : "") +
      trialLine(trial, this.space, this.objectives);
  }

  flush(): void {
    if (this.#next) this.#append(Buffer.from(this.#next));
    this.#next = "";
  }

  trials(): Promise<TrialRecord[]> {
    return parseTrials(this.#read().toString(), this.space, this.objectives);
  }

  /** A stream, such as /dev/stdout, is only written to, and so counts as empty. */
  #size(): number {
    return isStream(this.path) ? 0 : (statusOf(this.path)?.size ?? 0);
  }

  #read(): Buffer {
    if (this.#size() === 0) return Buffer.of();
    try {
      return readFileSync(this.path);
    } catch (error) {
      throw fileError("read", this.path, error);
    }
  }

  /** A full disk takes part of a row before it fails. That part is cut off, as it could read as another cost. */
  #append(bytes: Buffer): void {
    const size = this.#size();
    try {
      appendTo(this.path, bytes);
    } catch (error) {
      if (this.#size() > size) truncateSync(this.path, size);
      throw error;
    }
    this.#count(bytes);
  }

  #count(bytes: Buffer): void {
    this.#hash.update(bytes);
    this.#bytes += bytes.length;
  }
}
