// Forgotten words also stand in other prompts and in handoffs, which hold more than that and so are kept without them.
import { sourceTerms } from "../capture.ts";
import type { MemoryContext } from "../context.ts";
import { erasedFrom, eraserOf, type ForgottenPhrase, forgottenPhrases, quotes } from "../continuity/forgotten.ts";
import { wordTerms } from "../recall/terms.ts";
import type { Handoff } from "../records.ts";
import type { Said } from "../service.ts";
import type { MemoryStore, Redaction } from "../store/store.ts";

const TERMS_SOUGHT = 8;
const POSTINGS_DEPTH = 20_000;

/** The positions of the sources that hold the first words of one of the texts. */
async function candidatesOf(store: MemoryStore, scopeId: string, said: Said[]): Promise<number[]> {
  const found = new Set<number>();
  for (const text of new Set(said.map((each) => each.text))) {
    const terms = [...new Set(wordTerms(text))].slice(0, TERMS_SOUGHT);
    if (terms.length === 0) continue;
    const lists = (await store.postings({ scopeId, kind: "source" }, terms, POSTINGS_DEPTH)).map((all) => new Set(all));
    for (const position of lists[0] ?? []) if (lists.every((list) => list.has(position))) found.add(position);
  }
  return [...found];
}

async function blankedSources(
  { store, author }: MemoryContext,
  scopeId: string,
  said: Said[],
  phrases: ForgottenPhrase[],
): Promise<Redaction["sources"]> {
  const positions = await candidatesOf(store, scopeId, said);
  const sources = positions.length > 0 ? await store.readSources(scopeId, { positions, author }) : [];
  return sources.flatMap(({ position, session, speaker, ...source }) => {
    if (source.author !== author) return [];
    const text = eraserOf(phrases, session ?? "none")(source.text);
    return text === source.text ? [] : { position, text, terms: sourceTerms(text, speaker) };
  });
}

function blankedHandoffs(handoffs: Handoff[], phrases: ForgottenPhrase[]): Handoff[] {
  return handoffs.flatMap((handoff) => {
    const erase = eraserOf(phrases, handoff.session ?? "none");
    return quotes(handoff.content, erase) ? { ...handoff, content: erasedFrom(handoff.content, erase) } : [];
  });
}

/**
 * Blanks the words in the scope's handoffs, and in the caller's own prompts and handoffs in every scope, since a
 * personal memory reaches them all. Returns the scope's handoff lines that quoted them.
 */
export async function blankQuotes(context: MemoryContext, scopeId: string, said: Said[]): Promise<string[]> {
  const { store, author } = context;
  const phrases = forgottenPhrases(said);
  const lines = new Set<string>();
  for (const { id } of await store.listScopes()) {
    const isOwn = id === scopeId;
    const stored = [...(await store.readHandoffs(id, {})), ...(await store.readHandoffs(id, { drafts: true }))];
    const handoffs = blankedHandoffs(
      stored.filter((handoff) => isOwn || handoff.author === author),
      phrases,
    );
    const sources = await blankedSources(context, id, said, phrases);
    if (handoffs.length + sources.length > 0) await store.redact(id, { sources, handoffs });
    for (const { line, version } of handoffs) if (isOwn && version) lines.add(line);
  }
  return [...lines];
}
