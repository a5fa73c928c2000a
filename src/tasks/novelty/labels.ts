// Which of the labels that a detector is scored against mean healthy.
import { InputError, option } from "../../common/errors.js";
import { listOf, quote } from "../../common/text.js";
import type { Dataset, Label } from "../../data/dataset.js";
import { nameKey, respeller } from "../../data/names.js";
import type { Schema } from "../../data/schema.js";
import { targetNames } from "../../data/targets.js";

const HEALTH = "normal|healthy|health|ok|okay|good|nominal|baseline|benign|inlier|pass|passed|valid";
const FAULT =
  "faults?|faulty|fail|failed|failures?|anomaly|anomalies|anomalous|abnormal|unhealthy|outlier|novel|" +
  "bad|broken|defects?|defective|damaged?|error|alarm|attack|nok|ng|idv";
const NOT = "(?:no|non|not|without) ?";
/** Its groups hold a negation, and a word for health. */
const CONDITION = new RegExp(`\\b(${NOT})?(?:(${HEALTH})|${FAULT})\\b( free| less)?`, "g");
const ANSWERS = new Map([
  ...["false", "no", "n", "f"].map((word) => [word, 0] as const),
  ...["true", "yes", "y", "t"].map((word) => [word, 1] as const),
]);

/** Stands for an empty cell among the healthy labels. */
const BLANK = "blank";

type Condition = "healthy" | "faulty";

export interface Labels {
  name: string;
  /** One for each case. Null is a blank. */
  values: (Label | null)[];
}

/**
 * A dataset's target as labels. There are none where it is the quantity or curve that the training cases had, such as
 * the moisture beside a spectrum.
 */
export function labelsOf({ target, source }: Dataset, { target: trained }: Schema): Labels | undefined {
  if (!target) return undefined;
  const [name, ...others] = targetNames(target);
  if (target.kind === "classes") return target;
  if (trained && trained.kind !== "classes" && (!source || targetNames(trained).includes(name)))
    return undefined;
  if (target.kind === "curve" || others.length > 0)
    throw new InputError(
      `A detector is scored against one label for each case. Name one column with ${option("target")}.`,
    );
  return { name, values: Array.from(target.values, (value) => (Number.isNaN(value) ? null : value)) };
}

/** Those of the labels that are among `named`, allowing for 1.0 beside 1 and OK beside ok. */
export function labelsAmong({ values }: Labels, named: readonly (Label | null)[]): (Label | null)[] {
  const respell = respeller(named.filter((label) => label !== null));
  const blanks = [null, "", BLANK].some((label) => named.includes(label));
  return [...new Set(values)].filter((label) => (label === null ? blanks : named.includes(respell(label))));
}

/** The labels that mean healthy by the usual conventions. Where those leave it open, it asks. */
export function healthyByConvention({ name, values }: Labels): Label[] {
  const distinct = [...new Set(values)].filter((label) => label !== null);
  const healthy = conventional(distinct, conditionsIn(name));
  // Beside faults alone, a blank may as well be a healthy case as one that nobody looked at.
  const blanksInDoubt = !healthy?.length && values.includes(null);
  if (healthy && !blanksInDoubt) return healthy;
  const shown = [...distinct.map((label) => quote(`${label}`)), ...(values.includes(null) ? ["blanks"] : [])];
  const forBlanks = values.includes(null) ? ` For blanks, give ${option("healthy", BLANK)}.` : "";
  throw new InputError(
    `${quote(name)} holds ${listOf(shown)}, and it is not clear which cases are healthy. ` +
      `Name the healthy labels with ${option("healthy")}, even if none occurs here.${forBlanks}`,
  );
}

/** `heading` is what the column's name speaks of: in one called "ok", 1 is healthy. */
function conventional(labels: Label[], heading: Set<Condition>): Label[] | undefined {
  const numbers = labels.map(numberOf);
  const within = (...allowed: number[]): boolean => numbers.every((number) => allowed.includes(number));
  const equalTo = (wanted: number): Label[] => labels.filter((_, k) => numbers[k] === wanted);
  const named = (condition: Condition): Label[] =>
    labels.filter((label) => {
      const conditions = conditionsIn(`${label}`);
      return conditions.size === 1 && conditions.has(condition);
    });
  const byName = labels.filter((label) => nameKey(`${label}`) === "none").concat(named("healthy"));

  if (byName.length > 0) return heading.has("healthy") ? byName : [...byName, ...equalTo(0)];
  if (named("faulty").length === labels.length) return [];
  if (heading.size > 1) return undefined;
  if (heading.has("healthy")) return within(0, 1) || within(-1, 1) ? equalTo(1) : undefined;
  // scikit-learn's detectors call inliers 1 and outliers -1.
  if (numbers.includes(-1)) return within(-1, 1) ? equalTo(1) : undefined;
  if (numbers.some((number) => number < 0 || number % 1 > 0)) return undefined;
  if (numbers.includes(0)) return equalTo(0);
  // A column of faults that holds one fault's number throughout. Of 1 and 2, either might be "no".
  return heading.has("faulty") && labels.length === 1 && numbers[0] > 0 ? [] : undefined;
}

/** NaN for a label that is neither a number nor an answer such as "yes". */
function numberOf(label: Label): number {
  const text = nameKey(`${label}`);
  return ANSWERS.get(text) ?? (text === "" ? Number.NaN : Number(text));
}

/** What the words of a name speak of: "isNormal" and "no_fault" of health, "not ok" of a fault, "Pass/Fail" of both. */
function conditionsIn(name: string): Set<Condition> {
  const words = nameKey(name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")).replace(/\P{L}+/gu, " ");
  return new Set(
    Array.from(words.matchAll(CONDITION), ([, before, health, after]) =>
      Boolean(health) !== Boolean(before ?? after) ? "healthy" : "faulty",
    ),
  );
}
