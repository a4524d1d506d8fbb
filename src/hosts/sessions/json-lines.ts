import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import type { JsonObject } from "../../core/base/json.ts";
import type { Body } from "../api/timeline.ts";
import { FILE_START, type FilePosition, positionIn, stillLeadsTo } from "./file-position.ts";
import { readBytes, statOf } from "./files.ts";
import { parseObject } from "./json.ts";
import { detectLineFormat, type LineFormat } from "./line-format.ts";

const CHUNK_BYTES = 256 << 10;
/** A longer line is counted as unreadable. Hosts' longest, with several images, are far shorter. */
const MAX_LINE_BYTES = 128 << 20;
const PEEK_BYTES = 16 << 10;
const MAX_PEEK_BYTES = 4 << 20;

/** Files share their buffers, since dropped ones pile up outside the heap. A visitor may read a second file. */
const spareChunks: Buffer[] = [];

/** Finds an item's text in its record again. Pass a top-level function, which holds no record. */
export type TextPicker = (record: JsonObject, part: number) => string | undefined;

type RecordSource = Pick<JsonLinesFile, "recordAt">;

/** Where a record lies in its file. */
export class Line {
  readonly #file: RecordSource;
  readonly #offset: number;
  readonly #length: number;

  constructor(file: RecordSource, offset: number, length: number) {
    this.#file = file;
    this.#offset = offset;
    this.#length = length;
  }

  /** The record, read from the file again; undefined if it is no longer there. */
  record(): JsonObject | undefined {
    return this.#file.recordAt(this.#offset, this.#length);
  }

  /** A body that is read from the file only when someone asks for it. */
  body(pick: TextPicker, part = 0): Body {
    return new LineBody(this, pick, part);
  }
}

class LineBody {
  readonly #line: Line;
  readonly #pick: TextPicker;
  readonly #part: number;

  constructor(line: Line, pick: TextPicker, part: number) {
    this.#line = line;
    this.#pick = pick;
    this.#part = part;
  }

  read(): string | undefined {
    const record = this.#line.record();
    return record && this.#pick(record, this.#part);
  }
}

export type RecordVisitor = (record: JsonObject, line: Line) => void;

/** After `rewritten` nothing was read: start again with a new `JsonLinesFile`. */
export type ReadOutcome = "grew" | "unchanged" | "rewritten";

/** Spares the parsing of lines that a reader has no use for. It is not asked of UTF-16, or of a file's last line. */
export type LineFilter = (line: Buffer) => boolean;

/** A JSON Lines file that another program appends to. Each read costs only what is new. */
export class JsonLinesFile {
  readonly path: string;
  /** Whole lines that held no JSON object. */
  unreadableLines = 0;
  /** The number of the first of them, from 1. */
  firstUnreadableLine: number | undefined;
  /** The file ends inside a record, which is read once the host has finished writing it. */
  isTorn = false;
  position = FILE_START;
  #format: LineFormat | undefined;
  #lineNumber = 0;
  #offset = 0;
  #size = 0;
  readonly #isWanted: LineFilter | undefined;

  constructor(path: string, isWanted?: LineFilter) {
    this.path = path;
    this.#isWanted = isWanted;
  }

  /** Goes on from where another process stopped. False, and nothing changes, if the file was rewritten since. */
  resume(position: FilePosition): boolean {
    if (!stillLeadsTo(this.path, position)) return false;
    [this.#offset, this.#size, this.position] = [position.offset, position.offset, position];
    this.#format = detectLineFormat(readBytes(this.path, 0, PEEK_BYTES));
    return true;
  }

  /** Visits each record not seen before. Throws the system's error if the file cannot be opened. */
  readNew(visit: RecordVisitor): ReadOutcome {
    const descriptor = openSync(this.path, "r");
    try {
      const { size } = fstatSync(descriptor);
      if (size < this.#size || !stillLeadsTo(this.path, this.position)) return "rewritten";
      if (size === this.#size) return "unchanged";
      this.#size = size;
      this.#scan(descriptor, visit);
      this.position = positionIn(this.path, this.#offset);
      return "grew";
    } finally {
      closeSync(descriptor);
    }
  }

  recordAt(offset: number, length: number): JsonObject | undefined {
    return parseObject(this.#format?.decode(readBytes(this.path, offset, length)) ?? "");
  }

  #scan(descriptor: number, visit: RecordVisitor): void {
    const chunk = spareChunks.pop() ?? Buffer.allocUnsafe(CHUNK_BYTES);
    try {
      this.#scanWith(chunk, descriptor, visit);
    } finally {
      spareChunks.push(chunk);
    }
  }

  #scanWith(chunk: Buffer, descriptor: number, visit: RecordVisitor): void {
    let buffer = chunk;
    while (this.#offset < this.#size) {
      const wanted = Math.min(buffer.length, this.#size - this.#offset);
      const bytes = buffer.subarray(0, readSync(descriptor, buffer, 0, wanted, this.#offset));
      const isLast = bytes.length < wanted || this.#offset + wanted === this.#size;
      const before = this.#offset;
      this.#takeLines(bytes, isLast, visit);
      if (isLast) return;
      if (this.#offset > before) continue;
      if (buffer.length < MAX_LINE_BYTES) buffer = Buffer.allocUnsafe(buffer.length * 2);
      else this.#offset += bytes.length; // The line's remainder will be counted as unreadable.
    }
  }

  #takeLines(bytes: Buffer, isLast: boolean, visit: RecordVisitor): void {
    const base = this.#offset;
    const format = base === 0 || !this.#format ? detectLineFormat(bytes) : this.#format;
    this.#format = format;
    const take = (start: number, end: number): boolean => {
      const text = format.decode(bytes.subarray(start, end));
      const record = parseObject(text);
      if (record) visit(record, new Line(this, base + start, end - start));
      return record !== undefined || isBlank(text);
    };
    const filter = format.breakBytes === 1 ? this.#isWanted : undefined;
    const isWanted = (start: number, end: number): boolean => !filter || filter(bytes.subarray(start, end));
    let start = base === 0 ? format.bomBytes : 0;
    for (let end = format.findBreak(bytes, start); end >= 0; end = format.findBreak(bytes, start)) {
      this.#lineNumber++;
      if (isWanted(start, end) && !take(start, end)) {
        this.unreadableLines++;
        this.firstUnreadableLine ??= this.#lineNumber;
      }
      start = end + format.breakBytes;
      this.#offset = base + start;
    }
    if (!isLast) return;
    this.isTorn = !take(start, bytes.length);
    if (!this.isTorn) this.#offset = base + bytes.length;
  }
}

function isBlank(text: string): boolean {
  return text.trim() === "";
}

/** The first value that `pick` finds among a file's opening records, reading no more than needed. */
export function peekStart<Found>(path: string, pick: (record: JsonObject) => Found | undefined): Found | undefined {
  for (let length = PEEK_BYTES; length <= MAX_PEEK_BYTES; length *= 4) {
    const bytes = readBytes(path, 0, length);
    const format = detectLineFormat(bytes);
    for (const record of recordsIn(bytes.subarray(format.bomBytes), format)) {
      const found = pick(record);
      if (found !== undefined) return found;
    }
    if (bytes.length < length) break;
  }
  return undefined;
}

/** The whole records in a file's last `length` bytes, oldest first. */
export function peekEnd(path: string, length: number): JsonObject[] {
  const start = Math.max(0, (statOf(path)?.size ?? 0) - length);
  return [...recordsIn(readBytes(path, start, length), detectLineFormat(readBytes(path, 0, 4)))];
}

function* recordsIn(bytes: Buffer, format: LineFormat): Generator<JsonObject> {
  for (let start = 0; start < bytes.length; ) {
    const lineBreak = format.findBreak(bytes, start);
    const end = lineBreak < 0 ? bytes.length : lineBreak;
    const record = parseObject(format.decode(bytes.subarray(start, end)));
    if (record) yield record;
    start = end + format.breakBytes;
  }
}
