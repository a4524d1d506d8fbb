import type { Workspace } from "../workspace/workspace.ts";
import type { Chunk } from "./chunking/chunks.ts";
import { FullTextIndex } from "./full-text.ts";
import { type Answer, DEFAULT_HITS } from "./hit.ts";
import { passageOf } from "./ranking/passage.ts";
import { parseQuery } from "./ranking/query.ts";
import { rankChunks } from "./ranking/rank.ts";
import { type Filter, scopeOf } from "./scope.ts";

export interface SearchOptions extends Filter {
  /** Hits for each query. */
  limit?: number;
}

const SPARE_CANDIDATES = 17;

/** Searches the project's knowledge base. The answers are in the order of the queries. */
export async function searchKnowledge(
  workspace: Workspace,
  queries: readonly string[],
  options: SearchOptions = {},
): Promise<Answer[]> {
  const { limit = DEFAULT_HITS } = options;
  const db = workspace.store("content.db");
  const index = new FullTextIndex(db, scopeOf(workspace, options));
  const chunkById = db.prepare<Chunk & { label: string }>(
    `SELECT title, text, first_line AS firstLine, content_type AS contentType, label
     FROM knowledge_chunks AS chunk JOIN knowledge_sources AS source ON source.id = chunk.source WHERE chunk.id = ?`,
  );
  return queries.map((query) => {
    const { ids, terms } = index.candidates(parseQuery(query), limit + SPARE_CANDIDATES);
    const chunks = ids.flatMap((id) => chunkById.get(id) ?? []);
    const best = rankChunks(chunks, terms).slice(0, limit);
    return { query, hits: best.map((ranked) => ({ source: ranked.chunk.label, ...passageOf(ranked, terms) })) };
  });
}
