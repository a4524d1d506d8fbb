// The identifiers, file names and figures that a fold removes and the agent is likeliest to use again. Seeing one
// spares it a look-up just to spell it, and tells it what a search can find. On real sessions, no other part of
// the record saves as many look-ups for its size.
import type { Entry } from "../hosts/api/conversation.ts";
import { cleanText } from "../memory/clean.ts";
import { isPaste } from "./log.ts";

const WORD = /\w+(?:[.-]{1,3}\w+)*/g;
/** A plain word needs no list: a name has a digit, a joining mark or a capital inside it. */
const NAME_SIGN = /[\d_.-]|[a-z][A-Z]|[A-Z]{2}[a-z]/;
/** Two words with a hyphen are prose. */
const COMPOUND_WORD = /^[A-Za-z][a-z]*-[a-z]+$/;
const FILE_NAME = /\.[a-z]{1,4}$/;
const MIN_NAME_LENGTH = 8;
const MAX_NAME_LENGTH = 64;

/** A name that the agent wrote itself is far likelier to come again than one that it only saw. */
const WEIGHTS = { written: 1, said: 0.6, inherited: 0.3, seen: 0.15 };
const HALF_LIFE_ENTRIES = 200;
/** Most figures are line counts, times and ids that never come up again. */
const FIGURE_WEIGHT = 0.3;
/** A file that a listing showed is opened far more often than any other name that was only seen is used. */
const FILE_WEIGHT = 3;

function namesIn(text: string): string[] {
  const isName = (word: string): boolean =>
    word.length >= MIN_NAME_LENGTH &&
    word.length <= MAX_NAME_LENGTH &&
    NAME_SIGN.test(word) &&
    !COMPOUND_WORD.test(word);
  return [...new Set(text.match(WORD))].filter(isName);
}

function weightOf(name: string): number {
  if (/^\d/.test(name)) return FIGURE_WEIGHT;
  return FILE_NAME.test(name) ? FILE_WEIGHT : 1;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

function weighedTexts(entry: Entry): [text: string, weight: number][] {
  if (entry.kind === "call") {
    return [
      [stringsIn(entry.input).join("\n"), WEIGHTS.written],
      [entry.result.text, WEIGHTS.seen],
    ];
  }
  if (entry.kind === "record" || entry.kind === "thinking") return [];
  // A record is stored by the next fold, so a private span must not get into this list.
  if (entry.kind === "prompt") return [[isPaste(entry.text) ? cleanText(entry.text) : "", WEIGHTS.said]];
  return [[entry.text, entry.kind === "attachment" ? WEIGHTS.seen : WEIGHTS.said]];
}

function ranked(entries: readonly Entry[], inherited: readonly string[]): string[] {
  const scores = new Map<string, number>();
  const add = (name: string, score: number): void => {
    scores.set(name, (scores.get(name) ?? 0) + (score * weightOf(name)) / name.length);
  };
  for (const [rank, name] of inherited.entries()) add(name, WEIGHTS.inherited * (1 - rank / inherited.length) ** 2);
  for (const [at, entry] of entries.entries()) {
    const recency = 0.5 ** ((entries.length - at) / HALF_LIFE_ENTRIES);
    for (const [text, weight] of weighedTexts(entry)) for (const name of namesIn(text)) add(name, weight * recency);
  }
  return [...scores].sort((a, b) => b[1] - a[1]).map(([name]) => name);
}

/** `inherited` are the last record's names, best first. Those that `shown` holds anyway are left out. */
export function likeliestNames(
  entries: readonly Entry[],
  inherited: readonly string[],
  shown: string,
  maxBytes: number,
): string[] {
  const withParts = (name: string): string[] => [name, ...name.split(".")];
  const visible = new Set(namesIn(shown).flatMap(withParts));
  const chosen = new Set<string>();
  let bytesLeft = maxBytes;
  for (const name of ranked(entries, inherited)) {
    if (visible.has(name)) continue;
    if (name.length >= bytesLeft) break;
    // `user.displayName` spells `displayName` too.
    for (const part of withParts(name)) {
      if (chosen.delete(part)) bytesLeft += part.length + 1;
      visible.add(part);
    }
    chosen.add(name);
    bytesLeft -= name.length + 1;
  }
  return [...chosen];
}
