import { tr } from "../../core/base/language.ts";
import { fuseRankings } from "../../core/models/vectors.ts";
import { openOriginal } from "../../core/originals/read.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { nearestChunks } from "./embeddings.ts";
import type { MayRead } from "./files/read-file.ts";
import { filesDueForCheck, isOutdated, refreshFiles } from "./files/refresh.ts";
import { type Filter, hasSources, sqlFilterOf } from "./filter.ts";
import { findPassages } from "./find-passages.ts";
import { FullTextIndex } from "./full-text.ts";
import { passagesAround, pastHit } from "./past-work/hits.ts";
import { rankPastWork } from "./past-work/ranking.ts";
import { type Answer, DEFAULT_HITS, type KnowledgeHit, passageOf } from "./ranking/passage.ts";
import { parseQuery } from "./ranking/query.ts";
import { rankChunks } from "./ranking/rank.ts";
import { RepeatFilter } from "./ranking/repeats.ts";
import { loadChunks, type StoredChunk } from "./stored-chunks.ts";
import { indexOriginals } from "./stored-output.ts";

export interface KnowledgeSearchOptions extends Filter {
  /** Hits for each query. */
  limit?: number;
  /** `timeline` shows the same hits in the order in which they were indexed. */
  sort?: "relevance" | "timeline";
  /** Files that the caller may not read are neither shown nor read again. */
  mayRead?: MayRead;
  /** Set when an agent asks, which may not name another project's reference as the source. */
  agent?: { sessionId?: string | undefined } | undefined;
  signal?: AbortSignal;
  /** Called with anything that may have made the answers incomplete. */
  onNotice?(notice: string): void;
}

type Found = { chunk: StoredChunk; hit: KnowledgeHit };

const SPARE_CANDIDATES = 17;

/** Searches the project's knowledge base, stored output and past work. The answers are in the order of the queries. */
export async function searchKnowledge(
  workspace: Workspace,
  queries: readonly string[],
  options: KnowledgeSearchOptions = {},
): Promise<Answer[]> {
  const { limit = DEFAULT_HITS, source = "", signal, onNotice } = options;
  if (/^(sw-)?ref:[0-9a-f]{12}/.test(source)) {
    const original = openOriginal(workspace, source, { agent: options.agent });
    return findPassages([{ label: original.ref, text: original.text() }], queries, limit);
  }
  await catchUp(workspace, options);
  const scope = sqlFilterOf(workspace, options);
  const nearest = await nearestChunks(workspace, queries, { scope, wanted: limit + SPARE_CANDIDATES, signal });
  if (nearest.failure) {
    onNotice?.(`${tr("Searched by words alone.", "本次仅按关键词检索。")} ${nearest.failure.message}`);
  }

  const index = new FullTextIndex(workspace.store("content.db"));
  const answers: Answer[] = [];
  for (const [at, query] of queries.entries()) {
    const around = passagesAround(workspace, query);
    if (around) {
      answers.push({ query, hits: around });
      continue;
    }
    const find = (): Found[] => bestPassages(workspace, index, query, nearest.ids[at] ?? [], options);
    let found = find();
    // In a large knowledge base not every file was just checked, and a hit must never be stale.
    const outdated = found.map(({ chunk }) => chunk).filter((chunk) => chunk.kind === "file" && isOutdated(chunk));
    if (outdated.length > 0) {
      await refreshFiles(workspace, outdated, options);
      found = find().filter(({ chunk }) => chunk.kind !== "file" || !isOutdated(chunk));
    }
    if (options.sort === "timeline") found.sort((a, b) => a.chunk.id - b.chunk.id);
    answers.push({ query, hits: found.map(({ hit }) => hit) });
  }
  return answers;
}

async function catchUp(workspace: Workspace, options: KnowledgeSearchOptions): Promise<void> {
  const files = await refreshFiles(workspace, filesDueForCheck(workspace), options);
  const { waiting, cut } = await indexOriginals(workspace);
  if (files + waiting > 0) {
    options.onNotice?.(
      tr(
        `${files + waiting} changed files or stored outputs are not indexed yet: search again to include more.`,
        `还有 ${files + waiting} 个已改动的文件或已存输出尚未索引，再次检索可继续纳入。`,
      ),
    );
  }
  for (const ref of cut) {
    options.onNotice?.(
      tr(
        `Only the start of ${ref} is indexed: give it as the source to search all of it.`,
        `${ref} 只索引了开头部分；将它指定为 source 可检索全文。`,
      ),
    );
  }
}

/** Documents and past work are ranked apart, and merged by their scores. */
function bestPassages(
  workspace: Workspace,
  index: FullTextIndex,
  query: string,
  nearestIds: readonly number[],
  options: KnowledgeSearchOptions,
): Found[] {
  const { limit = DEFAULT_HITS, mayRead } = options;
  const isSearched = (among: Filter["among"]): boolean =>
    (options.among ?? among) === among && hasSources(workspace, { ...options, among });
  const { terms, candidates } = index.weigh(isSearched("documents") ? parseQuery(query) : []);
  const ids = candidates(sqlFilterOf(workspace, { ...options, among: "documents" }), limit + SPARE_CANDIDATES);
  const documents = rankChunks(loadChunks(workspace, [...new Set([...ids, ...nearestIds])]), terms);
  const past = isSearched("sessions") ? rankPastWork(workspace, index, query, options).ranking : [];
  const ranking = [...past, ...documents].sort((a, b) => b.score - a.score);
  const byId = new Map(ranking.map((ranked) => [ranked.chunk.id, ranked]));
  const byWords = ranking.flatMap(({ chunk }) => (chunk.role || ids.includes(chunk.id) ? chunk.id : []));

  const found: Found[] = [];
  const repeats = new RepeatFilter();
  for (const id of fuseRankings([byWords, nearestIds])) {
    const ranked = byId.get(id);
    if (found.length >= limit) break;
    if (!ranked || (ranked.chunk.kind === "file" && mayRead?.(ranked.chunk.location) === false)) continue;
    const { chunk } = ranked;
    const hit = chunk.role ? pastHit(workspace, chunk) : { source: chunk.label, ...passageOf(ranked, terms) };
    if (repeats.admits(hit)) found.push({ chunk, hit });
  }
  return found;
}
