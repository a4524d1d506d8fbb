import { accessSync, constants, statSync } from "node:fs";
import type { JsonObject } from "../../core/base/json.ts";
import { FILE_START, type FilePosition, positionIn, stillLeadsTo } from "./file-position.ts";
import { readBytes, statOf } from "./files.ts";
import type { RecordFile } from "./follow.ts";
import { parseObject } from "./json.ts";
import { JsonLinesFile, Line, type LineFilter, peekStart, type ReadOutcome, type RecordVisitor } from "./json-lines.ts";
import { frameEnd, inflateFrame, inflateStart, isZstdFile, nextFrameStart } from "./zstd-frames.ts";

const CHUNK_BYTES = 4 << 20;
const PEEK_BYTES = 4 << 10;
const MAX_PEEK_BYTES = 1 << 20;
const LINE_FEED = 0x0a;

/** JSON Lines in appended zstd frames, each of whole lines. Each read costs only the new frames. */
class ZstdLinesFile implements RecordFile {
  readonly path: string;
  unreadableLines = 0;
  firstUnreadableLine: number | undefined;
  isTorn = false;
  position = FILE_START;
  #lineNumber = 0;
  #offset = 0;
  #size = 0;
  /** Bodies are usually asked for in order, and so many in a row from one frame. */
  #lastFrame: { start: number; content: Buffer | undefined } | undefined;
  readonly #isWanted: LineFilter | undefined;

  constructor(path: string, isWanted?: LineFilter) {
    this.path = path;
    this.#isWanted = isWanted;
  }

  resume(position: FilePosition): boolean {
    if (!stillLeadsTo(this.path, position)) return false;
    [this.#offset, this.#size, this.position] = [position.offset, position.offset, position];
    return true;
  }

  readNew(visit: RecordVisitor): ReadOutcome {
    accessSync(this.path, constants.R_OK);
    const { size } = statSync(this.path);
    if (size < this.#size || !stillLeadsTo(this.path, this.position)) return "rewritten";
    if (size === this.#size) return "unchanged";
    this.#size = size;
    for (let length = CHUNK_BYTES; this.#offset < size; ) {
      const before = this.#offset;
      const bytes = readBytes(this.path, before, Math.min(length, size - before));
      this.#takeFrames(bytes, visit);
      if (bytes.length < length) break;
      if (this.#offset === before) length *= 2;
    }
    this.isTorn = this.#offset < size;
    this.position = positionIn(this.path, this.#offset);
    return "grew";
  }

  #takeFrames(bytes: Buffer, visit: RecordVisitor): void {
    const base = this.#offset;
    for (let start = 0; start < bytes.length; this.#offset = base + start) {
      const end = frameEnd(bytes, start);
      if (end === "unfinished") return;
      const content = end === "damaged" ? undefined : inflateFrame(bytes.subarray(start, end));
      if (end === "damaged" || !content) {
        this.#countLine(false);
        start = nextFrameStart(bytes, start + 1);
      } else {
        this.#takeLines(content, this.#frameAt(base + start, end - start), visit);
        start = end;
      }
    }
  }

  #takeLines(content: Buffer, frame: Pick<JsonLinesFile, "recordAt">, visit: RecordVisitor): void {
    for (const { text, start, end } of linesIn(content, this.#isWanted)) {
      const record = parseObject(text);
      this.#countLine(record !== undefined || text === "");
      if (record) visit(record, new Line(frame, start, end - start));
    }
  }

  #countLine(isReadable: boolean): void {
    this.#lineNumber++;
    if (isReadable) return;
    this.unreadableLines++;
    this.firstUnreadableLine ??= this.#lineNumber;
  }

  #frameAt(start: number, frameBytes: number): Pick<JsonLinesFile, "recordAt"> {
    return {
      recordAt: (offset, length) => {
        if (this.#lastFrame?.start !== start) {
          this.#lastFrame = { start, content: inflateFrame(readBytes(this.path, start, frameBytes)) };
        }
        return parseObject(this.#lastFrame.content?.toString("utf8", offset, offset + length).trim() ?? "");
      },
    };
  }
}

/** A JSON Lines file that may be compressed. A copy may have lost its ending, so its first bytes decide. */
export function openLines(path: string, isWanted?: LineFilter): RecordFile {
  return isCompressed(path) ? new ZstdLinesFile(path, isWanted) : new JsonLinesFile(path, isWanted);
}

/** `peekStart` for a file that may be compressed. */
export function peekLines<Found>(path: string, pick: (record: JsonObject) => Found | undefined): Found | undefined {
  if (!isCompressed(path)) return peekStart(path, pick);
  for (let length = PEEK_BYTES; length <= MAX_PEEK_BYTES; length *= 4) {
    const bytes = readBytes(path, 0, length);
    for (const record of recordsIn(bytes, 0)) {
      const found = pick(record);
      if (found !== undefined) return found;
    }
    if (bytes.length < length) break;
  }
  return undefined;
}

/** The records of the frames that begin in a compressed file's last `length` bytes, oldest first. */
export function peekLastFrames(path: string, length: number): JsonObject[] {
  const bytes = readBytes(path, Math.max(0, (statOf(path)?.size ?? 0) - length), length);
  return [...recordsIn(bytes, nextFrameStart(bytes, 0))];
}

function isCompressed(path: string): boolean {
  return isZstdFile(path) || (/\.zstd?$/.test(path) && (statOf(path)?.size ?? 0) < 4);
}

function* recordsIn(bytes: Buffer, from: number): Generator<JsonObject> {
  for (let start = from; start < bytes.length; ) {
    const end = frameEnd(bytes, start);
    const isWhole = typeof end === "number";
    const content = isWhole ? inflateFrame(bytes.subarray(start, end)) : inflateStart(bytes.subarray(start));
    for (const { text } of linesIn(content ?? Buffer.alloc(0))) {
      const record = parseObject(text);
      if (record) yield record;
    }
    start = isWhole ? end : bytes.length;
  }
}

/** A line that is not wanted comes out blank. */
function* linesIn(content: Buffer, isWanted?: LineFilter): Generator<{ text: string; start: number; end: number }> {
  for (let start = 0; start < content.length; ) {
    const lineBreak = content.indexOf(LINE_FEED, start);
    const end = lineBreak < 0 ? content.length : lineBreak;
    const line = content.subarray(start, end);
    // Trimming also takes off a BOM.
    yield { text: isWanted?.(line) === false ? "" : line.toString().trim(), start, end };
    start = end + 1;
  }
}
