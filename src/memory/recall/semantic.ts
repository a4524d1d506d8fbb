import { messageOf } from "../../base/errors.ts";
import { type MemoryContext, visibleSources } from "../context.ts";
import type { Memory, Source } from "../records.ts";
import type { EntryKind, Indexed, StoredScope } from "../store/store.ts";
import { bothEnds } from "./terms.ts";

export const MOST_EMBEDDED_CHARACTERS = 2000;
/** The customary constant of reciprocal rank fusion. */
const FUSION_OFFSET = 60;

/** Entries that mean much the same as a query, closest first. */
export interface Related {
  memories: Indexed<Memory>[];
  sources: Indexed<Source>[];
  /** Why the endpoint gave nothing. */
  failure?: string;
}

export async function relatedByMeaning(
  context: MemoryContext,
  scopes: StoredScope[],
  query: string,
  { limit, timeoutMs }: { limit: number; timeoutMs: number },
): Promise<Related> {
  const { embedder, store, settings } = context;
  const nothing = { memories: [], sources: [] };
  if (!embedder || !scopes[0]) return nothing;
  let vector: number[];
  try {
    [vector = []] = await embedder.embed([bothEnds(query, MOST_EMBEDDED_CHARACTERS)], { timeoutMs });
  } catch (error) {
    return { ...nothing, failure: messageOf(error) }; // Full text alone still answers.
  }

  const closest = async <Entry extends { position: number }>(
    scopeId: string,
    kind: EntryKind,
    read: (positions: number[]) => Promise<Entry[]>,
  ): Promise<[Entry, number][]> => {
    const similar = (await store.nearest({ scopeId, kind }, embedder.model, vector, limit)).filter(
      ({ similarity }) => similarity * 100 >= settings.minSimilarityPercent,
    );
    const similarityAt = new Map(similar.map(({ position, similarity }) => [position, similarity]));
    return (await read([...similarityAt.keys()])).map((entry) => [entry, similarityAt.get(entry.position) ?? 0]);
  };
  const inOrder = <Entry>(found: [Entry, number][]): Entry[] =>
    found.sort((a, b) => b[1] - a[1]).map(([entry]) => entry);

  const scopeId = scopes[0].id;
  const memories = await Promise.all(
    scopes.map(({ id }) => closest(id, "memory", (positions) => store.readMemories(id, { positions }))),
  );
  const sources = await closest(scopeId, "source", (positions) => visibleSources(context, scopeId, { positions }));
  return { memories: inOrder(memories.flat()), sources: inOrder(sources) };
}

/** One ranking from two. An entry that is in both keeps the object of the first. */
export function fuse<Entry>(byWords: Entry[], byMeaning: Entry[], keyOf: (entry: Entry) => string | number): Entry[] {
  if (byMeaning.length === 0) return byWords;
  const fused = new Map<string | number, { entry: Entry; score: number }>();
  for (const ranking of [byWords, byMeaning]) {
    for (const [rank, entry] of ranking.entries()) {
      const seen = fused.get(keyOf(entry)) ?? { entry, score: 0 };
      fused.set(keyOf(entry), { entry: seen.entry, score: seen.score + 1 / (FUSION_OFFSET + rank) });
    }
  }
  return [...fused.values()].sort((a, b) => b.score - a.score).map(({ entry }) => entry);
}
