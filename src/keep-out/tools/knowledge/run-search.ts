import { usageError } from "../../../core/base/errors.ts";
import { recordRetrieval } from "../../../core/originals/savings.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import type { ToolCall } from "../../../hosts/api/tool.ts";
import type { PastWork } from "../../knowledge/past-work/provider.ts";
import { DEFAULT_HITS } from "../../knowledge/ranking/passage.ts";
import { MAX_QUERIES_SHOWN, oneLine, renderAnswers } from "../../knowledge/reply.ts";
import { type KnowledgeSearchOptions, searchKnowledge } from "../../knowledge/search.ts";
import { listSources } from "../../knowledge/sources.ts";
import { readAccess } from "../access.ts";
import { embedInBackground } from "./after-indexing.ts";

interface SearchArguments extends Pick<KnowledgeSearchOptions, "source" | "limit" | "contentType" | "sort"> {
  queries?: string[];
  query?: string;
}

/** What memory has on the queries, ready to append to the results. */
export type Recall = (workspace: Workspace, queries: readonly string[], sessionId?: string) => Promise<string>;

const MAX_HITS = 20;
const MAX_SOURCES_NAMED = 8;

export async function runSearch(
  { queries = [], query = "", ...options }: SearchArguments,
  call: ToolCall,
  recall: Recall,
  pastWork: PastWork,
): Promise<string> {
  const { workspace, caller, signal } = call;
  const asked = [...new Set([...queries, query])].filter((text) => text.trim());
  if (asked.length === 0) throw usageError("There is nothing to search for.", "Give queries, a list of strings.");
  const answered = asked.slice(0, MAX_QUERIES_SHOWN);
  const limit = Math.min(Math.floor(options.limit ?? DEFAULT_HITS), MAX_HITS);
  const notices: string[] = [];
  if (asked.length > answered.length)
    notices.push(`Only the first ${answered.length} queries were run: send the rest again.`);
  if ((options.limit ?? 0) > MAX_HITS) notices.push(`limit is at most ${MAX_HITS}.`);

  await pastWork.catchUp(workspace, caller.sessionId);
  const { allowsIndexed: mayRead } = await readAccess(workspace, caller);
  const onNotice = (notice: string): number => notices.push(notice);
  const answers = await searchKnowledge(workspace, answered, {
    ...options,
    agent: caller,
    limit,
    mayRead,
    signal,
    onNotice,
  });
  const isNarrowed = options.source || options.contentType;
  const remembered = isNarrowed ? "" : await recall(workspace, answered, caller.sessionId);
  if (!remembered && answers.every(({ hits }) => hits.length === 0)) notices.push(whatIsIndexed(workspace));
  embedInBackground(call);

  const text = [renderAnswers(answers), remembered, ...notices.map((notice) => `[${notice}]`)]
    .filter(Boolean)
    .join("\n\n");
  recordRetrieval(workspace, { tool: "ctx_search", shownBytes: Buffer.byteLength(text), sessionId: caller.sessionId });
  return text;
}

function whatIsIndexed(workspace: Workspace): string {
  const sources = listSources(workspace);
  if (sources.length === 0) return "Nothing is indexed in this project: use ctx_index or ctx_fetch_and_index first.";
  const newest = sources.slice(0, MAX_SOURCES_NAMED).map(({ label }) => oneLine(label, 80));
  return `${sources.length} sources are indexed. The newest: ${newest.join(", ")}`;
}
