// Folding in pi. A fold is a row of the session, which is applied to every later request.

import { asObject, type JsonObject } from "../../core/base/json.ts";
import { tr } from "../../core/base/language.ts";
import { cacheSecondsOf } from "../../fold/schedule.ts";
import { classifier } from "../../hosts/pi/classify.ts";
import { FOLD_TYPE, isSummary, usageIn } from "../../hosts/pi/messages.ts";
import type { Context } from "../../hosts/pi/plugin/api.ts";
import * as live from "../../hosts/pi/plugin/conversation.ts";
import { asObjects, asTime } from "../../hosts/sessions/json.ts";
import type { FoldDriver, NextRequest } from "../in-process/fold-driver.ts";
import type { Origin } from "../in-process/worker/protocol.ts";
import { canRetrieve, type Extension, originOf } from "./extension.ts";

function noteReply(driver: FoldDriver, reply: JsonObject): void {
  const usage = usageIn(reply.usage);
  if (!usage) return;
  const { inputTokens, outputTokens, cacheReadTokens = 0 } = usage;
  const cacheSeconds = cacheSecondsOf(usage);
  const calls = asObjects(reply.content).flatMap(({ type, name, arguments: input }) =>
    type === "toolCall" ? { name: String(name), action: classifier.actionOf(String(name), asObject(input)) } : [],
  );
  const time = asTime(reply.timestamp) ?? Date.now();
  driver.noteRequest({ time, inputTokens, outputTokens, cacheReadTokens, cacheSeconds }, calls);
}

export function foldConversation({ pi, core, on, tellUser }: Extension): void {
  let origin: Origin;
  const driver = core.newFoldDriver(() => origin);
  let isAsked = false;

  async function folded(ctx: Context, messages: JsonObject[], reason: NextRequest["reason"]): Promise<JsonObject[]> {
    origin = originOf(ctx);
    const { id: model = "", contextWindow: windowTokens = 0 } = ctx.model ?? {};
    const exchanges = await driver.messagesFor(
      { model, windowTokens, reason, cacheRenewedAt: live.cacheWarmedAt(ctx), cannotRetrieve: !canRetrieve(pi) },
      {
        messages: live.exchangesOf(messages),
        format: live.exchangeFormat,
        saved: live.savedFoldOf(ctx),
        entriesOf: live.entriesOf,
        save: (fold) => pi.appendEntry(FOLD_TYPE, fold),
      },
    );
    return exchanges.flat();
  }

  on("context", async ({ messages }, ctx) => {
    const reason = isAsked ? "asked" : undefined;
    isAsked = false;
    const end = live.endOfStoredMessages(ctx, messages);
    return { messages: [...(await folded(ctx, messages.slice(0, end), reason)), ...messages.slice(end)] };
  });
  on("message_end", ({ message }) => {
    if (message.role === "assistant") noteReply(driver, message);
  });
  // pi takes a compaction from an extension only after a reply, and a fold is made before one.
  on("turn_end", ({ entries }, ctx) => {
    const compaction = live.compactionForFold(ctx);
    return compaction && { entries: [...entries, { type: "compaction", ...compaction }] };
  });

  // `/compact` stays pi's own summary.
  on("session_before_compact", async ({ reason, preparation: { tokensBefore } }, ctx) => {
    if (reason !== "manual") await folded(ctx, ctx.sessionManager.buildSessionProjection().messages, "window");
    const compaction = reason === "manual" ? undefined : live.compactionForFold(ctx);
    if (compaction) return { compaction: { ...compaction, tokensBefore } };
    await core.dispatchHook(originOf(ctx), { kind: "beforeCompaction" });
    return undefined;
  });
  on("session_compact", ({ compactionEntry }) => {
    if (isSummary(compactionEntry)) driver.noteReplaced();
  });
  on("session_tree", () => void driver.noteReplaced());

  if (!core.isEnabled || !core.config.features.fold) return;
  pi.registerCommand("fold", {
    description: tr(
      "Fold the older conversation at the next request (ctxkit)",
      "在下一次请求时折叠较早的对话（ctxkit）",
    ),
    async handler() {
      isAsked = true;
      tellUser(tr("The older conversation will be folded at the next request.", "较早的对话将在下一次请求时折叠。"));
    },
  });
}
