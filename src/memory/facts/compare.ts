/** How a new statement stands to an earlier one: the same, a changed value, or a stated correction. */
import { termWeight, wordTerms } from "../recall/terms.ts";

const NEGATION = /\b(?:not|no|never|nothing|nobody|without|avoid|stop|cannot)\b|n['’]t\b|[不别没勿禁]/gi;
const NUMBER = /\d+(?:\.\d+)*/g;
/** What follows or precedes these is the value that a correction gives up. */
const GIVEN_UP =
  /(?:\bfrom|\bnot|n['’]t|\binstead of|\bno longer|\bdropp(?:ed|ing)|\breplac(?:es|ed|ing)|\bsaid about|不再|不用|不是|别用|从|说的|替换掉?)(?: ?(?:use|using|on|in|the|是|用))* ?([\w./+-]+|[\u4e00-\u9fff]{2,4})|([\w./+-]+) ?(?:作废|弃用|不用了|换成|改成|改为)/gi;

/** Choices of which a project makes one. */
const RIVALS = [
  "npm pnpm yarn bun",
  "pip poetry uv pipenv pdm",
  "maven gradle",
  "tabs spaces",
  "jest vitest mocha",
  "webpack vite rspack turbopack",
  "black ruff yapf",
  "prettier biome dprint",
  "english chinese",
  "中文 英文",
].map((group) => new Set(wordTerms(group).filter((term) => term.length > 1)));

const weightOf = (terms: Iterable<string>): number => [...terms].reduce((sum, term) => sum + termWeight(term), 0);
const without = (terms: Set<string>, others: Set<string>): string[] => [...terms].filter((term) => !others.has(term));
const lettersOf = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s"“”]+|[.,;!。，；！](?!\d)/g, "");
const negations = (text: string): number => text.match(NEGATION)?.length ?? 0;
const numbers = (text: string): string => text.match(NUMBER)?.join() ?? "";

/** The same but for case, spacing and punctuation. */
export function isSameWording(a: string, b: string): boolean {
  return lettersOf(a) === lettersOf(b);
}

/** Whether `later` says nothing that `earlier` does not. "pnpm, not npm" and "npm, not pnpm" differ by order alone. */
export function restates(later: string, earlier: string): boolean {
  if (isSameWording(later, earlier)) return true;
  if (negations(later) !== negations(earlier) || numbers(later) !== numbers(earlier)) return false;
  const [laterWords, earlierWords] = [later, earlier].map((text) => [
    ...new Set(wordTerms(text).filter((term) => termWeight(term) >= 0.4)),
  ]);
  return laterWords?.length !== 0 && laterWords?.join() === earlierWords?.join();
}

function hasRival(terms: string[], others: string[]): boolean {
  return RIVALS.some((group) => terms.some((term) => group.has(term)) && others.some((term) => group.has(term)));
}

/** The same sentence with another number, another of two rival tools, or the opposite sense. */
export function changesValue(later: string, earlier: string): boolean {
  const [laterTerms, earlierTerms] = [new Set(wordTerms(later)), new Set(wordTerms(earlier))];
  const [added, dropped] = [without(laterTerms, earlierTerms), without(earlierTerms, laterTerms)].map((terms) =>
    terms.filter((term) => termWeight(term) >= 0.4),
  );
  if (!added || !dropped || restates(later, earlier)) return false;
  const changed = [...added, ...dropped];
  if (changed.length === 0) return weightOf(laterTerms) >= 1;
  if (negations(later) !== negations(earlier) || added.length !== 1 || dropped.length !== 1) return false;
  // One number may be a value, but beside another it is more likely a name: "shard 2 listens on 7002".
  return changed.every((term) => /^\d+$/.test(term)) ? weightOf(laterTerms) >= 2.4 : hasRival(added, dropped);
}

/**
 * How surely a correction is about an earlier statement; 0 when it is not. `prompt` is all that was said with it,
 * which often names the old value. `rarity` discounts the words that many of the scope's entries hold.
 */
export function correctionScore(
  correction: { text: string; prompt: string },
  earlier: string,
  rarity: (term: string) => number,
): number {
  const earlierTerms = new Set(wordTerms(earlier));
  const ownTerms = new Set(wordTerms(correction.text));
  const givenUp = new Set(
    [...correction.prompt.matchAll(GIVEN_UP)].flatMap(([, after, before]) => wordTerms(after ?? before ?? "")),
  );
  const shared = [...earlierTerms].filter((term) => ownTerms.has(term) || givenUp.has(term));
  const rival = hasRival(without(ownTerms, earlierTerms), without(earlierTerms, ownTerms)) ? 1 : 0;
  const evidence = shared.reduce(
    (sum, term) => sum + termWeight(term) * rarity(term) * (givenUp.has(term) ? 1.5 : 1),
    rival,
  );
  const share = evidence / Math.max(1, weightOf(earlierTerms));
  return (evidence >= 1.6 && share >= 0.2) || (evidence >= 0.75 && share >= 0.45) ? evidence + share : 0;
}
