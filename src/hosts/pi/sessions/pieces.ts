// What each of a pi session's rows puts into the context.
import { asObject, asString, type JsonObject } from "../../../core/base/json.ts";
import type { ItemDraft } from "../../api/item.ts";
import { SUMMARY_LABEL } from "../../api/timeline-builder.ts";
import { asObjects, asTime } from "../../sessions/json.ts";
import type { Line } from "../../sessions/json-lines.ts";
import { foldIn, mediaIn, textIn, userCommandText } from "../messages.ts";

export const MESSAGE_ROWS: readonly unknown[] = ["message", "custom_message", "branch_summary"];
const ROLES_OF_ROWS: Record<string, string> = {
  custom_message: "custom",
  branch_summary: "branchSummary",
  compaction: "compactionSummary",
};

/** The message that pi makes of a row. */
export function messageIn(row: JsonObject): JsonObject {
  if (row.type === "message") return asObject(row.message);
  return { ...row, role: ROLES_OF_ROWS[String(row.type)], timestamp: asTime(row.timestamp) };
}

/** A row's pieces, with bodies that are read again on demand. Undefined if it is no known message. */
export function piecesAt(row: JsonObject, line: Line): ItemDraft[] | undefined {
  return piecesOf(messageIn(row))?.map((piece, part) => ({ ...piece, body: line.body(textOfPiece, part) }));
}

export function textOfPiece(row: JsonObject, part: number): string | undefined {
  return foldIn(row)?.record ?? piecesOf(messageIn(row))?.[part]?.text;
}

export function piecesOf(message: JsonObject): ItemDraft[] | undefined {
  const content = { text: textIn(message.content), images: mediaIn(message.content).length };
  const injected = (label: string, text: string): ItemDraft[] => unlessEmpty({ category: "injected", label, text });
  switch (message.role) {
    case "user":
      return unlessEmpty({ category: "user", label: "prompt", ...content });
    case "assistant":
      return asObjects(message.content).flatMap(replyPieces);
    case "toolResult": {
      const [label, callId] = [asString(message.toolName) ?? "tool", asString(message.toolCallId)];
      return [{ category: "toolResults", label, callId, failed: message.isError === true, ...content }];
    }
    case "custom":
    case "hookMessage":
    case "developer":
      return unlessEmpty({ category: "injected", label: asString(message.customType) ?? message.role, ...content });
    case "bashExecution":
    case "pythonExecution":
      return injected("user_command", userCommandText(message));
    case "fileMention":
      return asObjects(message.files).flatMap((file) => injected("file", asString(file.content) ?? ""));
    case "branchSummary":
      return injected("branch_summary", asString(message.summary) ?? "");
    case "compactionSummary":
      return injected(SUMMARY_LABEL, asString(message.summary) ?? "");
    default:
      return undefined;
  }
}

function replyPieces(block: JsonObject): ItemDraft[] {
  if (block.type === "toolCall") {
    const text = JSON.stringify(block.arguments ?? {});
    return [{ category: "toolCalls", label: asString(block.name) ?? "tool", text, callId: asString(block.id) }];
  }
  if (block.type !== "thinking") return unlessEmpty({ category: "assistant", label: "reply", text: textIn([block]) });
  const text = asString(block.thinking) ?? "";
  // OpenAI's models send a summary of their reasoning, and the whole of it sealed.
  const withheld = text === "" || asString(block.thinkingSignature)?.includes("encrypted_content");
  return [{ category: "reasoning", label: "reasoning", text, withheld }];
}

function unlessEmpty(piece: ItemDraft): ItemDraft[] {
  return piece.text || piece.images ? [piece] : [];
}
