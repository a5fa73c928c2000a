import { yieldToEventLoop } from "../common/pauses.js";
import type { Watch } from "../common/progress.js";

/** Reports the fraction of a file or folder that has been read, and throws the signal's reason if it is aborted. */
export async function reportReading({ signal, onProgress }: Watch, fraction: number): Promise<void> {
  onProgress?.({ stage: "reading", fraction });
  await yieldToEventLoop();
  signal?.throwIfAborted();
}
