import { createHash, type Hash } from "node:crypto";
import { appendFileSync, readFileSync, statSync } from "node:fs";
import { InputError } from "../common/errors.js";
import { fileError } from "../node/files.js";
import type { TrialRecord } from "../optimize/options.js";
import type { Choice } from "../optimize/space.js";
import { csvLine } from "./csv.js";

const OUTCOME_COLUMNS = ["cost", "feasible", "inequalities", "equalities", "error"];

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
export class TrialLog {
  readonly #hash: Hash = createHash("sha256");
  #bytes = 0;
  #next = "";

  constructor(
    private readonly path: string,
    private readonly names: string[],
    mark?: LogMark,
  ) {
    const content = this.#read();
    if (content.length === 0) return;
    const kept = content.subarray(0, mark?.bytes);
    const [begun, next] = [content.subarray(kept.length), Buffer.from(mark?.next ?? "")];
    if (
      this.#hash.update(kept).copy().digest("hex") !== mark?.hash ||
      !begun.equals(next.subarray(0, begun.length))
    ) {
      const why = mark ? "is not the log that the checkpoint left" : "already exists";
      throw new InputError(`"${path}" ${why}. Give --log another name, or remove that file.`);
    }
    this.#hash.update(begun);
    this.#bytes = content.length;
    this.#append(next.subarray(begun.length));
  }

  get mark(): LogMark {
    return { bytes: this.#bytes, hash: this.#hash.copy().digest("hex"), next: this.#next };
  }

  /** Makes a trial's row, which `flush` writes. */
  add(trial: TrialRecord): void {
    this.#next = (this.#bytes === 0 ? csvLine(this.#header()) : "") + csvLine(this.#row(trial));
  }

  flush(): void {
    if (this.#next) this.#append(Buffer.from(this.#next));
    this.#next = "";
  }

  #header(): string[] {
    const names = this.names.map((name) => (OUTCOME_COLUMNS.includes(name) ? `x.${name}` : name));
    return ["trial", ...names, ...OUTCOME_COLUMNS];
  }

  #row(trial: TrialRecord): (string | number | boolean)[] {
    const values = this.names.map((name) => (trial.x as Record<string, Choice>)[name] ?? "null");
    if ("error" in trial) return [trial.number, ...values, "", false, "", "", trial.error];
    const constraints = [trial.inequalities, trial.equalities].map((list) =>
      list ? JSON.stringify(list) : "",
    );
    return [trial.number, ...values, trial.cost, trial.feasible, ...constraints, ""];
  }

  #read(): Buffer {
    try {
      return statSync(this.path, { throwIfNoEntry: false })?.isFile() ? readFileSync(this.path) : Buffer.of();
    } catch (error) {
      throw fileError("read", this.path, error);
    }
  }

  #append(bytes: Buffer): void {
    try {
      appendFileSync(this.path, bytes);
    } catch (error) {
      throw fileError("write", this.path, error);
    }
    this.#hash.update(bytes);
    this.#bytes += bytes.length;
  }
}
