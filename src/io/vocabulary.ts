/** What a column's name says about its role. */

import type { TimePart } from "./plan.js";

const LONGEST_NAME = 200;

/** Lower-case words joined by spaces, without a unit in brackets: "SampleID" is "sample id". */
function words(name: string): string {
  return name
    .slice(0, LONGEST_NAME)
    .normalize("NFKC")
    .replace(/[([].*$/, "")
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}#]+/gu, " ")
    .trim();
}

function namedBy(pattern: RegExp): (name: string) => boolean {
  return (name) => pattern.test(words(name));
}

const INDIVIDUAL = "sample|subject|patient|participant|person|case|specimen|record|recording|series|instance";
const OCCASION = "trial|run|scan|session|batch|experiment|sequence|replicate|rep|station|animal|item";
const MACHINE = "unit|engine|machine|asset|device|turbine|pump|bearing|battery";
const SERIAL = "( ?(id|no|nr|num|number|name|code|#))?";

/** Names that never belong to an input. */
export const namesId = namedBy(
  new RegExp(
    `^((${INDIVIDUAL}|row|file)${SERIAL}|(${OCCASION}|${MACHINE}) ?(id|no|nr|num|number)|(.* )?(id|uuid)|` +
      "id .*|(p|pt|s|u|user|subj)id|subj|names?|rownames|unnamed \\d+)$",
  ),
);

/** Ids such as "store_id", which with only a few values are categories. */
export const namesKindOfThing = namedBy(
  new RegExp(`^(?!(${INDIVIDUAL}|${OCCASION}|${MACHINE}|row|file) ).* id$`),
);

/** Names of a row number. A measurement may have one too, such as the gas NO. */
export const namesRowNumber = namedBy(
  /^(index|idx|no|nr|num|number|#|obs|code|key|(serial|s|sl|sr) (no|number)|serial)$/,
);

/** Quantities that a small file may happen to list in steps of one. */
export const namesMeasure = namedBy(
  /\b(age|year|dose|mass|weight|height|length|distance|size|temp|temperature|speed|price|load|pressure|voltage|concentration)\b/,
);

/** An independent variable, which is an input even if it goes in steps of one. A capital X is R's name for its row numbers. */
export function namesVariable(name: string): boolean {
  return /^x\d?$/.test(name);
}

/** Names that may tell cases apart in a long file, but may be an ordinary category in a table. */
export const namesCase = namedBy(new RegExp(`^(${INDIVIDUAL}|${OCCASION}|${MACHINE})${SERIAL}$`));

export const namesMachine = namedBy(new RegExp(`^(${MACHINE})${SERIAL}$`));

export const namesSpectralAxis = namedBy(
  /^(wave ?(length|number)s?( .*)?|lambda|nm|cm 1|raman shift|m z|ppm|freq(uency)?( k?hz)?)$/,
);

export const namesTime = namedBy(
  /^(t|ts|ds|times?|(time ?stamp|date ?time|date|cycles?|(time ?)?steps?)( .*)?|(t|time) (s|ms|us|ns|sec|seconds|min|minutes|h|hours|d|days|idx|index|point|utc|(in )?cycles)|timepoint|elapsed( .*)?|zeit|datum)$/,
);

const CALENDAR_UNIT =
  "(second|sec|minute|hour|day|week|month|quarter|year)s?|ms|yyyymm(dd)?|year ?(month|week|quarter)";

export const namesCalendarUnit = namedBy(new RegExp(`^(${CALENDAR_UNIT})$`));

/** Names that are the axis of a long file, but an ordinary input of a table. */
export const namesPeriod = namedBy(
  new RegExp(
    `^(${CALENDAR_UNIT}|visit|frame|age|epoch|period|depth|position|index|idx|sample|.* (time|date))$`,
  ),
);

const TIME_PARTS: [TimePart, RegExp][] = [
  ["year", /^(years?|yr|yyyy|iso ?year|jahr)$/],
  ["quarter", /^((year ?)?quarter|qtr|quartal)$/],
  ["month", /^(months?|mon?|mnth|mth|mm|monat)( (no|num|number|name))?$/],
  ["week", /^((iso ?|year ?)?week|wk|kw|yyyyww)( ?(no|num|number|of ?year))?$/],
  ["dayOfYear", /^(doy|yday|jday|day ?of ?year|julian ?day)$/],
  ["day", /^(day|dy|dd|dom|day ?of ?month)$/],
  ["hour", /^(hour|hr|hh|hour ?of ?day|hour ending)$/],
  ["minute", /^(minute|mn)$/],
  ["second", /^(second|sec)$/],
];

/** The part of a date or a time that a column is named after. */
export function timePartNamed(name: string): TimePart | undefined {
  const spaced = words(name);
  return TIME_PARTS.find(([, pattern]) => pattern.test(spaced))?.[0];
}

export const namesDate = namedBy(/\b(date|datetime|datum|timestamp)\b/);

export function namesDateOrPeriod(name: string): boolean {
  return namesDate(name) || /^((time )?period|year ?month)$/.test(words(name));
}

export const namesCycle = namedBy(/\bcycles?\b/);

export const namesRemainingLife = namedBy(/\b(rul|ttf|remaining|to failure)\b/);

/** Of those, the names that no sensor has, as "fuel remaining" may. */
export const namesLifeLeft = namedBy(/\b(rul|ttf|remaining (useful )?life(time)?|to failure)\b/);

export const namesTarget = namedBy(/^(target|label|class|outcome|response)( ?(id|name|label|value|val))?$/);

const namesChannelInWords = namedBy(
  /^(channel|variable|sensor|signal|parameter|measure|metric|dimension|dim|feature|kind|tag|analyte)( (name|id))?$/,
);

/** InfluxDB's `_field` needs its underscore, since a field is also a plot of land. */
export function namesChannel(name: string): boolean {
  return name === "_field" || namesChannelInWords(name);
}

export const namesValue = namedBy(/^(values?|val|reading|measurement|result)$/);

/** Prefixes that number separate sensors, as in s1…s21, more often than the points of one curve. */
export const namesSensor = namedBy(/^(s|ch|chan|channel|dim|sensor( .*)?|feature|var|tag)$/);
