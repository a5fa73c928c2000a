import { InputError } from "../../common/errors.js";
import { DAY } from "../../data/calendar/dates.js";
import { calendarInWords } from "../../data/calendar/words.js";
import type { Row } from "./row-reader.js";
import type { Rules } from "./rules.js";
import { type Excerpt, Track } from "./track.js";

/** A time is far from another at this many of the usual intervals between rows. */
const FAR = 10;
/** This many late rows in a row always show that the clock was set back. */
const MOST_VOTES = 100;
const MOST_STRAYS = 3;

/** Rows that continue from another time than the present track's. */
interface Rival {
  track: Track;
  /** The rows that it has had since the present track last had one. */
  votes: number;
  /** If the present track leapt ahead from it: the time that it reached, and the size of that track before. */
  leap?: { time: number; size: number };
}

/**
 * One unit of a stream, whose clock may be wrong. A leap ahead is answered, since it may be a pause, but the rows
 * before it are kept. Later rows then vote: those that continue from before the leap take over once they are as many
 * as those since.
 */
export class Unit {
  track: Track;
  #rival: Rival | undefined;
  /** The rows since the last good one that continued neither track. */
  #strays = 0;

  constructor(readonly rules: Rules) {
    this.track = new Track(rules);
  }

  /** Throws an `InputError` for a row that has no place. Gives true if the row shows that the last ones were wrong. */
  add(given: Row, emit: (excerpt: Excerpt) => void): boolean {
    const row = this.#pastMidnights(given);
    const { track } = this;
    const time = row.time?.value ?? track.latest;
    const far = FAR * track.spacing;
    const rival = this.#rival;
    const leaps = track.size > 0 && time - track.latest > far;
    const resumes = leaps && rival && Math.abs(time - rival.track.latest) <= far;
    if (resumes && !rival.track.add(row, emit)) return this.#switchTo(rival.track);
    const before = leaps ? track.copy() : undefined;
    const problem = track.add(row, emit);
    if (!problem) {
      this.#strays = 0;
      if (before && track.latest > before.latest) {
        // A leap that no row has followed is no place to go back to.
        const from = rival?.leap?.size === before.size - 1 ? rival.track : before;
        this.#rival = { track: from, votes: 0, leap: { time, size: from.size } };
      } else if (rival) rival.votes = 0;
      return false;
    }
    if ((problem !== "late" || track.latest - time > far) && this.#vote(row, time, emit)) return true;
    const { calendar, windowing } = this.rules;
    throw new InputError(
      calendar && problem !== "late"
        ? `its time is not on the model's calendar: ${calendarInWords(calendar, windowing.axis === "clock")}.`
        : `it is late, since its unit has had a row at ${time === track.latest ? "the same" : "a later"} time.`,
    );
  }

  /** Gives the row to the rival, and says whether that has taken over. */
  #vote(row: Row, time: number, emit: (excerpt: Excerpt) => void): boolean {
    const since = (rival: Rival): number => Math.min(MOST_VOTES, this.track.size - (rival.leap?.size ?? 0));
    const excerpts: Excerpt[] = [];
    const takes = ({ track, leap }: Rival): boolean =>
      (!leap || time - track.latest < leap.time - time) && !track.add(row, (one) => excerpts.push(one));
    let rival = this.#rival;
    if (!rival || !takes(rival)) {
      // The rows from before a recent leap are worth more than a few stray ones.
      if (rival?.leap && since(rival) < MOST_VOTES && ++this.#strays <= MOST_STRAYS) return false;
      rival = { track: new Track(this.rules), votes: 0 };
      if (!takes(rival)) return false;
      this.#rival = rival;
    }
    // A unit's first row has no more weight than the next, so it takes two to outvote it.
    if (++rival.votes < Math.max(since(rival), rival.leap ? 1 : 2)) return false;
    excerpts.forEach(emit);
    return this.#switchTo(rival.track);
  }

  #switchTo(track: Track): true {
    this.#rival = { track: this.track, votes: 0 };
    this.track = track;
    return true;
  }

  /** A time of day that falls by over half a day has run past midnight. */
  #pastMidnights(row: Row): Row {
    const { time } = row;
    if (!time?.clock || time.dated || time.durations || this.track.size === 0) return row;
    const days = Math.max(0, Math.round((this.track.latest - time.value) / DAY));
    return days > 0 ? { ...row, time: { ...time, value: time.value + days * DAY } } : row;
  }
}
