import type { Random } from "../../../common/random.js";
import type { History } from "./history.js";

/** Each point is the best of so many new ones, which are looked for in so many draws. */
const CANDIDATES = 10;
const DRAWS = 200;

/**
 * Claims the box's centre, if nothing has been tried, and then points far from all others: Mitchell's (1991)
 * best-candidate sampling. It claims fewer than `count` only if the space is all but exhausted.
 */
export function fillSpace(history: History, count: number, random: Random): void {
  const { box, trials, pending, isChoice } = history;
  const end = pending.length + count;
  if (trials.length + pending.length === 0)
    history.claim(history.snap(box.lower.map((low, d) => low / 2 + box.upper[d] / 2)));
  const others = [...trials.map(({ point }) => point), ...pending].map((point) => history.unit(point));
  const room = (unit: Float64Array): number => {
    // The walls count as distant neighbours, or the points would gather there.
    const wall = Math.min(...unit.map((at, k) => (isChoice[k] ? 1 : Math.min(at, 1 - at))));
    return others.reduce(
      (least, other) => Math.min(least, history.distance(unit, other)),
      8 * unit.length * wall ** 2,
    );
  };
  while (pending.length < end) {
    const candidates: { point: Float64Array; room: number }[] = [];
    for (let draw = 0; draw < DRAWS && candidates.length < CANDIDATES; draw++) {
      const point = history.randomPoint(random);
      if (history.isNew(point)) candidates.push({ point, room: room(history.unit(point)) });
    }
    if (candidates.length === 0) return;
    const { point } = candidates.reduce((a, b) => (b.room > a.room ? b : a));
    history.claim(point);
    others.push(history.unit(point));
  }
}
