// What a fold keeps whole: the newest work, and the images of the newest prompts. The mod loads this too, so it uses
// no Node API.
import { groupBy } from "../core/base/group-by.ts";
import type { Entry } from "../hosts/api/conversation.ts";
import { weigh } from "../hosts/api/estimate.ts";
import { callsIn, pathsOf, textOf } from "./entries.ts";

/** What a fold keeps whole, at the least. Dense text reaches the tokens first, and prose the bytes. */
export const NEWEST_WORK_BYTES = 20_000;
const NEWEST_WORK_TOKENS = 6000;
const NEWEST_TURNS = 2;

/** A file's weight halves with each so many calls since it was used. */
const HALF_LIFE_CALLS = 25;
const READ_WEIGHT = 0.4;

const isWork = ({ kind }: Entry): boolean => kind === "prompt" || kind === "reply" || kind === "call";

/** How much more is kept at a level of caution. */
export const scaleAt = (caution: number): number => 1 + caution / 2;

/** The index at which the newest work starts. It holds the model's last message, whose results are unanswered. */
export function startOfNewestWork(entries: readonly Entry[], caution: number): number {
  const scale = scaleAt(caution);
  const lastReply = entries.findLastIndex(({ kind }) => kind === "reply" || kind === "call");
  let [bytes, tokens] = [0, 0];
  for (let at = entries.length - 1; at >= 0; at--) {
    const entry = entries[at] as Entry;
    if (entry.kind === "record" || (entry.kind === "prompt" && entry.isPinned)) return at + 1;
    const text = isWork(entry) ? textOf(entry) : "";
    bytes += new TextEncoder().encode(text).length;
    tokens += weigh(text);
    const isEnough = bytes >= NEWEST_WORK_BYTES * scale && tokens >= NEWEST_WORK_TOKENS * scale;
    if (isEnough && at <= lastReply && entries[at - 1]?.message !== entry.message) return at;
  }
  return 0;
}

export const newestWorkOf = (entries: readonly Entry[], caution: number): Entry[] =>
  entries.slice(startOfNewestWork(entries, caution)).filter(isWork);

/** Whether the provider would still find the cached opening behind this work. A call and its result are two blocks. */
export function reachesOpening(newest: readonly Entry[], maxBlocks: number): boolean {
  return newest.length + callsIn(newest).length <= maxBlocks;
}

/**
 * The prompts of the newest turns that came with an image or a document. Commands and interruptions share the message
 * of the next prompt: they are no turns, and which part of a message holds its image is not known.
 */
export function promptsWithMedia(entries: readonly Entry[]): Entry[] {
  const prompts = entries.filter((entry) => entry.kind === "prompt");
  const turns = [...groupBy(prompts, ({ message }) => message).values()].slice(-NEWEST_TURNS);
  return turns.filter((turn) => turn.some(({ media }) => media.length > 0)).flat();
}

/** The files that the agent has used, those that it is likeliest to come back to first. */
export function filesByUse(entries: readonly Entry[]): string[] {
  const weights = new Map<string, number>();
  const calls = callsIn(entries);
  calls.forEach((call, at) => {
    const weight = (call.action.kind === "edit" ? 1 : READ_WEIGHT) * 0.5 ** ((calls.length - at) / HALF_LIFE_CALLS);
    for (const path of pathsOf(call)) weights.set(path, (weights.get(path) ?? 0) + weight);
  });
  return [...weights].sort((a, b) => b[1] - a[1]).map(([path]) => path);
}
