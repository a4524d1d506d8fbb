// A host writes a fold to its transcript row by row. If a full disk or a power cut stops that, the session resumes with
// only the rows that were written. The transcript still has the whole conversation before them.
import { tr } from "../../../core/base/language.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import type { Caller, HandlerResult } from "../../../hosts/api/hook-event.ts";
import type { Timeline } from "../../../hosts/api/timeline.ts";
import { withCallingSession } from "../../../sessions/calling-session.ts";
import { afterCompaction } from "./compaction.ts";

const WORK = ["assistant", "toolCalls", "toolResults"];

function endsInCutFold({ events, items, requests }: Timeline): boolean {
  const event = events.findLast(({ kind }) => kind === "fold" || kind === "compaction" || kind === "rewind");
  if (!event || event.request < requests.length) return false;
  // Without its record, a fold reads as a compaction that has no summary.
  if (event.kind === "compaction") return event.item === undefined;
  if (event.kind !== "fold") return false;
  const lastWork = (ids: readonly number[]): number =>
    ids.reduce((last, id) => (WORK.includes(items[id]?.category ?? "") ? Math.max(last, id) : last), -1);
  return lastWork(event.removed) > lastWork(event.kept);
}

/** Gives the model what it would get after a summary, and tells the user. */
export async function afterCutFold(caller: Caller, workspace: Workspace): Promise<HandlerResult> {
  const isCut = await withCallingSession(workspace, caller, (session) => endsInCutFold(session.analysis().timeline));
  if (!isCut) return undefined;
  const notice = tr(
    "ctxkit: this session's last fold was cut off while it was being saved, so the agent may lack part of the conversation. `ctxkit search` finds what was stored.",
    "ctxkit：本会话的上一次折叠在保存时中断，智能体可能缺少部分对话。可用 `ctxkit search` 检索已保存的内容。",
  );
  return { ...(await afterCompaction(caller, workspace)), notice };
}
