// A session reduced to its model calls. It is plain JSON and holds no text, so it can be kept after the record is gone.
import type { ModelCall, Timeline, Usage } from "../api/timeline.ts";

export interface BilledCall extends ModelCall {
  usage: Usage;
  /** `""` in the main conversation, a subagent's id in its own, and absent for a call outside any conversation. */
  conversation?: string | undefined;
  /** The conversation began with another session's history, so its first request is more than its fixed part. */
  inherits?: boolean | undefined;
  /** It is known to have been paid for in another session. */
  isCopy?: boolean | undefined;
  /** It is what the host's running total holds beyond the other calls. A fork's total may carry on from its parent's. */
  isRemainder?: boolean | undefined;
}

export interface SessionBill {
  /** In the order first seen, by an id that a call keeps when its record grows or is copied. */
  calls: Map<string, BilledCall>;
  /** Where a host's `scanUsage` stopped, in its own terms. */
  cursor?: unknown;
}

type Place = Pick<BilledCall, "conversation" | "inherits" | "isCopy">;

/** Calls of every host have one shape, so that V8 compiles the code that prices them only once. */
export function billedCall(call: ModelCall, usage: Usage, { conversation, inherits, isCopy }: Place): BilledCall {
  const { model, provider, tier, branch, time, costUsd } = call;
  return { model, provider, tier, branch, time, usage, costUsd, conversation, inherits, isCopy };
}

function* callsIn(timeline: Timeline, conversation: string): Generator<[ModelCall, Place]> {
  const inherits = timeline.items.some(({ earlier }) => earlier) || undefined;
  for (const request of timeline.requests) yield [request, { conversation, inherits }];
  for (const call of timeline.auxiliary) yield [call, {}];
  for (const agent of timeline.subagents) yield* callsIn(agent.timeline, agent.id);
}

/** As `String`, whose results V8 puts straight into its old heap, where those of every call would pile up. */
export const digitsOf = (figure: number | undefined): string => String(JSON.stringify(figure));

/** A copy of a call has the same time and size. One with no time is known only by its place in its session. */
export function callName(sessionId: string, { time, model, usage }: ModelCall): string {
  return time === undefined ? `${sessionId} ${model}` : `${digitsOf(time)} ${model} ${digitsOf(usage?.inputTokens)}`;
}

export function addCallsOf(timeline: Timeline, sessionId: string, { calls }: SessionBill): void {
  const repeats = new Map<string, number>();
  for (const [call, place] of callsIn(timeline, "")) {
    if (!call.usage) continue;
    const name = callName(sessionId, call);
    const repeat = repeats.get(name) ?? 0;
    repeats.set(name, repeat + 1);
    const id = `${name} ${repeat}`;
    const billed = billedCall(call, call.usage, place);
    billed.time ??= calls.get(id)?.time;
    calls.set(id, billed);
  }
}
