import { CtxkitError, messageOf } from "../../core/base/errors.ts";
import { tr } from "../../core/base/language.ts";
import { printResult } from "../../core/cli/command.ts";
import { stripControlCodes } from "../../core/text/control-codes.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { eraseFromConversations } from "../continuity/erase-copies.ts";
import { noteForgotten } from "../continuity/forgotten.ts";
import { storeHeldPrompts } from "../hooks/held-prompts.ts";
import type { Said } from "../service.ts";
import { clearRemains } from "./remains.ts";
import { type ScopedOptions, withMemory } from "./shared.ts";

/** Returns the sessions whose stored conversation held the words. */
function eraseCopies(workspace: Workspace, said: Said[]): string[] {
  try {
    return eraseFromConversations(workspace, noteForgotten(workspace, said));
  } catch (cause) {
    throw new CtxkitError(
      "FORGET_INCOMPLETE",
      tr(
        `It is erased from memory, but a stored conversation may still quote it: ${messageOf(cause)}`,
        `已从记忆中删除，但保存的对话中可能仍有原文：${messageOf(cause)}`,
      ),
      tr("Erase that with `ctxkit purge`.", "请用 `ctxkit purge` 删除。"),
    );
  }
}

function describeCopies(conversations: string[], quotedBy: string[]): string[] {
  return [
    ...conversations.map((session) =>
      tr(
        `Also erased from a stored conversation. If the agent put it in other words there, run \`ctxkit purge --session ${session}\` in its project.`,
        `也已从保存的对话中删除。如果智能体在其中换了说法复述过，请在对应项目中运行 \`ctxkit purge --session ${session}\`。`,
      ),
    ),
    ...quotedBy.map((line) =>
      tr(
        `Also erased from a handoff. If that has it in other words too, run \`ctxkit handoff forget ${line}\`.`,
        `也已从交接中删除。如果其中还有换了说法的复述，请运行 \`ctxkit handoff forget ${line}\`。`,
      ),
    ),
  ];
}

export function forget(id: string, options: ScopedOptions): Promise<void> {
  return withMemory(options, async (memory, place, workspace) => {
    await storeHeldPrompts(workspace); // They may quote it.
    const { said = [], quotedBy = [], remains, ...erased } = await memory.forget({ place, id });
    const conversations = eraseCopies(workspace, said);
    clearRemains(workspace, { texts: said.map(({ text }) => text), remains, stores: ["memory.db", "content.db"] });
    const ids = [...erased.memories, ...erased.sources].join(", ");
    printResult({ ...erased, conversations, quotedBy }, options, () =>
      stripControlCodes(
        [tr(`Erased ${ids}.`, `已彻底删除 ${ids}。`), ...describeCopies(conversations, quotedBy)].join("\n"),
      ),
    );
  });
}
