import type { Part } from "../../data/calendar/spelling.js";
import type { ReadPlan } from "../../data/source.js";
import { spreadCases } from "../../math/matrix.js";
import type { TimeForm } from "./time-forms.js";

const SAMPLED_TEXTS = 499;
/** These are written as long as they ever were. Numbers are padded only if they always were. */
const LONGEST_COUNTS = new Set(["fraction", "monthName", "weekdayName"]);

/** How a column writes its times: the pattern of the text with the most fields, padded as all of them are. */
export function learnSpelling(
  texts: readonly string[],
  formOf: (text: string) => TimeForm,
  order: ReadPlan["dateOrder"],
): { parts: (string | Part)[]; elapsed?: boolean } {
  const likes = new Map<string, string>();
  const padded = new Set<string>();
  let fullest: { text: string; form?: TimeForm; count: number } = { text: "", count: 0 };
  for (const i of spreadCases(texts.length, SAMPLED_TEXTS)) {
    const form = formOf(texts[i]);
    const fields = Object.entries(form.pattern.exec(texts[i])?.groups ?? {}).filter(([, like]) => like);
    if (fields.length >= fullest.count) fullest = { text: texts[i], form, count: fields.length };
    for (const [field, like] of fields) {
      if (like.startsWith("0")) padded.add(field);
      const longer = like.length - (likes.get(field) ?? like).length;
      if (LONGEST_COUNTS.has(field) ? longer >= 0 : longer <= 0) likes.set(field, like);
    }
  }
  // Months from October on do not show their padding, so they follow the days, and the days them.
  const dayAndMonth = ["first", "next", "day", "month"];
  if (dayAndMonth.some((field) => likes.get(field)?.length === 1))
    for (const field of dayAndMonth) if (!padded.has(field)) likes.set(field, "1");
  const { text, form } = fullest;
  const spans = Object.entries((form && new RegExp(form.pattern, "di").exec(text)?.indices?.groups) ?? {});
  const [first, next] = order === "mdy" ? ["month", "day"] : ["day", "month"];
  const renamed: Record<string, string> = { first, next };
  const parts: (string | Part)[] = [];
  let end = 0;
  for (const [field, [from, to]] of spans.filter(([, span]) => span).sort((a, b) => a[1][0] - b[1][0])) {
    parts.push(text.slice(end, from), { field: renamed[field] ?? field, like: likes.get(field) as string });
    end = to;
  }
  return { parts: [...parts, text.slice(end)], elapsed: form?.elapsed };
}
