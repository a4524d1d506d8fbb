import type { Config } from "../config/settings.ts";
import type { Source } from "./records.ts";
import type { Indexed, MemoryStore, SourceFilter } from "./store/store.ts";

export interface Embedder {
  /** Vectors of different models never meet. */
  model: string;
  /** One vector of unit length for each text. */
  embed(texts: string[], options: { timeoutMs?: number }): Promise<number[][]>;
}

/** Asks a model, and returns the text of its answer. */
export type Generator = (instructions: string, input: string) => Promise<string>;

/** What every operation of the local service works with. */
export interface MemoryContext {
  store: MemoryStore;
  /** Who is asking. Writes record it, and raw sources are shown to their author alone. */
  author: string;
  settings: Config["memory"];
  now(): Date;
  embedder?: Embedder | undefined;
  generate?: Generator | undefined;
}

/** The author of everything in a store that no server guards. */
export const LOCAL_AUTHOR = "local";

/** The one way in which sources are read for showing. */
export function visibleSources(
  { store, author }: MemoryContext,
  scopeId: string,
  filter: SourceFilter,
): Promise<Indexed<Source>[]> {
  return store.readSources(scopeId, { ...filter, author });
}

/** A stored record without what only the index needs. */
export function withoutTerms<Entry extends { terms: string[] }>({
  terms: _terms,
  ...entry
}: Entry): Omit<Entry, "terms"> {
  return entry;
}
