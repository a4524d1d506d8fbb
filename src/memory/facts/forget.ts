import type { MemoryContext } from "../context.ts";
import { handoffNotFound } from "../handoff/versions.ts";
import { type SourceAddress, sourceId } from "../ids.ts";
import { addressesOf, findMemory, findSource, ownSource } from "../lookup.ts";
import type { Memory } from "../records.ts";
import { resolveScope, withPersonalScope } from "../scopes.ts";
import type { Forgotten, Said, Scoped } from "../service.ts";
import type { Erasure, StoredScope } from "../store/store.ts";
import { blankQuotes } from "./blank-quotes.ts";
import { covers } from "./compare.ts";
import { changeMemories } from "./draft.ts";
import { uncitedSourcesOf } from "./uncited-sources.ts";

const NOTHING: Erasure = { sources: [], memories: [], versions: [], handoffLines: [] };

const saidIn = ({ text, session }: Said): Said => ({ text, session });

/**
 * Prompts that said the same without being cited would go on being recalled. Those that say nothing else are returned
 * for erasing. The others may hold what the user still wants, so they are only taken out of recall.
 */
function retireUncitedSources(context: MemoryContext, scope: StoredScope, history: Memory[]): Promise<SourceAddress[]> {
  return changeMemories(context, async (draft) => {
    const repeats: SourceAddress[] = [];
    for (const version of history) {
      for (const { position, text } of await uncitedSourcesOf(context, scope, version)) {
        const address = { scopeId: scope.id, position };
        if (covers(version.text, text)) repeats.push(address);
        else draft.outdate([address]);
      }
    }
    return repeats;
  });
}

/** Erases a memory and its sources, which hold the same words. Sources go first, so a crash leaves the id to retry. */
async function forgetMemory(context: MemoryContext, scope: StoredScope, memory: Memory): Promise<Forgotten> {
  const { store } = context;
  const history = await store.readHistory(memory.scopeId, [memory.id]);
  const sources: string[] = [];
  const said = history.map(saidIn);
  for (const address of [...history.flatMap(addressesOf), ...(await retireUncitedSources(context, scope, history))]) {
    const source = await findSource(context, address);
    if (!source) continue;
    said.push(saidIn(source));
    await store.erase(address.scopeId, { ...NOTHING, sources: [address.position] });
    sources.push(sourceId(address, scope.id));
  }
  await store.erase(memory.scopeId, { ...NOTHING, memories: [memory.id] });
  return { memories: [memory.id], sources, handoffs: 0, said };
}

/** Erases a source and each memory version that cites it. If the newest version does, the whole memory is erased. */
async function forgetSource(context: MemoryContext, scope: StoredScope, address: SourceAddress): Promise<Forgotten> {
  const { store } = context;
  const erased: string[] = [];
  const source = await findSource(context, address);
  const said = source ? [saidIn(source)] : [];
  for (const { id: scopeId } of await withPersonalScope(context, scope)) {
    const cites = (version: Memory): boolean => version.sources.includes(sourceId(address, scopeId));
    const current = await store.readMemories(scopeId, {});
    const memories = current.filter(cites).map(({ id }) => id);
    const ids = current.map(({ id }) => id);
    const history = await store.readHistory(scopeId, ids);
    const versions = history.filter((version) => cites(version) || memories.includes(version.id));
    said.push(...versions.map(saidIn));
    await store.erase(scopeId, { ...NOTHING, memories, versions });
    erased.push(...memories);
  }
  await store.erase(scope.id, { ...NOTHING, sources: [address.position] });
  return { memories: erased, sources: [sourceId(address)], handoffs: 0, said };
}

export async function forget(
  context: MemoryContext,
  request: Scoped<{ id: string } | { handoffLine: string }>,
): Promise<Forgotten> {
  const scope = await resolveScope(context, request.place);
  if ("handoffLine" in request) {
    const versions = await context.store.readHandoffs(scope.id, { line: request.handoffLine });
    if (versions.length === 0) throw handoffNotFound(request.handoffLine);
    await context.store.erase(scope.id, { ...NOTHING, handoffLines: [request.handoffLine] });
    return { memories: [], sources: [], handoffs: versions.length, remains: !(await context.store.compact()) };
  }
  const memory = await findMemory(context, scope, request.id);
  const forgotten = memory
    ? await forgetMemory(context, scope, memory)
    : await forgetSource(context, scope, await ownSource(context, scope, request.id));
  const quotedBy = await blankQuotes(context, scope.id, forgotten.said ?? []);
  return { ...forgotten, quotedBy, remains: !(await context.store.compact()) };
}
