// Which of a log's events were paid for in its session. The reader and the usage scan share it.
import { asObject, asString, type JsonObject } from "../../../core/base/json.ts";
import { asCount, asTime } from "../../sessions/json.ts";
import type { LoggedCall } from "../../sessions/scan-logs.ts";
import { usageInStream, usageOf, usageOfReply } from "../events.ts";
import { headerIn } from "./logs.ts";

/** Plain JSON. */
export interface Billing {
  model: string;
  provider?: string | undefined;
  time?: number | undefined;
  /** Set while the events are those that a fork copied. */
  seed?: { length: number; forkedAt: number; hasEnded: boolean } | undefined;
}

/** Give it each event in order. Returns the call that this session made for the event, if any. */
export function billEvent(billing: Billing, event: JsonObject): LoggedCall | undefined {
  billing.time = asTime(event.time) ?? billing.time;
  if (event.type === "session") billing.seed = seedAfter(event);
  else if (billing.seed && !isInSeed(billing.seed, event)) billing.seed = undefined;
  // What holds for later requests counts even where it was inherited.
  if (event.type === "request/header") {
    const config = asObject(asObject(asObject(event.data).header).config);
    billing.model = asString(config.model) ?? billing.model;
    billing.provider = asString(config.provider) ?? billing.provider;
  }
  return billing.seed ? undefined : callIn(billing, event);
}

function seedAfter(row: JsonObject): Billing["seed"] {
  const { seedLength: length = 0, isSeeded, createdAt: forkedAt = 0 } = headerIn(row) ?? {};
  return length > 0 || isSeeded ? { length, forkedAt, hasEnded: false } : undefined;
}

/** A fork of a fork copies its parent's end mark too, but copies keep their times, which precede the fork. */
function isInSeed(seed: NonNullable<Billing["seed"]>, event: JsonObject): boolean {
  if (seed.length > 0) return (asCount(event.seq) ?? 0) < seed.length;
  if (event.type === "session/end-seed" && asObject(event.data).inherited) seed.hasEnded = true;
  return !seed.hasEnded || (asTime(event.time) ?? seed.forkedAt) < seed.forkedAt;
}

function callIn({ model, provider, time }: Billing, event: JsonObject): LoggedCall | undefined {
  const data = asObject(event.data);
  switch (event.type) {
    case "assistant/message": {
      const usage = usageOfReply(data);
      // A reply that the user cut short before its usage came is context, but no request.
      if (event.surfaceOp !== "append" || (!usage && data.interrupted)) return undefined;
      return { model: asString(asObject(asObject(data.message).source).model) ?? model, provider, usage, time };
    }
    case "compaction/summary":
      return { purpose: "compaction", model: asString(data.model) ?? model, usage: usageOf(data.usage), time };
    case "session/title-llm-request":
      return { purpose: "title", model: asString(asObject(data.route).model) ?? model, usage: undefined, time };
    case "assistant/attempt": {
      const usage = usageInStream(data.stream);
      return usage && { purpose: "failed attempt", model, usage, time };
    }
    default:
      return undefined;
  }
}
