// Which of a session's rows were paid for in it. The reader and the usage scan share it.
import { dirname, join, win32 } from "node:path";
import { asNumber, asObject, asString, type JsonObject } from "../../../core/base/json.ts";
import { statOf } from "../../sessions/files.ts";
import { asTime } from "../../sessions/json.ts";
import type { LoggedCall } from "../../sessions/scan-logs.ts";
import { isAbandoned, isSummary, usageIn } from "../messages.ts";
import { MESSAGE_ROWS, messageIn } from "./pieces.ts";

/** Plain JSON. */
export interface Billing {
  readonly path: string;
  /** The model of the latest reply. */
  model: string;
  time?: number | undefined;
  /** Set while the rows are those that a fork copied, which are older than the fork. */
  forkedAt?: number | undefined;
}

/** Give it each row in order. Returns the call that this session made for the row, if any. */
export function billRow(billing: Billing, row: JsonObject): LoggedCall | undefined {
  billing.time = asTime(row.timestamp) ?? billing.time;
  if (row.type === "session") billing.forkedAt = hasParent(row, billing.path) ? asTime(row.timestamp) : undefined;
  else if (row.type !== "title" && (billing.time ?? 0) > (billing.forkedAt ?? 0)) billing.forkedAt = undefined;
  const call = MESSAGE_ROWS.includes(row.type) ? callOfMessage(billing, row) : callOfRow(billing, row);
  return billing.forkedAt === undefined ? call : undefined;
}

/** A fork's copied requests are counted in its parent, or in the fork if the parent is gone. */
function hasParent(header: JsonObject, path: string): boolean {
  const parent = asString(header.parentSession ?? header.branchedFrom);
  return Boolean(parent && (statOf(parent) ?? statOf(join(dirname(path), win32.basename(parent)))));
}

function callOfRow(billing: Billing, row: JsonObject): LoggedCall | undefined {
  if (row.type === "usage") return callIn(billing, row, asString(row.kind) || "other");
  // An extension's own summary may have cost nothing.
  return isSummary(row) && (row.usage || !row.fromHook) ? callIn(billing, row, "compaction") : undefined;
}

function callOfMessage(billing: Billing, row: JsonObject): LoggedCall | undefined {
  const message = messageIn(row);
  if (message.role !== "assistant") {
    return usageIn(message.usage) && callIn(billing, message, asString(message.toolName) || String(row.type));
  }
  billing.model = asString(message.model) ?? billing.model;
  const call = callIn(billing, message);
  // A message's own time is that of its request, and its row's that of the reply's end.
  call.time = asTime(message.timestamp) ?? call.time;
  return call.usage || !isAbandoned(message) ? call : undefined;
}

/** pi writes a cost of 0 for a model whose prices it does not know. */
function callIn(billing: Billing, { model, provider, usage }: JsonObject, purpose?: string): LoggedCall {
  return {
    purpose,
    model: asString(model) ?? billing.model,
    provider: asString(provider),
    time: billing.time,
    usage: usageIn(usage),
    costUsd: asNumber(asObject(asObject(usage).cost).total) || undefined,
  };
}
