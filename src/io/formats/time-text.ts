/** Times that a format stores as numbers, written as a text file would have them. */

export const MS_PER_DAY = 86_400_000;

/** ISO 8601 without a zone, and without a time at midnight. `fraction` holds more digits after the milliseconds. */
export function dateText(milliseconds: number, fraction = ""): string {
  const date = new Date(milliseconds);
  if (Number.isNaN(date.getTime())) return `${milliseconds}`;
  const text = date.toISOString().slice(0, -1);
  if (Number(fraction) > 0) return text + fraction;
  return text.slice(0, milliseconds % MS_PER_DAY === 0 ? -13 : milliseconds % 1000 === 0 ? -4 : undefined);
}

/** As `dateText`, but always with a time, and then the zone. */
export function zonedText(milliseconds: number, zone: string, fraction = ""): string {
  const text = dateText(milliseconds, fraction);
  return `${text}${text.includes("T") ? "" : "T00:00:00"}${zone}`;
}

/** Hours, minutes and seconds, such as 30:00:00 or 00:00:01.25. */
export function durationText(nanoseconds: bigint): string {
  if (nanoseconds < 0n) return `-${durationText(-nanoseconds)}`;
  const seconds = nanoseconds / 1_000_000_000n;
  const parts = [seconds / 3600n, (seconds / 60n) % 60n, seconds % 60n].map((part) =>
    `${part}`.padStart(2, "0"),
  );
  const fraction = `${nanoseconds % 1_000_000_000n}`.padStart(9, "0").replace(/0+$/, "");
  return parts.join(":") + (fraction && `.${fraction}`);
}
