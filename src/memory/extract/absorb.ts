/** Fits an automatically found fact in among the memories: as a new one, a repeat, or a correction. */
import { changesValue, correctionScore, covers, restates } from "../facts/compare.ts";
import type { MemoryDraft, StatedFact } from "../facts/draft.ts";
import { type OrderedChange, overrides } from "../facts/overrides.ts";
import { outdateUncitedSources } from "../facts/uncited-sources.ts";
import { RULES_EDITION } from "../facts/withheld.ts";
import { sourceId } from "../ids.ts";
import type { Matcher } from "../recall/matcher.ts";
import type { Memory, MemorySource } from "../records.ts";
import type { StoredScope } from "../store/store.ts";

/** A longer prompt is about many things, so only the correction's own sentence says what it corrects. */
const MAX_CONTEXT_CHARACTERS = 400;
const MAX_TURN_MS = 30 * 60 * 1000;
const SOURCE_CANDIDATES = 20;
/** Statements that match a correction nearly as well as the best are other wordings of the same rule. */
const SAME_RULE_SHARE = 0.85;

export interface FoundFact {
  text: string;
  origin: "rule" | "model";
  /** Whether the fact's wording signals a change. */
  corrects: boolean;
  sources: MemorySource[];
  /** The last of the sources, which gives the fact its author and time. */
  said: MemorySource;
}

/** Only the user's own current words become memories. */
export const isExtractable = (source: MemorySource): boolean => source.speaker === undefined && !source.outdated;

export function statementOf(scopeId: string, { text, origin, sources, said }: Omit<FoundFact, "corrects">): StatedFact {
  const { session, author, time } = said;
  const cited = sources.map(({ position }) => ({ scopeId, position }));
  return { text, origin, sources: cited, session, author, time, ...(origin === "rule" && { rules: RULES_EDITION }) };
}

/** Whether the agent saved this very fact, in its own words, while it answered the prompt. */
function isAgentsNote({ origin, session, time, text }: Memory, fact: FoundFact): boolean {
  const delayMs = Date.parse(time) - Date.parse(fact.said.time);
  const inThatTurn = delayMs >= 0 && delayMs < MAX_TURN_MS && (session ?? fact.said.session) === fact.said.session;
  return origin === "agent" && inThatTurn && covers(text, fact.text);
}

/** Scores earlier statements by how surely this fact replaces them. */
function judge(fact: FoundFact, prompt: string, matcher: Matcher): (earlier: string) => number {
  const rarities = new Map(matcher.terms.map(({ term, value, weight }) => [term, value / weight]));
  // The old statement and its source share every word that the correction repeats, which must not make it common.
  const rarity = (term: string): number => Math.min(1, (rarities.get(term) ?? 1) + 0.3);
  return (earlier) => {
    if (changesValue(fact.text, earlier)) return Infinity;
    return correctionScore({ text: fact.text, prompt, isAnnounced: fact.corrects }, earlier, rarity);
  };
}

function bestOf<Entry extends { text: string }>(entries: Entry[], score: (earlier: string) => number): Entry[] {
  return entries
    .map((entry) => ({ entry, score: score(entry.text) }))
    .sort((a, b) => (a.score === b.score ? 0 : b.score - a.score))
    .filter(({ score }, _, [best]) => score > 0 && score >= SAME_RULE_SHARE * (best?.score ?? 0))
    .map(({ entry }) => entry);
}

/**
 * The memory that a fact repeats, or those that it replaces, or that a newer one has already replaced it, as can
 * happen in an import. Raw sources that it corrects are outdated on the way.
 */
async function compareWithEarlier(
  draft: MemoryDraft,
  scope: StoredScope,
  fact: FoundFact,
): Promise<{ repeated?: Memory; isStale?: boolean; replaced: Memory[] }> {
  const { said } = fact;
  const scopeId = scope.id;
  const prompt = fact.corrects && said.text.length <= MAX_CONTEXT_CHARACTERS ? said.text : fact.text;
  const { memories, matcher } = await draft.memoriesLike(prompt, scope);
  const repeated = memories.find(({ text }) => restates(fact.text, text));
  if (repeated) return { repeated, replaced: [] };
  const isStale = memories.some((memory) => memory.time > said.time && changesValue(memory.text, fact.text));
  if (isStale) return { isStale, replaced: [] };

  const score = judge(fact, prompt, matcher);
  const positions = matcher
    .candidates(scopeId, "source", SOURCE_CANDIDATES)
    .filter((position) => position < said.position);
  const sources = await draft.context.store.readSources(scopeId, { positions, maxBytes: 2000 });
  const saidBefore = sources.filter(({ time }) => time <= said.time);
  draft.outdate(bestOf(saidBefore, score).map(({ position }) => ({ scopeId, position })));

  const note = memories.find((memory) => isAgentsNote(memory, fact));
  const address = { scopeId, position: said.position };
  // One prompt does not correct itself.
  const earlier = memories.filter(
    (memory) =>
      memory !== note && memory.time <= said.time && !memory.sources.includes(sourceId(address, memory.scopeId)),
  );
  return { repeated: note, replaced: bestOf(earlier, score) };
}

/** The fact stays in its prompt's scope, even a preference: only an explicit act makes a memory personal. */
export async function absorb(draft: MemoryDraft, scope: StoredScope, fact: FoundFact): Promise<void> {
  const statement = statementOf(scope.id, fact);
  const { repeated, isStale, replaced } = await compareWithEarlier(draft, scope, fact);
  const corrected = repeated ? undefined : replaced[0];
  if (isStale) draft.outdate(statement.sources);
  else if (repeated) draft.restate(repeated, statement);
  else if (corrected) draft.revise(corrected, statement);
  else await draft.add(scope.id, statement);
  for (const memory of replaced) if (memory !== corrected) draft.retire(memory, statement);
}

/**
 * For "change the threshold to 60%". An order makes no memory by itself, since most are one-off work, but it replaces
 * the memory that gives the same thing another value. Where several do, nobody can tell which was meant.
 */
export async function amend(
  draft: MemoryDraft,
  scope: StoredScope,
  said: MemorySource,
  order: OrderedChange,
): Promise<void> {
  const { memories } = await draft.memoriesLike(`${order.subject} ${order.value}`, scope);
  const cited = sourceId({ scopeId: scope.id, position: said.position });
  const [old, ...others] = memories.filter(
    ({ text, time, sources }) => time <= said.time && !sources.includes(cited) && overrides(order, text),
  );
  if (!old || others.length > 0) return;
  await outdateUncitedSources(draft, scope, old);
  const statement = statementOf(scope.id, { text: order.text, origin: "rule", sources: [said], said });
  const isStoredAsFact = memories.some(({ text, sources }) => sources.includes(cited) && text.includes(order.value));
  if (isStoredAsFact) draft.retire(old, statement);
  else draft.revise(old, statement);
}

/** For "scratch what I said about X", which takes a rule back and states no other. */
export async function retract(draft: MemoryDraft, scope: StoredScope, said: MemorySource): Promise<void> {
  const fact: FoundFact = { text: said.text, origin: "rule", corrects: true, sources: [said], said };
  const { replaced } = await compareWithEarlier(draft, scope, fact);
  for (const memory of replaced) draft.retire(memory, said);
}
