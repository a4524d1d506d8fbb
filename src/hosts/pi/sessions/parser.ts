import { asObject, asString, isObject, type JsonObject } from "../../../core/base/json.ts";
import { tr } from "../../../core/base/language.ts";
import type { ItemDraft } from "../../api/item.ts";
import type { SavedFold } from "../../api/saved-fold.ts";
import type { ModelCall, Timeline } from "../../api/timeline.ts";
import { TimelineBuilder } from "../../api/timeline-builder.ts";
import { noteUnknownType, type RecordParser } from "../../sessions/follow.ts";
import { asCount, asObjects } from "../../sessions/json.ts";
import type { Line } from "../../sessions/json-lines.ts";
import { foldIn, isAbandoned, isSummary, messageIdOf, textIn } from "../messages.ts";
import { type Billing, billRow } from "./billing.ts";
import { MESSAGE_ROWS, messageIn, piecesAt, piecesOf, textOfPiece } from "./pieces.ts";
import { contextAt, type TreeRow } from "./tree.ts";

/** Rows that change nothing that the model reads. The second line is oh-my-pi's. */
const SILENT_ROWS: readonly unknown[] = [
  ...["compaction", "custom", "label", "model_change", "session_info", "thinking_level_change", "usage"],
  ...["mcp_tool_selection", "mode_change", "service_tier_change", "session_init", "title_change", "ttsr_injection"],
];
const PROMPT_GAP = "system prompt and tool definitions";

/** The name that a row gives its session. */
export function nameIn(row: JsonObject): string | undefined {
  return asString(row.type === "session_info" ? row.name : row.title)?.trim() || undefined;
}

/** Replays a session of pi or oh-my-pi, in any format, into a timeline. */
export class SessionParser implements RecordParser {
  readonly #builder = new TimelineBuilder("pi");
  readonly #billing: Billing;
  readonly #rows = new Map<string, TreeRow>();
  readonly #sections = new Map<string, string>();
  readonly #tools = new Map<string, string>();
  #leaf: TreeRow | undefined;

  constructor(path: string) {
    this.#billing = { path, model: "" };
  }

  get timeline(): Timeline {
    return this.#builder.timeline;
  }

  read(row: JsonObject, line: Line): void {
    const call = billRow(this.#billing, row);
    if (call?.purpose) this.timeline.auxiliary.push({ ...call, purpose: call.purpose });
    this.timeline.title = nameIn(row) ?? this.timeline.title;
    this.#builder.time = this.#billing.time;
    if (row.type === "session") this.timeline.cwd = asString(row.cwd);
    else if (row.type !== "title") {
      this.#readRow(row, this.#attach(row), line, call);
      if (this.#billing.forkedAt !== undefined) this.#builder.markEarlier();
    }
  }

  /** The first format has no ids: rows go by their position, and each follows the last. So does one whose parent is lost. */
  #attach(row: JsonObject): TreeRow {
    const named = this.#rows.get(asString(row.parentId) ?? "");
    const parent = row.parentId === null ? undefined : (named ?? this.#leaf);
    if (parent !== this.#leaf) this.#builder.rewind(contextAt(parent));
    this.#leaf = { id: asString(row.id) ?? String(this.#rows.size + 1), parent, items: [], thinking: [] };
    this.#rows.set(this.#leaf.id, this.#leaf);
    return this.#leaf;
  }

  #readRow(row: JsonObject, node: TreeRow, line: Line, call: ModelCall | undefined): void {
    const fold = foldIn(row);
    if (fold) this.#readFold(fold, node, line);
    else if (isSummary(row)) this.#readCompaction(row, node, line);
    else if (MESSAGE_ROWS.includes(row.type)) this.#readMessage(row, node, line, call);
    else if (row.type === "context_edit") this.#readEdit(row, node);
    else if (!SILENT_ROWS.includes(row.type)) noteUnknownType(this.timeline, row.type);
  }

  #readMessage(row: JsonObject, node: TreeRow, line: Line, call: ModelCall | undefined): void {
    const message = messageIn(row);
    const { role, toolCallId, customType } = message;
    node.messageId = role === "toolResult" ? nearestMessageId(node) : messageIdOf(message);
    node.envelope = { role, toolCallId, customType };
    const pieces = piecesAt(row, line);
    if (role === "system") this.#readSystem(message);
    else if (!pieces) noteUnknownType(this.timeline, role);
    else if (role === "assistant") this.#readReply(message, node, pieces, call);
    else this.#add(node, pieces);
  }

  #readReply(message: JsonObject, node: TreeRow, pieces: readonly ItemDraft[], call: ModelCall | undefined): void {
    if (call) this.#builder.setGap(PROMPT_GAP, this.#sections.size === 0 ? unrecordedPrompt() : undefined);
    const replyTo = call && this.#builder.request(call).index;
    if (!isAbandoned(message)) this.#add(node, pieces, replyTo);
  }

  /** The first has the whole prompt and all tools, and later ones the changes. */
  #readSystem({ content, sections, toolsAdded, toolsRemoved }: JsonObject): void {
    if (textIn(content)) this.#sections.set("", textIn(content));
    for (const [name, text] of Object.entries(asObject(sections))) {
      if (typeof text === "string") this.#sections.set(name, text);
      else this.#sections.delete(name);
    }
    for (const { name } of asObjects(toolsRemoved)) this.#tools.delete(String(name));
    for (const tool of asObjects(toolsAdded)) this.#tools.set(String(tool.name), JSON.stringify(tool));
    this.#builder.setSystem([[...this.#sections.values()].join("\n\n")]);
    this.#builder.setTools([...this.#tools].map(([name, text]) => ({ name, text })));
  }

  #readCompaction(row: JsonObject, node: TreeRow, line: Line): void {
    node.compaction = { firstKeptId: String(row.firstKeptEntryId ?? row.firstKeptEntryIndex) };
    const kept = contextAt(node);
    const event = this.#builder.compact({ status: "completed", tokensBefore: asCount(row.tokensBefore) }, kept);
    this.#builder.restore(kept);
    this.#add(node, piecesAt(row, line) ?? []);
    [event.item] = node.items;
  }

  #readFold(fold: SavedFold, node: TreeRow, line: Line): void {
    node.fold = { keptIds: fold.keptIds };
    this.#builder.fold({ text: fold.record, body: line.body(textOfPiece) }, undefined, contextAt(node));
    node.items = [this.timeline.items.length - 1];
  }

  #readEdit({ targetId, replacement }: JsonObject, node: TreeRow): void {
    node.edit = { targetId: String(targetId) };
    const envelope = this.#rows.get(node.edit.targetId)?.envelope;
    if (isObject(replacement)) this.#add(node, piecesOf({ ...envelope, content: blocksOf(replacement.content) }) ?? []);
    const carried = new Set(contextAt(node));
    this.#builder.remove(this.#builder.conversation().filter((id) => !carried.has(id)));
  }

  #add(node: TreeRow, pieces: readonly ItemDraft[], replyTo?: number): void {
    const items = pieces.map((piece) => this.#builder.add({ ...piece, replyTo }));
    node.items = items.map(({ id }) => id);
    node.thinking = items.filter(({ category }) => category === "reasoning").map(({ id }) => id);
    this.timeline.title ??= items.find(({ category }) => category === "user")?.preview;
  }
}

const blocksOf = (content: unknown): unknown =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

function nearestMessageId({ parent }: TreeRow): string | undefined {
  return parent && (parent.messageId ?? nearestMessageId(parent));
}

function unrecordedPrompt(): { reason: string } {
  return {
    reason: tr(
      "This session's file holds neither the system prompt nor the tools' definitions.",
      "此会话的文件中没有系统提示词和工具定义。",
    ),
  };
}
