// Usage without the conversation. Only rows with figures are parsed, and only those added since the last scan.
import { basename } from "node:path";
import { asObject, asString, isObject, type JsonObject } from "../../../core/base/json.ts";
import type { Usage } from "../../api/timeline.ts";
import { type BilledCall, billedCall, type SessionBill } from "../../sessions/bill.ts";
import type { FilePosition } from "../../sessions/file-position.ts";
import { unreadableSession } from "../../sessions/follow.ts";
import { asTime } from "../../sessions/json.ts";
import { JsonLinesFile } from "../../sessions/json-lines.ts";
import type { CopyTest } from "./conversation.ts";
import { agentIdOf, choreNamed, isAgentFile } from "./layout.ts";
import { modelCallsOf } from "./model-calls.ts";
import { nestedRow } from "./pieces.ts";
import { addReplyRow, type ReplyFigures, replyKey } from "./reply.ts";
import { SYNTHETIC_MODEL, unlistedCalls } from "./usage.ts";

/** The end of every key that counts tokens. Inside a string the quote would be escaped, so text does not match. */
const TOKEN_KEY_END = Buffer.from('kens"');
/** More replies than this are never in flight in one file. */
const MAX_OPEN_REPLIES = 16;

interface FileCursor {
  position?: FilePosition;
  /** The latest replies, of which more rows may come. */
  open: [key: string, figures: ReplyFigures][];
  /** Whether a reply has been seen that was no copy, and whether one that was. */
  hasOwn?: boolean;
  inherits?: boolean;
}

interface Cursor {
  files: Record<string, FileCursor>;
  /** The host's running totals by model, and when the conversation went on after them. */
  costState?: { modelUsage: unknown; until?: number | undefined };
}

export interface ScanOptions {
  agentFiles: readonly string[];
  isCopy: CopyTest;
  /** Sees every new row of the transcript, all of which are then parsed. */
  watch?(row: JsonObject): void;
}

/** The file that is being read. */
interface Source {
  file: FileCursor;
  open: Map<string, ReplyFigures>;
  agent: string | undefined;
  isCopy: CopyTest | undefined;
}

class Scan {
  readonly #bill: SessionBill;
  readonly #cursor: Cursor;

  constructor(bill: SessionBill) {
    this.#bill = bill;
    bill.cursor ??= { files: {} };
    this.#cursor = bill.cursor as Cursor;
  }

  readFile(path: string, { isCopy, watch }: Partial<ScanOptions>): void {
    const name = basename(path);
    const lines = new JsonLinesFile(path, watch ? undefined : (line) => line.includes(TOKEN_KEY_END));
    const earlier = this.#cursor.files[name];
    const file: FileCursor = earlier?.position && lines.resume(earlier.position) ? earlier : { open: [] };
    const source = { file, open: new Map(file.open), agent: isAgentFile(name) ? agentIdOf(path) : undefined, isCopy };
    lines.readNew((outer) => {
      watch?.(outer);
      const row = nestedRow(outer) ?? outer;
      if (row.type === "assistant" && isObject(row.message)) this.#readReply(row, outer, source);
      if (row.type === "cost-state" && source.agent === undefined)
        this.#cursor.costState = { modelUsage: row.modelUsage };
    });
    this.#cursor.files[name] = { ...file, position: lines.position, open: [...source.open].slice(-MAX_OPEN_REPLIES) };
  }

  addModelCalls(transcriptPath: string): void {
    const { calls } = this.#bill;
    for (const [key, { model, usage, time }] of modelCallsOf(transcriptPath)) {
      if (!usage || calls.has(key)) continue;
      const earlier = [...calls.values()].findLast(
        (call) => call.conversation === "" && (call.time ?? 0) <= (time ?? 0),
      );
      calls.set(key, { model, usage, time, branch: earlier?.branch });
    }
  }

  /** Calls that have no row are what the running totals hold beyond those that have. */
  addUnlisted(sessionId: string): void {
    const { calls } = this.#bill;
    const { modelUsage, until = Infinity } = this.#cursor.costState ?? {};
    if (!modelUsage) return;
    for (const [key, call] of calls) if (call.isRemainder) calls.delete(key);
    const listed = [...calls.values()].filter(({ time = 0 }) => time < until);
    const { time, branch } = listed.findLast(({ conversation }) => conversation === "") ?? {};
    for (const { model, usage } of unlistedCalls({ modelUsage }, listed)) {
      if (usage) calls.set(`${sessionId} ${model}`, { model, usage, time, branch, isRemainder: true });
    }
  }

  /** `outer` is the row itself, or the progress row in which a subagent's row was copied. */
  #readReply(row: JsonObject, outer: JsonObject, { file, open, agent, isCopy }: Source): void {
    const model = asString(asObject(row.message).model) ?? "";
    if (model === SYNTHETIC_MODEL) return;
    const key = replyKey(row, this.#bill.calls.size);
    const known = this.#bill.calls.get(key);
    const time = known?.time ?? asTime(row.timestamp ?? outer.timestamp);
    const figures = open.get(key) ?? {};
    open.set(key, figures);
    addReplyRow(figures, row, time);
    // A side question or a summary starts with a replay of its parent's replies.
    file.inherits ||= agent !== undefined && known?.conversation === "";
    if (known) {
      this.#put(key, known, figures);
      return;
    }
    const conversation = conversationOf(outer, row, agent);
    const wasCopied = (!file.hasOwn && isCopy?.(row)) || undefined;
    file.hasOwn ||= conversation === "" && !wasCopied;
    if (conversation === "" && this.#cursor.costState) this.#cursor.costState.until ??= time;
    const [branch, inherits] = [asString(outer.gitBranch), file.inherits || undefined];
    this.#put(key, { model, branch, time, conversation, inherits, isCopy: wasCopied }, figures);
  }

  #put(key: string, facts: Omit<BilledCall, "usage"> & Partial<BilledCall>, figures: ReplyFigures): void {
    const { usage, tier, costUsd, otherPasses = [] } = figures;
    if (!usage || (facts.usage && isEmptier(usage, facts.usage))) return;
    const { calls } = this.#bill;
    const { model, branch, time, isCopy } = facts;
    calls.set(key, billedCall({ model, tier, branch, time, usage, costUsd }, usage, facts));
    for (const [at, { purpose, usage, ...pass }] of otherPasses.entries()) {
      if (usage) calls.set(`${key} ${purpose} ${at}`, { ...pass, usage, branch, isCopy });
    }
  }
}

/** A subagent's reply may be in two files, one of which has only a part of it. */
function isEmptier(usage: Usage, other: Usage): boolean {
  const moreRecorded = usage.outputTokens - other.outputTokens;
  return (moreRecorded || (usage.unrecordedOutputTokens ?? 0) - (other.unrecordedOutputTokens ?? 0)) < 0;
}

function conversationOf(outer: JsonObject, row: JsonObject, fileAgent: string | undefined): string | undefined {
  const inline = outer.isSidechain === true ? (asString(outer.agentId) ?? "inline") : undefined;
  const agent = row === outer ? (fileAgent ?? inline ?? "") : String(asObject(outer.data).agentId);
  return choreNamed(agent) ? undefined : agent;
}

export function scanTranscript(path: string, bill: SessionBill, { agentFiles, ...options }: ScanOptions): void {
  const scan = new Scan(bill);
  try {
    scan.readFile(path, options);
    for (const file of agentFiles) scan.readFile(file, {});
  } catch (cause) {
    throw unreadableSession(path, cause);
  }
  scan.addModelCalls(path);
  scan.addUnlisted(basename(path));
}
