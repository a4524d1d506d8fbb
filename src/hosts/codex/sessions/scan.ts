// Usage without the conversation. Most of a rollout's bytes are never parsed.
import type { JsonObject } from "../../../core/base/json.ts";
import type { BilledCall, SessionBill } from "../../sessions/bill.ts";
import { asCount, asTime } from "../../sessions/json.ts";
import type { RecordVisitor } from "../../sessions/json-lines.ts";
import { type Log, type LogFormat, type LoggedCall, type ScanState, scanLogs } from "../../sessions/scan-logs.ts";
import { openLines } from "../../sessions/zstd-lines.ts";
import { type Billing, billRow, callAt, isInherited, newBilling } from "./billing.ts";
import { readHeader, unwrap } from "./header.ts";
import type { ThreadFiles } from "./thread.ts";

const NEEDED_EVENT = /^(?:token_|task_|turn_|thread_settings)/;
const OPENING = /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(\w+)"(?:,"payload":\{"type":"(\w+)")?/;
const OPENING_BYTES = 192;

interface State extends Billing, ScanState {
  time?: number | undefined;
}

/** The file of a rollout, by its id. */
type RolloutFinder = (rolloutId: string) => string | undefined;

function isNeeded(type: unknown, event: unknown): boolean {
  if (type === "event_msg") return typeof event !== "string" || NEEDED_EVENT.test(event);
  return type !== "response_item" && type !== "compacted";
}

function isWanted(line: Buffer): boolean {
  const opening = OPENING.exec(line.toString("latin1", 0, OPENING_BYTES));
  return isNeeded(opening?.[1], opening?.[2]);
}

/** Parsed rows are sifted too, so that a file gives the same calls however it was saved. */
function read(row: JsonObject, state: State): LoggedCall | undefined {
  const { type, payload } = unwrap(row);
  if (!isNeeded(type, payload.type)) return undefined;
  const wasInherited = isInherited(state, row);
  if (wasInherited && state.copied?.isFork) state.inherits = true;
  state.time = asTime(row.timestamp) ?? state.time;
  const usage = billRow(state, row, wasInherited);
  return usage && callAt(state, state.time, usage);
}

function readIfPossible(path: string, visit: RecordVisitor): void {
  try {
    openLines(path, isWanted).readNew(visit);
  } catch {
    // The file that Codex appends to still counts without the history before it.
  }
}

/** The rows that a fork starts from were paid for elsewhere, but its first running total may repeat their last. */
function inheritBase(state: State, path: string, findRollout: RolloutFinder, visited = new Set<string>()): void {
  const base = readHeader(path)?.base;
  const source = base && findRollout(base.rolloutId);
  if (!source || visited.has(source)) return;
  inheritBase(state, source, findRollout, visited.add(source));
  state.inherits = true;
  readIfPossible(source, (row) => {
    if ((asCount(row.ordinal) ?? 0) < base.endOrdinal) billRow(state, row, true);
  });
}

const figuresOf = ({ model, usage }: BilledCall): string =>
  `${model} ${usage.inputTokens} ${usage.cacheReadTokens} ${usage.outputTokens}`;

/** A bill that was kept without a cursor may time a fork's calls by their replies, and so hold them under other ids. */
function dropRetimed({ calls }: SessionBill, kept: SessionBill["calls"]): void {
  const scanned = new Set([...calls].flatMap(([id, call]) => (kept.get(id) === call ? [] : figuresOf(call))));
  for (const [id, call] of kept) if (calls.get(id) === call && scanned.has(figuresOf(call))) calls.delete(id);
}

export function scanThread(
  sessionId: string,
  bill: SessionBill,
  { earlier, current, subagents, findRollout }: ThreadFiles & { subagents: readonly Log[]; findRollout: RolloutFinder },
): void {
  const kept = new Map(bill.cursor ? [] : bill.calls);
  const format: LogFormat<State> = {
    begin: newBilling,
    readHistory({ id, path }, state, readOwn) {
      const before = id === "" ? earlier : [];
      inheritBase(state, before[0] ?? path, findRollout);
      for (const file of before) readIfPossible(file, readOwn);
    },
    isWanted,
    read,
  };
  scanLogs(sessionId, bill, format, [{ id: "", path: current }, ...subagents]);
  if (kept.size > 0) dropRetimed(bill, kept);
}
