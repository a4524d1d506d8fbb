// Counts usage in append-only logs without building a timeline, and goes on from where the last count stopped.
import type { JsonObject } from "../../core/base/json.ts";
import type { ModelCall } from "../api/timeline.ts";
import { billedCall, callName, type SessionBill } from "./bill.ts";
import { FILE_START, type FilePosition } from "./file-position.ts";
import { isSystemError, unreadableSession } from "./follow.ts";
import { openLines } from "./zstd-lines.ts";

export interface LoggedCall extends ModelCall {
  /** Set for a call outside the conversation. */
  purpose?: string | undefined;
}

/** All that later rows need to know of earlier ones. It is kept between runs, so it is plain JSON and holds no text. */
export interface ScanState {
  /** The conversation began with another session's history. */
  inherits?: boolean | undefined;
}

export interface Log {
  /** `""` for the main conversation, or a subagent's id. */
  readonly id: string;
  readonly path: string;
}

export interface LogFormat<State extends ScanState> {
  /** The state before a log's first row. */
  begin(log: Log): State;
  /** Reads what other files hold of a conversation before its log. `readOwn` takes the rows that it paid for. */
  readHistory?(log: Log, state: State, readOwn: (row: JsonObject) => void): void;
  /** False spares the parsing of a line, which `read` may be given all the same. */
  isWanted(line: Buffer, state: State): boolean;
  /** Updates `state`, and gives the call that the row paid for, if any. */
  read(row: JsonObject, state: State): LoggedCall | undefined;
}

/** Where the scan of one log stopped. A bill's cursor lists these by the log's id. */
interface Progress<State> {
  position: FilePosition;
  state: State;
  /** The time of the latest call, and the last id that was given to each name at that moment. */
  latest: { time?: number | undefined; ids: { name: string; repeat: number }[] };
}

/** A call has the same id however its log is read, at once, in parts or again, so nothing counts twice. */
function addCall(
  { sessionId, calls }: { sessionId: string; calls: SessionBill["calls"] },
  call: LoggedCall,
  log: Log,
  progress: Progress<ScanState>,
): void {
  const { time, usage, purpose } = call;
  if (!usage) return;
  if (time !== progress.latest.time) progress.latest = { time, ids: [] };
  const { ids } = progress.latest;
  const name = callName(sessionId, call);
  const last = ids.find((each) => each.name === name) ?? { name, repeat: -1 };
  if (last.repeat < 0) ids.push(last);
  const conversation = purpose ? undefined : log.id;
  const inherits = purpose ? undefined : progress.state.inherits;
  for (;;) {
    const id = `${name} ${++last.repeat}`;
    const kept = calls.get(id);
    // Subagents that start together may send requests of one size at one moment.
    if (kept && kept.conversation !== conversation) continue;
    const billed = billedCall(call, usage, { conversation, inherits });
    billed.time ??= kept?.time;
    calls.set(id, billed);
    return;
  }
}

function scanLog<State extends ScanState>(
  log: Log,
  format: LogFormat<State>,
  earlier: Progress<State> | undefined,
  add: (call: LoggedCall, progress: Progress<State>) => void,
): Progress<State> {
  const file = openLines(log.path, (line) => format.isWanted(line, progress.state));
  const isResumed = earlier !== undefined && earlier.position.offset > 0 && file.resume(earlier.position);
  const start = (): Progress<State> => ({ position: FILE_START, state: format.begin(log), latest: { ids: [] } });
  const progress: Progress<State> = isResumed ? earlier : start();
  const read = (row: JsonObject): void => {
    const call = format.read(row, progress.state);
    if (call) add(call, progress);
  };
  if (!isResumed) format.readHistory?.(log, progress.state, read);
  file.readNew(read);
  return { ...progress, position: file.position };
}

/** Adds to `bill` what the logs have gained. A subagent's log that cannot be read hides none of the others. */
export function scanLogs<State extends ScanState>(
  sessionId: string,
  bill: SessionBill,
  format: LogFormat<State>,
  logs: readonly Log[],
): void {
  const cursor = new Map(bill.cursor as [string, Progress<State>][] | undefined);
  const session = { sessionId, calls: bill.calls };
  for (const log of logs) {
    try {
      const add = (call: LoggedCall, progress: Progress<State>): void => addCall(session, call, log, progress);
      cursor.set(log.id, scanLog(log, format, cursor.get(log.id), add));
    } catch (cause) {
      if (!isSystemError(cause)) throw cause;
      if (log.id === "") throw unreadableSession(log.path, cause);
    }
  }
  bill.cursor = [...cursor];
}
