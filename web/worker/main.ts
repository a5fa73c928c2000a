// Runs jobs off the page's thread. The library starts further threads from here as it needs them.
import { messageOf, OptionError, spellOptionsAs } from "../../src/common/errors.js";
import { enableThreads } from "../../src/threads/enable.js";
import { asField } from "../form/spelling.js";
import { open, train } from "./models.js";
import { predict } from "./predict.js";
import type { Context, Failure, JobKind, Jobs, Reply, Request } from "./protocol.js";
import { describe } from "./read.js";

enableThreads();
spellOptionsAs(asField);

const REPORT_EVERY_MS = 50;

const JOBS: {
  [Kind in JobKind]: (order: Jobs[Kind]["order"], context: Context) => Promise<Jobs[Kind]["result"]>;
} = { read: describe, train, open, predict };

const stopping = new AbortController();
let last = { stage: "", time: 0 };

const context: Context = {
  signal: stopping.signal,
  understood: (summary) => reply({ kind: "understood", summary }),
  onProgress(progress) {
    const time = performance.now();
    if (progress.stage === last.stage && time - last.time < REPORT_EVERY_MS) return;
    last = { stage: progress.stage, time };
    reply({ kind: "progress", progress });
  },
};

function reply(message: Reply): void {
  postMessage(message);
}

function failureOf(error: unknown): Failure {
  if (!(error instanceof OptionError)) return { message: messageOf(error) };
  const [option] = error.option.split(".");
  return { option, message: `${asField(option)} ${error.problem}` };
}

addEventListener("message", async ({ data: request }: MessageEvent<Request>) => {
  if (request.kind === "stop") return stopping.abort(new Error("Stopped before there was a model."));
  try {
    reply({ kind: "done", result: await JOBS[request.kind](request.order as never, context) });
  } catch (error) {
    reply({ kind: "failed", failure: failureOf(error) });
  }
});
