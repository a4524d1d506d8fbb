// Replay assumes that the agent would have acted the same. This is the test of that.
import { isObject } from "../../base/json.ts";
import { type Item, textOf } from "../../inspect/timeline.ts";
import type { RecordedCall } from "../calls.ts";
import type { Conversation } from "../conversation.ts";
import type { Digest } from "../digest.ts";

const NEXT_REQUESTS = 5;
/** Paths are split, since a digest may list a file's name under its folder. */
const WORD = /[\p{L}\p{N}_][\p{L}\p{N}_.-]{2,}[\p{L}\p{N}_]/gu;
/** A word that could not have been guessed: with a digit, a mark or an inner capital, in Chinese, or long. */
const SPECIFIC = /[\d_.\p{Script=Han}-]|\p{Ll}\p{Lu}|.{8}/u;
/** Arguments that hold the agent's own prose. */
const PROSE_ARGUMENTS = new Set(["description", "prompt", "todos", "justification", "plan"]);

export interface Miss {
  words: string[];
  /** The index of the request that first needed one of them. */
  index: number;
}

function valuesIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(valuesIn);
  if (!isObject(value)) return [String(value)];
  return Object.entries(value).flatMap(([key, each]) => (PROSE_ARGUMENTS.has(key) ? [] : valuesIn(each)));
}

function wordsUsedBy({ tool, edits }: RecordedCall): string[] {
  const given = tool.kind === "shell" ? [tool.command] : valuesIn(tool.input);
  // An edit's text is the agent's own, so only its path counts.
  const values = edits.length > 0 ? edits : given;
  return (values.join(" ").match(WORD) ?? []).filter((word) => SPECIFIC.test(word));
}

/** Those of the words that nothing in the request would still have shown. */
function unknownAt(
  { timeline, ledger }: Conversation,
  index: number,
  words: readonly string[],
  digests: ReadonlyMap<Item, Digest>,
): string[] {
  let unknown = [...words];
  for (const item of timeline.items) {
    if (unknown.length === 0) break;
    const text = ledger.isCarried(item, index) ? (digests.get(item)?.text ?? textOf(item) ?? "") : "";
    unknown = unknown.filter((word) => !text.includes(word));
  }
  return unknown;
}

/** What the calls after the one at `position` took from its result, and could not have taken from its digest. */
export function missedAfter(
  conversation: Conversation,
  position: number,
  digests: ReadonlyMap<Item, Digest>,
): Miss | undefined {
  const { calls, ledger } = conversation;
  const { result, index: arrival } = calls[position] as RecordedCall;
  const { original, text } = digests.get(result) as Digest;
  for (let at = position + 1; at < calls.length; at++) {
    const next = calls[at] as RecordedCall;
    const index = next.call.replyTo ?? next.index - 1;
    if (index >= arrival + NEXT_REQUESTS) break;
    if (!ledger.isCarried(result, index)) continue;
    const dropped = [...new Set(wordsUsedBy(next))].filter((word) => !text.includes(word) && original.includes(word));
    const words = unknownAt(conversation, index, dropped, digests);
    if (words.length > 0) return { words, index };
  }
  return undefined;
}
