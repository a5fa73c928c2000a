import type { SingleBar } from "cli-progress";
import { printable } from "../common/printable.js";
import type { Progress } from "../common/progress.js";
import { rawStderr } from "./output.js";

/** Runs `work` under a progress bar on standard error, where that is a terminal. */
export async function withProgressBar<T>(
  work: (show: (progress: Progress) => void) => Promise<T>,
): Promise<T> {
  if (!process.stderr.isTTY) return work(() => {});
  const { SingleBar: Bar } = await import("cli-progress");
  const bar: SingleBar = new Bar({
    stream: rawStderr,
    format: "{bar} {percentage}% {stage}{loss}",
    barsize: 24,
    barCompleteChar: "█",
    barIncompleteChar: "░",
    clearOnComplete: true,
  });
  bar.start(1000, 0, { stage: "", loss: "" });
  try {
    return await work(({ stage, fraction, loss }) =>
      bar.update(Math.round(1000 * fraction), {
        stage: printable(stage),
        loss: loss === undefined ? "" : `, best ${loss.toPrecision(5)}`,
      }),
    );
  } finally {
    bar.stop();
  }
}
