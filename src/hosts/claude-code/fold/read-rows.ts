// Claude Code's live conversation as entries. Its rows hold the prompts, replies and results, and the messages as
// sent hold the rest, so the two are read side by side.

import { asString, type JsonObject } from "../../../core/base/json.ts";
import type { AttachmentRole } from "../../api/actions.ts";
import { type Entry, type EntryOf, isRecordText } from "../../api/conversation.ts";
import { classifier } from "../classify.ts";
import { type Additions, additionsIn, isOnlyReminders, isRebuilt, OUR_COMPACTION, TOOL_LOADED } from "./attachments.ts";
import type { ApiMessage, Row } from "./mod-api.ts";

/** What the model is shown to have said between the first prompt and the record, which would merge otherwise. */
export const BRIDGE = "The work since then is in the record that follows.";
const PROMPT_COMMAND = "<command-message>";
const COMMAND_OUTPUT = /^<(?:local-command-std|bash-std)/;
const FOLD_COMMAND = new RegExp(
  `^<command-name>/(?:fold</command-name>|compact</command-name>.*<command-args>${OUR_COMPACTION}</command-args>)`,
  "s",
);
/** The opening of a conversation stays for good, so one with more than this of its own is folded like the rest. */
const MAX_PINNED_LENGTH = 24_000;
const MAX_PINNED_MEDIA = 2;

export interface LiveConversation {
  entries: Entry[];
  /** The stored row of an entry, where keeping the entry means keeping that row. */
  rows: Map<Entry, Row>;
  /** Attachments that come back by themselves with the row of their prompt. */
  attachedToRows: Set<Entry>;
  loadedTools: string[];
  /** What the host attached to an opening that stays. */
  openingTexts: string[];
}

/** The model's rows, and the user's side that follows them. The first exchange has only the user's side. */
interface Exchange {
  replies: Row[];
  answers: Row[];
  /** The blocks of the sent messages. */
  sentReplies: JsonObject[];
  sentAnswers: JsonObject[];
}

const holds = ({ text, toolUses }: Row, { type, id, text: sent }: JsonObject): boolean =>
  type === "tool_use"
    ? toolUses.some(({ tool_use_id }) => tool_use_id === id)
    : type === "text" && text.includes(String(sent).trim());

function exchangesOf(rows: readonly Row[], sent: readonly ApiMessage[]): Exchange[] {
  const empty = (): Exchange => ({ replies: [], answers: [], sentReplies: [], sentAnswers: [] });
  const exchanges = [empty()];
  const messageOfCall = new Map(sent.flatMap(({ content }, at) => content.map(({ id }) => [id, at])));
  const messageOf = (row: Row | undefined): number | undefined =>
    row?.toolUses[0] && messageOfCall.get(row.toolUses[0].tool_use_id);
  for (const row of rows) {
    const current = exchanges.at(-1) as Exchange;
    // The host starts a tool while the reply still streams, so a result can come before the reply's next call.
    const isSameReply =
      messageOf(row) !== undefined && messageOf(row) === messageOf(current.replies.findLast(messageOf));
    const isNew = exchanges.length === 1 || (current.answers.length > 0 && !isSameReply);
    if (row.role === "assistant" && isNew) exchanges.push(empty());
    (exchanges.at(-1) as Exchange)[row.role === "assistant" ? "replies" : "answers"].push(row);
  }
  let at = 0;
  let isNextReply = false;
  for (const { role, content } of sent) {
    const block = content.find(({ type }) => type === "tool_use") ?? content.find(({ type }) => type === "text");
    const hasBlock = (exchange: Exchange, index: number): boolean =>
      index >= at + Number(isNextReply) && exchange.replies.some((row) => block && holds(row, block));
    if (role === "assistant") at = Math.max(at, exchanges.findIndex(hasBlock));
    const exchange = exchanges[at] as Exchange;
    exchange[role === "assistant" ? "sentReplies" : "sentAnswers"].push(...content);
    isNextReply = role === "user" && exchange.answers.some(({ text }) => text !== "");
  }
  return exchanges;
}

function repliesOf({ replies, answers, sentReplies }: Exchange, additions: Additions, message: number): Entry[] {
  const results = new Map(
    answers.flatMap(({ toolResults = [] }) => toolResults).map((each) => [each.tool_use_id, each]),
  );
  const callOf = ({ tool_use_id: id, tool: name, input }: Row["toolUses"][number]): EntryOf<"call">[] => {
    const answer = results.get(id);
    if (!answer) return [];
    const loads = additions.loadsByCall.get(id) ?? [];
    const text = answer.text || (loads.length > 0 ? `Loaded ${loads.join(", ")}` : "");
    const result = { text, failed: answer.isError, media: additions.mediaByCall.get(id) ?? [] };
    return [{ kind: "call", message, id, name, input, result, action: classifier.actionOf(name, input, result) }];
  };
  // Thinking, and the blocks of tools that the provider ran, cannot be rebuilt.
  const unkeepable = sentReplies
    .filter(({ type }) => type !== "text" && type !== "tool_use" && type !== "redacted_thinking")
    .map(
      (block): Entry => ({
        kind: "thinking",
        message,
        text: asString(block.thinking) ?? JSON.stringify(block),
        hiddenBytes: asString(block.signature)?.length,
      }),
    );
  const said = replies.flatMap(({ text, toolUses }): Entry[] => [
    ...(text && text !== BRIDGE ? [{ kind: "reply", message, text } as const] : []),
    ...toolUses.flatMap(callOf),
  ]);
  return [...unkeepable, ...said];
}

/** Whether a row holds more than results and the host's notes on them. One with neither text nor results is an image. */
function isWritten(row: Row): boolean {
  const { text, toolResults = [] } = row;
  if (isRebuilt(row)) return false;
  return toolResults.length === 0 || (text !== "" && text.trim() !== TOOL_LOADED);
}

/** `/fold`, the `/compact` that it runs and their output say nothing to the model, so no record keeps them. */
function isOfFoldCommand({ text }: Row, previous: Row | undefined): boolean {
  return FOLD_COMMAND.test(COMMAND_OUTPUT.test(text) ? (previous?.text ?? "") : text);
}

/** The text of a slash command's file has no mark of its own, and is known by the prompt that it follows. */
function roleAfter(prompts: readonly Row[], { bareTexts }: Additions, text: string): AttachmentRole {
  const role = classifier.roleOf(text);
  const followsCommand = bareTexts.has(text) && prompts.some((prompt) => prompt.text.startsWith(PROMPT_COMMAND));
  return role === "other" && followsCommand ? "skill" : role;
}

function entryOfRow(row: Row, previous: Row | undefined, message: number): Entry {
  const { text } = row;
  if (isOfFoldCommand(row, previous)) return { kind: "attachment", message, role: "other", text };
  if (isRecordText(text)) return { kind: "record", message, text };
  const role = classifier.roleOf(text);
  const isFromHost = role === "report" || role === "recap" || COMMAND_OUTPUT.test(text) || isOnlyReminders(text);
  return isFromHost
    ? { kind: "attachment", message, role, text, opensTurn: true }
    : { kind: "prompt", message, text, media: [] };
}

/**
 * The opening's rows carry the host's own preamble: the environment, the instruction files and the lists of skills
 * and tools. Without them, the first request after a fold would lack most of that.
 */
function canPin(opening: readonly Row[], { texts, media }: Additions): boolean {
  const own = [...opening.map(({ text }) => text), ...texts.filter((text) => classifier.roleOf(text) === "other")];
  const isSmall = own.join("").length <= MAX_PINNED_LENGTH && media.length <= MAX_PINNED_MEDIA;
  return isSmall && !opening.some(({ text }) => isRecordText(text));
}

export function readRows(rows: readonly Row[], sent: readonly ApiMessage[]): LiveConversation {
  const live: LiveConversation = {
    entries: [],
    rows: new Map(),
    attachedToRows: new Set(),
    loadedTools: [],
    openingTexts: [],
  };
  exchangesOf(rows, sent).forEach((exchange, index) => {
    const additions = additionsIn(exchange.sentAnswers, exchange.answers);
    const hasResults = exchange.answers.some(({ toolResults = [] }) => toolResults.length > 0);
    const written = exchange.answers.filter(isWritten);
    const [replyNumber, promptNumber] = [2 * index, 2 * index + 1];
    const isPinned = index === 0 && canPin(written, additions);
    if (isPinned) live.openingTexts = additions.texts;
    const ofRows = written.map((row, at) => {
      const entry: Entry = isPinned
        ? { kind: "prompt", message: promptNumber, text: row.text, media: [], isPinned }
        : entryOfRow(row, written[at - 1], promptNumber);
      // A row of results that keeps its handle undoes the fold when the session is resumed.
      if (!row.toolResults?.length) live.rows.set(entry, row);
      return entry;
    });
    const followsPrompt = !hasResults && ofRows.some(({ kind }) => kind !== "record");
    const message = followsPrompt ? promptNumber : replyNumber;
    const typed = additions.typed.map((text): Entry => ({ kind: "prompt", message: replyNumber, text, media: [] }));
    const attached = (isPinned ? [] : additions.texts).map(
      (text): Entry => ({ kind: "attachment", message, role: roleAfter(written, additions, text), text }),
    );
    if (followsPrompt) for (const entry of attached) live.attachedToRows.add(entry);
    const answers = followsPrompt ? [...typed, ...ofRows, ...attached] : [...typed, ...attached, ...ofRows];
    // Whatever shares a message with the record came after it.
    answers.sort((a, b) => Number(b.kind === "record") - Number(a.kind === "record"));
    answers.findLast((entry) => entry.kind === "prompt")?.media.push(...additions.media);
    live.entries.push(...repliesOf(exchange, additions, replyNumber), ...answers);
    live.loadedTools.push(...[...additions.loadsByCall.values()].flat());
  });
  return { ...live, loadedTools: [...new Set(live.loadedTools)] };
}
