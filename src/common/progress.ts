export interface Progress {
  /** What is being done, in a few words. */
  stage: string;
  /** The fraction of that stage done, from 0 to 1. */
  fraction: number;
  /** The best loss so far, where the stage has one. */
  loss?: number;
}

/** How a caller watches and stops long work. */
export interface Watch {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** For each of some jobs that overlap, an `onProgress` that reports their mean fraction as one stage. */
export function sharedProgress(
  onProgress: Watch["onProgress"],
  stage: string,
  jobs: number,
): ((progress: Pick<Progress, "fraction">) => void)[] {
  const fractions = new Array<number>(jobs).fill(0);
  return fractions.map((_, k) => ({ fraction }) => {
    fractions[k] = Math.max(fractions[k], fraction);
    onProgress?.({ stage, fraction: fractions.reduce((a, b) => a + b) / jobs });
  });
}
