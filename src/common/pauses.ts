import { yieldToEventLoop } from "./progress.js";

/** `map`, with the event loop let run between the items. */
export async function mapWithPauses<Item, Result>(
  items: ArrayLike<Item>,
  work: (item: Item, index: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let k = 0; k < items.length; k++) {
    await yieldToEventLoop();
    results.push(work(items[k], k));
  }
  return results;
}
