import { asString, type JsonObject } from "../../../core/base/json.ts";
import { asCount, asTime } from "../../sessions/json.ts";
import { type RolloutHeader, unwrap } from "./header.ts";

/** Copied rows are written in one burst; the pause for a user or a model is longer than this. */
const BURST_GAP_MS = 1000;
const TIME_ORDERED_ID = /^[\da-f]{8}-[\da-f]{4}-7/;

/**
 * What tells the rows that a fork copied from its parent, usage and all, from its own, as plain JSON. The fields that say
 * so have changed between versions; the best that a file has decides, and the parent's file is not needed.
 */
export interface CopiedRows extends Pick<RolloutHeader, "id" | "parentId" | "isFork" | "firstOwnOrdinal"> {
  state: "undecided" | "copying" | "spawned" | "own";
  hasIds: boolean;
  latestTime: number;
}

export function copiedRowsAfter({ id, parentId, isFork, firstOwnOrdinal, base, time }: RolloutHeader): CopiedRows {
  const state = isFork && !base ? "copying" : "undecided";
  return { id, parentId, isFork, firstOwnOrdinal, state, hasIds: false, latestTime: time ?? 0 };
}

/** Ask about each row after the header, in order. */
export function isCopied(rows: CopiedRows, record: JsonObject): boolean {
  const { id, parentId, firstOwnOrdinal } = rows;
  const ordinal = asCount(record.ordinal);
  if (firstOwnOrdinal !== undefined && ordinal !== undefined) return ordinal < firstOwnOrdinal;
  if (rows.state === "own") return false;
  const { type, payload } = unwrap(record);
  if (rows.state === "undecided") {
    const unmarked = parentId ? "spawned" : "own";
    rows.state = type === "session_meta" && payload.id !== id ? "copying" : unmarked;
  }
  if (rows.state !== "own" && isOwn(rows, payload, asTime(record.timestamp))) rows.state = "own";
  // A subagent's own prompt comes in its opening burst too, but no reply of its own can have been billed by then.
  if (rows.state === "spawned") return type === "token_usage_record" || payload.type === "token_count";
  return rows.state === "copying";
}

function isOwn(rows: CopiedRows, payload: JsonObject, time: number | undefined): boolean {
  const { id } = rows;
  if (payload.thread_id === id && payload.type === "thread_settings_applied") return true;
  const turnId = asString(payload.turn_id);
  if (turnId && TIME_ORDERED_ID.test(turnId) && TIME_ORDERED_ID.test(id)) {
    rows.hasIds = true;
    return turnId > id;
  }
  if (rows.hasIds || time === undefined) return false;
  const pauseMs = time - rows.latestTime;
  rows.latestTime = Math.max(rows.latestTime, time);
  return pauseMs >= BURST_GAP_MS;
}
