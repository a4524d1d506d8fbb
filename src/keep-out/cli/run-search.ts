import { usageError } from "../../core/base/errors.ts";
import { tr } from "../../core/base/language.ts";
import { inWorkspace, printResult, warn } from "../../core/cli/command.ts";
import { stripControlCodes } from "../../core/text/control-codes.ts";
import { callerOfShell } from "../../hosts/list.ts";
import type { ContentType } from "../knowledge/chunking/section.ts";
import { embedWaitingChunks } from "../knowledge/embeddings.ts";
import type { PastWork } from "../knowledge/past-work/provider.ts";
import type { Answer, KnowledgeHit } from "../knowledge/ranking/passage.ts";
import { lineRange } from "../knowledge/reply.ts";
import { searchKnowledge } from "../knowledge/search.ts";

interface SearchOptions {
  limit?: number;
  source?: string;
  type?: ContentType;
  json?: boolean;
}

const MAX_HITS = 1000;
/** After a change of model, each search embeds a little. `ctxkit index` does all that is left. */
const EMBEDDING_BUDGET_MS = 1500;

export async function runSearch(queries: string[], options: SearchOptions, pastWork: PastWork): Promise<void> {
  const { limit, source, type: contentType } = options;
  if (limit !== undefined && (limit < 1 || limit > MAX_HITS)) {
    throw usageError(
      tr(`--limit is from 1 to ${MAX_HITS}.`, `--limit 的范围是 1 到 ${MAX_HITS}。`),
      tr("Give a number in that range.", "请使用该范围内的数字。"),
    );
  }
  const answers = await inWorkspace(
    async (workspace) => {
      await pastWork.catchUp(workspace);
      await embedWaitingChunks(workspace, { signal: AbortSignal.timeout(EMBEDDING_BUDGET_MS) });
      const caller = callerOfShell(workspace.env);
      const agent = caller.sessionId ? caller : undefined;
      return searchKnowledge(workspace, queries, { agent, limit, source, contentType, onNotice: warn });
    },
    "keepOut",
    "fold",
    "memory",
  );
  printResult(answers, options, () =>
    stripControlCodes(answers.map((answer) => render(answer, answers.length > 1)).join("\n\n")),
  );
}

function render({ query, hits }: Answer, withHeading: boolean): string {
  const body = hits.map(renderHit).join("\n\n") || tr("No match.", "没有匹配的内容。");
  return withHeading ? `## ${query}\n\n${body}` : body;
}

function headingOf(hit: KnowledgeHit): string {
  if (!hit.past) return `${hit.source}:${lineRange(hit)}  ${hit.title}`.trimEnd();
  const { id, time, host, sessionId, role } = hit.past;
  const asked = hit.title && `\n  ${tr("Asked: ", "提问：")}${hit.title}`;
  return `${id}  ${time.slice(0, 10)}  ${host} ${sessionId}  ${role}${asked}`;
}

function renderHit(hit: KnowledgeHit): string {
  return `${headingOf(hit)}\n${hit.text.replace(/^(?=.)/gm, "    ")}`;
}
