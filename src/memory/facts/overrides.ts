/** Whether an order such as "change the threshold to 60%" gives a remembered thing another value. */
import { wordTerms } from "../recall/terms.ts";
import { covers, RIVALS, weightOf } from "./compare.ts";

export interface OrderedChange {
  /** The user's own sentence. */
  text: string;
  subject: string;
  value: string;
}

/** Values of these kinds fit few subjects, so a subject of one word is enough. */
const TELLING_KINDS = [
  /\d+(?:\.\d+)? ?%/g,
  /\b(?:mon|tues|wednes|thurs|fri|satur|sun)days\b|每周[一二三四五六日]/g,
  ...RIVALS,
];
/** Durations, sizes and plain numbers. A project has many a "timeout" or "port", so these need a fuller subject. */
const COMMON_KINDS = [
  /\d+(?:\.\d+)? ?(?:(?:ms|s|min|h|seconds?|minutes?|hours?|days?|weeks?|months?)\b|毫秒|秒|分钟|小时|天|个月)/g,
  /\d+(?:\.\d+)? ?(?:[kmgt]i?b?\b|兆)/g,
  /(?<![\w.])\d+(?!\w|\.\d)/g,
];
const FULL_SUBJECT_WORDS = 1.5;
const FORBIDS = /\b(?:not|no|never|avoid)\b|n['’]t|禁止|[不别]/;

const squeezed = (value: string): string => value.replaceAll(" ", "");

export function overrides({ subject, value }: OrderedChange, earlier: string): boolean {
  const [now, then] = [value.toLowerCase(), earlier.toLowerCase()];
  const kind = [...TELLING_KINDS, ...COMMON_KINDS].find((pattern) => now.search(pattern) >= 0);
  if (!kind || !covers(earlier, subject)) return false;
  if (COMMON_KINDS.includes(kind) && weightOf(new Set(wordTerms(subject))) < FULL_SUBJECT_WORDS) return false;
  const [newValue = ""] = now.match(kind) ?? [];
  const [oldValue, ...others] = then.match(kind) ?? [];
  if (oldValue === undefined || others.length > 0 || squeezed(oldValue) === squeezed(newValue)) return false;
  // "Move releases to Mondays" obeys "no releases on Fridays". With a number, "no more than" only sets a limit.
  const clause = then.split(/[,;，；。]/).find((part) => part.includes(oldValue)) ?? "";
  return /\d/.test(oldValue) || !FORBIDS.test(clause);
}
