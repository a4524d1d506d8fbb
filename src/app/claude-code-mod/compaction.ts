// The mod's answer when the host is about to compact: a fold, a postponement, or the host's own summary.
import type { FoldReason } from "../../fold/schedule.ts";
import { OUR_COMPACTION } from "../../hosts/claude-code/fold/attachments.ts";
import type { Compaction, CompactionResult, Engine, Row } from "../../hosts/claude-code/fold/mod-api.ts";
import { ask } from "./ask.ts";
import { WORDS } from "./notices.ts";
import { currentSession, type ModSession } from "./session.ts";
import { isLoweredForMain, restoreThreshold } from "./threshold.ts";

/** The host keeps about this much of its window free. Past it, a compaction may not be put off. */
const WINDOW_RESERVE_TOKENS = 40_000;

/** The host's own copy of each result is left out: it can be ten times the size of what the model read. */
function slim({ role, text, toolUses, toolResults, handle }: Row): Row {
  return {
    role,
    text,
    handle,
    toolUses: toolUses.map(({ tool_use_id, tool, input }) => ({ tool_use_id, tool, input })),
    toolResults: toolResults?.map(({ tool_use_id, text, isError }) => ({ tool_use_id, text, isError })),
  };
}

async function askForFold($: Engine, { schedule }: ModSession, { agentId, messages }: Compaction, reason: FoldReason) {
  const sent = await $.session.messages({ as: "api", ...(agentId !== undefined && { agentId }) });
  if (!Array.isArray(sent)) return undefined;
  return ask($, "fold", {
    reason,
    isSubagent: agentId !== undefined,
    caution: schedule.caution,
    expectedTokens: schedule.foldableTokens,
    windowTokens: (await $.session.usage()).context.window,
    rows: messages.map(slim),
    sent,
  });
}

async function fold($: Engine, session: ModSession, event: Compaction, reason: FoldReason): Promise<CompactionResult> {
  const { agentId, messages } = event;
  const { schedule } = session;
  const answer = await askForFold($, session, event, reason).catch(() => undefined);
  if (!answer) session.hasFailed = true;
  if (!answer || "declined" in answer) {
    if (agentId === undefined) schedule.noteDeclined();
    return { skip: answer?.declined ?? WORDS.failed(session.language) };
  }
  session.toolsToLoad.set(agentId ?? "", answer.loadedTools);
  if (agentId === undefined) {
    schedule.noteFold(answer.surplusTokens);
    session.keptContext = answer.keptContext;
    for (const path of answer.foldedPaths) session.foldedPaths.add(path);
  }
  const byHandle = new Map(messages.map((row) => [row.handle, row]));
  return { messages: answer.rows.map((row) => (typeof row === "string" ? (byHandle.get(row) as Row) : row)) };
}

/** Returns undefined to leave the compaction to the host. */
export async function onCompaction($: Engine, event: Compaction): Promise<CompactionResult | undefined> {
  const session = await currentSession($);
  // A summary that is written ahead of time would be paid for and never used.
  if (event.trigger === "precompute") return session.isOn && !session.hasFailed ? { skip: OUR_COMPACTION } : undefined;
  const isMain = event.agentId === undefined;
  if (!isMain && event.trigger === "auto" && (await isLoweredForMain($))) return { skip: OUR_COMPACTION };
  if (isMain) session.keptContext = [];
  const ownReason = isMain ? await restoreThreshold($) : undefined;
  if (event.instructions === OUR_COMPACTION) return fold($, session, event, "asked");
  if (!session.isOn || event.trigger !== "auto") return undefined;

  const { tokens = 0, window } = (await $.session.usage()).context;
  const reason = ownReason && tokens < window - WINDOW_RESERVE_TOKENS ? ownReason : "window";
  if (isMain) session.refusals = 0;
  const result = await fold($, session, event, reason);
  return reason === "window" && "skip" in result ? undefined : result;
}
