import { CtxkitError, usageError } from "../../core/base/errors.ts";
import { tr } from "../../core/base/language.ts";
import { cleanText } from "../clean.ts";
import type { MemoryContext } from "../context.ts";
import { addressesOf, checkVersion, findMemory, ownSource } from "../lookup.ts";
import { overlap } from "../recall/matcher.ts";
import { indexTerms } from "../recall/terms.ts";
import { resolveScope } from "../scopes.ts";
import type { IfUnchanged, Remembered, RememberRequest, Scoped } from "../service.ts";
import type { StoredScope } from "../store/store.ts";
import { changesValue, isSameWording } from "./compare.ts";
import { changeMemories, type MemoryDraft, type StatedFact } from "./draft.ts";
import { outdateUncitedSources } from "./uncited-sources.ts";

export const MAX_MEMORY_BYTES = 2000;
const MAX_SIMILAR_MEMORIES = 3;
const SIMILAR_OVERLAP = 0.4;

/** A memory's text as it is stored, or a refusal that says why it cannot be. */
export function memoryText(raw: string): string {
  const text = Buffer.byteLength(raw) > 10 * MAX_MEMORY_BYTES ? raw : cleanText(raw);
  if (!text) throw usageError(tr("The memory is empty.", "记忆内容为空。"), tr("State one fact.", "请写出一条事实。"));
  if (Buffer.byteLength(text) <= MAX_MEMORY_BYTES) return text;
  throw new CtxkitError(
    "MEMORY_TOO_LARGE",
    tr(`A memory holds at most ${MAX_MEMORY_BYTES} bytes.`, `一条记忆最多 ${MAX_MEMORY_BYTES} 字节。`),
    tr("Save each fact on its own.", "请将每条事实分开保存。"),
  );
}

async function add(draft: MemoryDraft, scope: StoredScope, statement: StatedFact): Promise<Remembered> {
  const { memories } = await draft.memoriesLike(statement.text, scope);
  const known = memories.find(({ text }) => isSameWording(text, statement.text));
  if (known) return { memory: known, outcome: "known", similar: [] };
  const terms = indexTerms(statement.text);
  const similar = memories.filter(
    ({ text }) => overlap(terms, indexTerms(text)) >= SIMILAR_OVERLAP || changesValue(statement.text, text),
  );
  const added = await draft.add(scope.id, statement);
  return { memory: added, outcome: "added", similar: similar.slice(-MAX_SIMILAR_MEMORIES) };
}

export async function remember(context: MemoryContext, request: Scoped<RememberRequest>): Promise<Remembered> {
  const { place, origin, replaces } = request;
  const text = memoryText(request.text);
  const scope = await resolveScope(context, place);
  const time = context.now().toISOString();
  const statement = { text, origin, sources: [], session: place.session, author: context.author, time };
  return changeMemories(context, async (draft) => {
    if (!replaces) return add(draft, scope, statement);
    const old = await findMemory(context, scope, replaces);
    if (old) {
      checkVersion(old, request.expectedVersion);
      // The same text again confirms an automatic memory, or brings back a retired one, and corrects nothing.
      const confirms = isSameWording(old.text, text);
      if (!confirms) await outdateUncitedSources(draft, scope, old);
      const sources = confirms ? addressesOf(old) : [];
      return { memory: draft.revise(old, { ...statement, sources }), outcome: "revised", similar: [] };
    }
    draft.outdate([await ownSource(context, scope, replaces)]);
    return add(draft, scope, statement);
  });
}

export async function retire(
  context: MemoryContext,
  { place, id, expectedVersion }: Scoped<IfUnchanged & { id: string }>,
): Promise<{ id: string }> {
  const scope = await resolveScope(context, place);
  await changeMemories(context, async (draft) => {
    const memory = await findMemory(context, scope, id);
    if (!memory) return draft.outdate([await ownSource(context, scope, id)]);
    checkVersion(memory, expectedVersion);
    await outdateUncitedSources(draft, scope, memory);
    draft.retire(memory, { author: context.author, time: context.now().toISOString() });
  });
  return { id };
}
