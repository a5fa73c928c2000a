import type { CaseOrder } from "./case-order.js";
import { type DetectorOutput, type Episode, EpisodeFinder, NOVEL } from "./episodes.js";

/** An episode with its start and end as they are printed. */
export interface WrittenEpisode extends Episode {
  written: [start: string, end: string];
}

/** Finds the episodes of a dataset from its predictions. Only rows that are out of order are held until the end. */
export class EpisodeLog {
  readonly #finder = new EpisodeFinder();
  readonly #waiting: (DetectorOutput & { index: number })[] = [];

  constructor(private readonly order: CaseOrder) {}

  add({ prediction, novelty, contributions }: DetectorOutput, index: number): void {
    this.#waiting.push({ index, prediction, novelty, ...(prediction === NOVEL && { contributions }) });
    if (this.order.sorted) this.#flush();
  }

  episodes(): WrittenEpisode[] {
    this.#flush();
    return this.#finder.episodes
      .sort((a, b) => (this.order.sorted ? 0 : Number(a.start) - Number(b.start)))
      .map((episode) => ({
        ...episode,
        written: [this.order.inWords(episode.first), this.order.inWords(episode.last)],
      }));
  }

  #flush(): void {
    for (const { index, ...output } of this.order.sort(this.#waiting.splice(0)))
      this.#finder.add({ ...output, time: this.order.time(index) }, index, this.order.units?.[index]);
  }
}
