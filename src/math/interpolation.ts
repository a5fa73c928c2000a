/** A curve without its gaps, on the time axis that all cases share. */
export interface Readings {
  times: Float64Array;
  values: Float64Array;
}

/** Where `time` falls among ascending `times`: `fraction` of the way from entry `left` to entry `right`. */
export function locate(times: Float64Array, time: number): { left: number; right: number; fraction: number } {
  let left = 0;
  let right = times.length - 1;
  if (time <= times[left]) return { left, right: left, fraction: 0 };
  if (time >= times[right]) return { left: right, right, fraction: 0 };
  while (right - left > 1) {
    const middle = (left + right) >>> 1;
    if (times[middle] <= time) left = middle;
    else right = middle;
  }
  return { left, right, fraction: (time - times[left]) / (times[right] - times[left]) };
}

/** `interpolate` for times that only ascend, which needs no search. */
export class LineReader {
  #right = 0;

  constructor(readonly readings: Readings) {}

  at(time: number): number {
    const { times, values } = this.readings;
    let right = this.#right;
    while (right < times.length - 1 && times[right] < time) right++;
    this.#right = right;
    if (right === 0 || time >= times[right]) return values[right];
    const rise = values[right] - values[right - 1];
    return values[right] - (rise * (times[right] - time)) / (times[right] - times[right - 1]);
  }
}

/** The broken line through the readings, level beyond the first and the last, read at `at`. */
export function interpolate({ times, values }: Readings, at: ArrayLike<number>): Float64Array {
  const result = new Float64Array(at.length);
  for (let k = 0; k < at.length; k++) {
    if (k < times.length && times[k] === at[k]) {
      result[k] = values[k];
    } else {
      const { left, right, fraction } = locate(times, at[k]);
      result[k] = values[left] + fraction * (values[right] - values[left]);
    }
  }
  return result;
}
