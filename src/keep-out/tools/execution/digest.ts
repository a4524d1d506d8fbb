// What the model is shown of one stream of output.

import { isAscii } from "node:buffer";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Call } from "../../../compress/call.ts";
import { fitLines } from "../../../compress/lines/fit.ts";
import { cleanLines } from "../../../compress/lines/text.ts";
import { counted, gap, markerFor } from "../../../compress/marker.ts";
import { countNewlines, NEWLINE } from "../../../compress/newlines.ts";
import { storeDigest } from "../../../compress/shorten.ts";
import { messageOf } from "../../../core/base/errors.ts";
import { OriginalWriter, type Provenance, refusePastLimit } from "../../../core/originals/save.ts";
import type { Database } from "../../../core/store/driver.ts";
import { storeFailureOf } from "../../../core/store/failures.ts";
import { stripControlCodes } from "../../../core/text/control-codes.ts";
import { decodeText, detectEncoding } from "../../../core/text/decode.ts";
import type { ToolCall } from "../../../hosts/api/tool.ts";
import type { Spool } from "../../sandbox/spool.ts";
import { ErrorSample } from "./error-sample.ts";

/** A stretch of one stream. */
export interface OutputRange {
  spool: Spool;
  start: number;
  end: number;
  /** The source name under which the output is stored. */
  source: string;
  /** The command that printed the output, if it was a command. */
  origin: Call | undefined;
}

export interface OutputDigest {
  text: string;
  /** The reference of the stored output, present when the digest left something out. */
  ref?: string;
}

/** Below this, a digest would more often cost a second call than save tokens. */
const SHOWN_WHOLE_BYTES = 3000;
/** The compressor holds its input several times over, and does not yield. */
const MAX_ANALYSED_BYTES = 4 * 1024 * 1024;
const EDGE_BYTES = 256 * 1024;
const EDGES_SHOWN_BYTES = 2000;
const ERRORS_SHARE = 0.6;
const MARKER_BYTES = 200;

const printable = (bytes: Uint8Array): string =>
  stripControlCodes(decodeText(bytes).replace(/\r+\n?/g, "\n")).trimEnd();

// Moves spooled output into the store without ever holding up another call.

const LOCK_POLL_MS = 25;
const LOCK_WAIT_MS = 30_000;

function isLocked(db: Database): boolean {
  const usualWaitMs = db.prepare<{ timeout: number }>("PRAGMA busy_timeout").get()?.timeout;
  try {
    db.exec("PRAGMA busy_timeout = 0; BEGIN IMMEDIATE; COMMIT");
    return false;
  } catch (error) {
    if (storeFailureOf(error) === "STORE_BUSY") return true;
    throw error;
  } finally {
    db.exec(`PRAGMA busy_timeout = ${usualWaitMs}`);
  }
}

/** SQLite's own wait for a lock stops the whole process. This one lets the server go on answering. */
async function untilStoreIsFree({ workspace, signal }: ToolCall): Promise<void> {
  for (let waitedMs = 0; isLocked(workspace.store("content.db")); waitedMs += LOCK_POLL_MS) {
    if (waitedMs >= LOCK_WAIT_MS) throw new Error("Another process holds the store's lock.");
    await sleep(LOCK_POLL_MS, undefined, { signal });
  }
}

async function storePieces(pieces: Iterable<Uint8Array>, origin: Provenance, call: ToolCall): Promise<string> {
  const writer = new OriginalWriter(call.workspace, origin);
  try {
    for (const piece of pieces) {
      await nextTurn(undefined, { signal: call.signal });
      await untilStoreIsFree(call);
      writer.write(piece);
    }
    return writer.finish();
  } finally {
    writer.discard();
  }
}

/** Both ends of output that is too long to analyse, with the errors near them. */
function edges({ spool, start, end }: OutputRange, newlines: number | undefined, maxBytes: number): string {
  const edgeBytes = Math.min(EDGE_BYTES, Math.floor((end - start) / 2));
  const first = spool.read(start, start + edgeBytes);
  const encoding = detectEncoding(first);
  if (!encoding) return "[binary data]";
  // An even offset keeps UTF-16 in step.
  const last = spool.read(end - edgeBytes + ((end - start - edgeBytes) % 2), end);
  // The tail may start inside a character, so only its whole lines are evidence of an encoding.
  const tailEncoding = isAscii(first) ? detectEncoding(last.subarray(last.indexOf(NEWLINE) + 1)) : encoding;
  const head = cleanLines(decodeText(first, encoding).replace(/\n[^\n]*$/, ""));
  const tail = cleanLines(decodeText(last, tailEncoding ?? encoding).replace(/^[^\n]*\n(?=.)/s, ""));
  const between = newlines === undefined ? 0 : newlines - head.length - tail.length;
  const room = Math.min(maxBytes, EDGES_SHOWN_BYTES) - MARKER_BYTES;
  return [fitLines(head, room * 0.3).text, between > 0 ? gap(between) : "[…]", fitLines(tail, room * 0.7).text].join(
    "\n",
  );
}

async function digestOfEdges(output: OutputRange, maxBytes: number, call: ToolCall): Promise<OutputDigest> {
  const { spool, start, end, source } = output;
  refusePastLimit(call.workspace, end - start);
  let newlines = 0;
  const errors = new ErrorSample();
  function* countedPieces(): Generator<Buffer> {
    for (const piece of spool.pieces(start, end)) {
      newlines += countNewlines(piece);
      errors.add(piece);
      yield piece;
    }
  }
  const ref = await storePieces(countedPieces(), { source, sessionId: call.caller.sessionId }, call);
  const errorLines = errors.lines();
  const errorBytes = errorLines.length > 0 ? Math.floor((maxBytes - MARKER_BYTES) * ERRORS_SHARE) : 0;
  const ends = edges(output, newlines, maxBytes - errorBytes);
  const unseen = errorLines.filter((line) => !ends.includes(line));
  const { text: sample, lostErrors } = fitLines(unseen, errorBytes);
  const lost = lostErrors > 0 ? `, without ${counted(lostErrors, "other error")}` : "";
  const hidden = `${counted(newlines, "line")}, ${end - start} bytes, cut to both ends and the errors${lost}`;
  const parts = [
    ends,
    ...(unseen.length > 0 ? ["[errors in between]", sample] : []),
    markerFor(hidden, ref, undefined),
  ];
  return { text: parts.join("\n"), ref };
}

async function storedDigest(output: OutputRange, maxBytes: number, call: ToolCall): Promise<OutputDigest> {
  const { spool, start, end, source, origin } = output;
  if (end - start > MAX_ANALYSED_BYTES) return digestOfEdges(output, maxBytes, call);
  const bytes = spool.read(start, end);
  await untilStoreIsFree(call);
  const request = { output: bytes, call: origin, sessionId: call.caller.sessionId, maxBytes, tool: source };
  const digest = await storeDigest(call.workspace, request);
  if (digest) return { text: stripControlCodes(digest.text).trimEnd(), ref: digest.ref };
  const whole = detectEncoding(bytes) && printable(bytes);
  return whole !== undefined && Buffer.byteLength(whole) <= maxBytes
    ? { text: whole }
    : digestOfEdges(output, maxBytes, call);
}

/** Shortens output to about `maxBytes`, which must be 500 or more. Fails only if the call is cancelled. */
export async function digestOf(output: OutputRange, maxBytes: number, call: ToolCall): Promise<OutputDigest> {
  const { spool, start, end } = output;
  if (end - start <= Math.min(maxBytes, SHOWN_WHOLE_BYTES)) {
    // A few NULs are usually separators, as from `find -print0`.
    const bytes = spool.read(start, end);
    return { text: printable(detectEncoding(bytes) ? bytes : bytes.map((byte) => byte || NEWLINE)) };
  }
  try {
    return await storedDigest(output, maxBytes, call);
  } catch (error) {
    call.signal.throwIfAborted();
    if (end - start <= maxBytes) return { text: printable(spool.read(start, end)) };
    const notice = `[ctxkit: cut from ${end - start} bytes, and the rest could not be stored. ${messageOf(error)} To keep it, redirect it to a file.]`;
    return { text: `${edges(output, undefined, maxBytes)}\n${notice}` };
  }
}
