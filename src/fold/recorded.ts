// A recorded session in the terms of a fold: its items as entries, and its requests' cache and prices.

import { asObject, tryParseJson } from "../core/base/json.ts";
import type { Classifier } from "../hosts/api/actions.ts";
import type { Entry, EntryOf } from "../hosts/api/conversation.ts";
import { type Item, type ModelRequest, type Timeline, textOf } from "../hosts/api/timeline.ts";
import { hostById } from "../hosts/list.ts";
import type { Clean } from "../memory/clean.ts";
import { mapTexts } from "../memory/continuity/forgotten.ts";
import { argumentsOf, toolUseOf } from "../sessions/calls.ts";
import type { Analysis } from "../sessions/ledger/analysis.ts";
import { requestAt, spokenItems } from "../sessions/spoken.ts";
import { CACHE_SECONDS, cacheSecondsOf } from "./schedule.ts";

/** Hosts compact this far below the window, to leave room for a reply and for the summary. */
export const WINDOW_RESERVE_TOKENS = 33_000;
const TOKENS_PER_PRICE = 1e6;

/** A call with its result. `resultText` stands in for the recorded one. */
export function callEntry(
  classifier: Classifier,
  call: Item,
  result: Item,
  message: number,
  resultText = textOf(result) ?? "",
): EntryOf<"call"> {
  const input = asObject(tryParseJson(textOf(call) ?? ""));
  const outcome = { text: resultText, failed: result.failed, media: [] };
  const action = classifier.actionOf(call.label, input, outcome);
  return { kind: "call", message, id: call.callId ?? "", name: call.label, input, action, result: outcome };
}

/** Undefined for calls and results, and for what is no part of the conversation. */
export function textEntry(classifier: Classifier, item: Item, message: number): Entry | undefined {
  const text = (): string => textOf(item) ?? "";
  switch (item.category) {
    case "user":
      return { kind: "prompt", message, text: text(), media: [] };
    case "assistant":
      return { kind: "reply", message, text: text() };
    case "reasoning":
      return { kind: "thinking", message, text: text() };
    case "injected":
      return { kind: "attachment", message, text: text(), role: classifier.roleOf?.(text()) ?? "other" };
    default:
      return undefined;
  }
}

/** Its result's text is read from the record each time, so that a long session is never held in memory. */
function cleanCallEntry(timeline: Timeline, call: Item, result: Item, clean: Clean): EntryOf<"call"> | undefined {
  const { name, id = "", input: _, ...action } = toolUseOf(timeline, call, result);
  const { classifier } = hostById(timeline.host);
  const shown = (): string => textOf(result) ?? "";
  const isAnswer = action.kind === "question";
  if (result.failed && !isAnswer && classifier.outputOf(shown(), action).isRefusal) return undefined;
  // Only an edit's paths are wanted from its action, and its text is costly to clean.
  const slim = action.kind === "edit" ? { ...action, oldTexts: [], newText: undefined } : action;
  return {
    kind: "call",
    message: call.replyTo ?? -1,
    id,
    name,
    action: mapTexts(slim, clean),
    get input() {
      return mapTexts(argumentsOf(call), clean);
    },
    result: {
      failed: result.failed,
      media: [],
      get text() {
        return isAnswer ? clean(shown()) : shown();
      },
    },
  };
}

/**
 * What was said and done, from the item `firstItem` on. A call that was refused did nothing, and is left out.
 * `clean` has been applied to all but the tools' output.
 */
export function recordedEntries(timeline: Timeline, clean: Clean, firstItem = 0): Entry[] {
  const items = spokenItems(timeline);
  return items.flatMap((item, at): Entry | [] => {
    if (item.id < firstItem) return [];
    const message = item.replyTo ?? -1;
    const request = requestAt(timeline, items, at);
    const call = item.category === "toolResults" && timeline.items[item.callItem ?? -1];
    if (call) return cleanCallEntry(timeline, call, item, clean) ?? [];
    const text = clean(request?.text ?? (item.category === "assistant" ? (textOf(item) ?? "") : ""), {
      isReply: !request,
    });
    if (!text) return [];
    return request ? { kind: "prompt", message, text, media: [] } : { kind: "reply", message, text };
  });
}

/** For each request, how long the cache lasted after it. One that wrote nothing leaves the lifetime as it was. */
export function cacheLifetimes(requests: readonly ModelRequest[]): number[] {
  let seconds = CACHE_SECONDS.short;
  return requests.map(({ usage }) => {
    seconds = cacheSecondsOf(usage ?? {}) ?? seconds;
    return seconds;
  });
}

/** Whether the request before had left a cache that this one could have read. */
export function wasCacheAlive(requests: readonly ModelRequest[], index: number, lifetimes: readonly number[]): boolean {
  const [before, request] = [requests[index - 1], requests[index]];
  const idleSeconds = ((request?.time ?? 0) - (before?.time ?? 0)) / 1000;
  return before?.model === request?.model && idleSeconds <= (lifetimes[index - 1] ?? 0);
}

/** Dollars for one token. An unknown price is NaN, so that it spoils every sum that it enters. */
export function tokenPrices(
  { prices }: Analysis,
  request: ModelRequest,
  cacheSeconds = 0,
): { read: number; write: number; output: number } {
  const rates = prices.ratesOf(request);
  if (!rates) return { read: NaN, write: NaN, output: NaN };
  const cacheWrite = cacheSeconds > CACHE_SECONDS.short ? rates.longCacheWrite : rates.cacheWrite;
  const caches = request.usage?.cacheWriteTokens || request.usage?.cacheReadTokens;
  return {
    read: (caches ? rates.cacheRead : rates.input) / TOKENS_PER_PRICE,
    write: (caches ? cacheWrite : rates.input) / TOKENS_PER_PRICE,
    output: rates.output / TOKENS_PER_PRICE,
  };
}
