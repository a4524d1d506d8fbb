// What Claude Code adds to the user's side of a conversation. Its rows leave that out, so it is read from the
// messages as they are sent.
import { asArray, asObject, asString, type JsonObject } from "../../../core/base/json.ts";
import type { Media } from "../../api/conversation.ts";
import { classifier } from "../classify.ts";
import type { Row } from "./mod-api.ts";

const REMINDER_TAG = /<(\/?)system-reminder>/g;
const TYPED_DURING_TURN =
  /^The user sent a new message while you were working:\n([\s\S]*?)(?:\n\n(?:This is how Claude Code|IMPORTANT: After completing)[^\n]*)?$/;

/** The host writes this into the row of a tool search's result, where it looks like a prompt. */
export const TOOL_LOADED = "Tool loaded.";

/** Marks the `/compact` that `/fold` runs, and is the reason given for one that is put off. */
export const OUR_COMPACTION = "ctxkit fold";

/** Stands for the output of a hook that has said the same before a fold. */
export const OUTPUT_UNCHANGED = "The SessionStart hook's output is unchanged.";

/** The host adds each of these again when it finds it missing, or it applied only when it was added. */
const RENEWED = [
  "<total_tokens>",
  "# Environment\n",
  "You are powered by the model",
  "The following deferred tools are",
  "Available agent types for the Agent tool",
  "The following skills are available",
  "# MCP Server Instructions",
  "Codebase and user instructions are shown below",
  "As you answer the user's questions, you can use the following context",
  "Today's date is",
  "Attribution for git commits",
  TOOL_LOADED,
  OUTPUT_UNCHANGED,
  // The terminal counts a command among the messages while it runs.
  `/compact ${OUR_COMPACTION}`,
];

/** What lies between two messages of the model, apart from the rows. */
export interface Additions {
  /** Prompts that the user typed while the turn ran. */
  typed: string[];
  texts: string[];
  /** Those of `texts` that came outside a reminder. */
  bareTexts: Set<string>;
  /** The user's own images and documents. */
  media: Media[];
  mediaByCall: Map<string, Media[]>;
  /** The deferred tools that each call loaded. */
  loadsByCall: Map<string, string[]>;
}

export const asReminder = (text: string): string => `<system-reminder>\n${text}\n</system-reminder>`;
export const asTypedDuringTurn = (text: string): string =>
  asReminder(`The user sent a new message while you were working:\n${text}`);

/** A skill or a prompt may quote the tags, so in a reminder of several lines only a tag that starts a line counts. */
function splitReminders(text: string): { reminders: string[]; outside: string } {
  const reminders: string[] = [];
  let outside = "";
  let [from, opening, depth] = [0, 0, 0];
  for (const { 0: tag, 1: closes, index } of text.matchAll(REMINDER_TAG)) {
    if (depth === 0) {
      if (!closes) [opening, depth] = [index, 1];
      continue;
    }
    const start = opening + "<system-reminder>".length;
    const isQuoted = text[index - 1] !== "\n" || (!closes && text[index + tag.length] !== "\n");
    if (text[start] === "\n" && isQuoted) continue;
    depth += closes ? -1 : 1;
    if (depth > 0) continue;
    reminders.push(text.slice(start, index).replace(/^\n|\n$/g, ""));
    outside += text.slice(from, opening);
    from = index + tag.length;
  }
  return { reminders, outside: outside + text.slice(from) };
}

const remindersIn = (text: string): string[] => splitReminders(text).reminders;
const isRenewed = (text: string): boolean => RENEWED.some((start) => text.startsWith(start));

export const isOnlyReminders = (text: string): boolean => text !== "" && splitReminders(text).outside.trim() === "";

/** The prompts in a row of reminders that the user typed during a turn. */
export const typedIn = (text: string): string[] =>
  remindersIn(text).flatMap((reminder) => TYPED_DURING_TURN.exec(reminder)?.[1] ?? []);

/** Whether an earlier fold rebuilt the row's text from attachments. Any other row of reminders came as a prompt. */
export function isRebuilt({ text, toolResults = [] }: Row): boolean {
  const isAttachment = (reminder: string): boolean =>
    TYPED_DURING_TURN.test(reminder) ||
    isRenewed(reminder) ||
    !["other", "report"].includes(classifier.roleOf(reminder));
  return isOnlyReminders(text) && (toolResults.length > 0 || remindersIn(text).some(isAttachment));
}

/** A result's content is a string or a list of blocks. */
export function blocksOf(content: unknown): JsonObject[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : asArray(content).map(asObject);
}

function mediaIn(blocks: readonly JsonObject[]): Media[] {
  return blocks.flatMap(({ source }) => {
    const { media_type: type, data } = asObject(source);
    return typeof data === "string" ? { type: asString(type) ?? "", data } : [];
  });
}

/** `blocks` are those of the sent messages, and `rows` the stored ones that they were made from. */
export function additionsIn(blocks: readonly JsonObject[], rows: readonly Row[]): Additions {
  const additions: Additions = {
    typed: [],
    texts: [],
    bareTexts: new Set(),
    media: mediaIn(blocks),
    mediaByCall: new Map(),
    loadsByCall: new Map(),
  };
  const results = new Map(
    rows.flatMap(({ toolResults = [] }) => toolResults).map((each) => [each.tool_use_id, each.text]),
  );
  const prompts = rows.filter((row) => !isRebuilt(row)).map(({ text }) => text);
  const add = (text: string): void => {
    const typed = TYPED_DURING_TURN.exec(text)?.[1];
    if (typed !== undefined) additions.typed.push(typed);
    else if (text.trim() && !isRenewed(text)) additions.texts.push(text);
  };
  const addBlockText = (text: string): void => {
    if (!isOnlyReminders(text)) additions.bareTexts.add(text);
    for (const piece of isOnlyReminders(text) ? remindersIn(text) : [text]) add(piece);
  };
  for (const block of blocks) {
    const text = asString(block.text)?.trim();
    if (text && !prompts.some((prompt) => prompt.includes(text))) addBlockText(text);
    if (block.type !== "tool_result") continue;
    const [id, parts] = [String(block.tool_use_id), blocksOf(block.content)];
    additions.mediaByCall.set(id, mediaIn(parts));
    additions.loadsByCall.set(
      id,
      parts.flatMap(({ tool_name }) => asString(tool_name) ?? []),
    );
    // The host appends reminders to a result. One that the tool itself printed is output, whatever it claims to be.
    const printed = (results.get(id) ?? "").trim();
    const sent = parts.map((part) => asString(part.text) ?? "").join("\n");
    for (const piece of remindersIn(sent.replace(printed, () => ""))) if (!printed.includes(piece)) add(piece);
  }
  return additions;
}
